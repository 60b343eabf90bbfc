package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.spi.Decimals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Works out what the server makes of a long decimal. It rounds the digits to a double, and rounds
 * again when it scales that by a power of ten. It keeps payloads as JSON, so the same can happen
 * each time that it rewrites one.
 */
final class DecimalParser {
  private static final int MOST_REWRITES = 4;
  private static final int LARGEST_POWER_OF_TEN = 308;

  private DecimalParser() {}

  /**
   * Returns whether the server can change one long decimal into this other one. A short one is
   * never taken for the result, since it is far more likely to have been written as it is.
   */
  static boolean turns(double written, double stored) {
    if (written == stored
        || Math.abs(written - stored) > Decimals.margin(written)
        || Decimals.isShort(written)
        || Decimals.isShort(stored)) {
      return false;
    }
    // Before version 19, Java writes some doubles with more digits than other clients do.
    return leadsTo(BigDecimal.valueOf(written), stored) || leadsTo(shortest(written), stored);
  }

  private static boolean leadsTo(BigDecimal text, double stored) {
    double value = parse(text);
    for (int i = 0; i < MOST_REWRITES && value != stored && Double.isFinite(value); i++) {
      value = parse(shortest(value));
    }
    return value == stored;
  }

  private static double parse(BigDecimal text) {
    double value = text.unscaledValue().doubleValue();
    int scale = text.scale();
    if (scale > LARGEST_POWER_OF_TEN) {
      value /= powerOfTen(LARGEST_POWER_OF_TEN);
      scale -= LARGEST_POWER_OF_TEN;
    }
    return scale > 0 ? value / powerOfTen(scale) : value * powerOfTen(-scale);
  }

  /** Returns the digits that the server writes, which end in ".0" for a whole number below 1e16. */
  private static BigDecimal shortest(double value) {
    BigDecimal exact = new BigDecimal(value);
    for (int digits = 1; ; digits++) {
      BigDecimal text = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (text.doubleValue() == value) {
        return Math.abs(value) < 1e16 && text.scale() < 1 ? text.setScale(1) : text;
      }
    }
  }

  private static double powerOfTen(int exponent) {
    return Double.parseDouble("1e" + exponent); // Math.pow may be off in the last place
  }
}
