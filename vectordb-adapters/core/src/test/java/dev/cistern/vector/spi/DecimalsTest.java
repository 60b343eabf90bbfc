package dev.cistern.vector.spi;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DecimalsTest {
  @Test
  void whatIsStoredStaysOnItsOwnSideOfEveryShortDecimal() {
    assertThat(parsedByServer(Math.nextDown(1.0))).isEqualTo(1.0);
    Random random = new Random(3);
    for (int i = 0; i < 2000; i++) {
      long digits = random.nextLong(1, (long) Math.pow(10, random.nextInt(1, 13)));
      double operand = BigDecimal.valueOf(i % 2 == 0 ? digits : -digits, i % 20).doubleValue();
      assertThat(Decimals.isShort(operand)).as("%s is short", operand).isTrue();
      assertThat(parsedByServer(operand)).isEqualTo(operand);

      double value =
          operand + random.nextInt(1, 12) * (random.nextBoolean() ? 1 : -1) * Math.ulp(operand);
      // The server parses it once from the request, and again from its own log.
      double stored = parsedByServer(parsedByServer(Decimals.standIn(value)));

      assertThat(Decimals.isShort(value)).isFalse();
      assertThat(Double.compare(stored, operand)).isEqualTo(Double.compare(value, operand));
      assertThat(Math.abs(stored - value)).isLessThan(Decimals.margin(value));
    }
  }

  /** Rounds the digits to a double and then scales that, as the server does. */
  private static double parsedByServer(double value) {
    BigDecimal text = BigDecimal.valueOf(value);
    double digits = text.unscaledValue().doubleValue();
    double power = Double.parseDouble("1e" + Math.abs(text.scale()));
    return text.scale() > 0 ? digits / power : digits * power;
  }
}
