package dev.cistern.vector.qdrant.internal;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Finds digits from which the server gets back a given long decimal.
 *
 * <p>Its parser rounds the digits to a double, and rounds again when it scales that by a power of
 * ten. It keeps payloads as JSON, so a number passes the parser twice: as it is spelt here, and
 * then, at each read, in the shortest digits of the first result. Some doubles come out of the
 * second pass for no input at all. Those that the server has returned are never among them.
 */
final class DecimalSpelling {
  private static final int[] STEPS = {0, 1, -1, 2, -2, 3, -3};
  private static final int FEWEST_DIGITS = 15;
  private static final int MOST_DIGITS = 19; // the parser ignores what overflows 64 bits
  private static final int LARGEST_POWER_OF_TEN = 308;

  private DecimalSpelling() {}

  /** Returns such a JSON number, or the usual one if there is none. */
  static String of(double value) {
    for (int step : STEPS) {
      double held = Double.longBitsToDouble(Double.doubleToLongBits(value) + step);
      if (value != 0 && Double.isFinite(held) && parse(shortest(held)) == value) {
        if (parse(shortest(held)) == held) {
          return json(shortest(held));
        }
        for (int digits = FEWEST_DIGITS; digits <= MOST_DIGITS; digits++) {
          if (parse(rounded(held, digits)) == held) {
            return json(rounded(held, digits));
          }
        }
      }
    }
    return Double.toString(value);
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
    for (int digits = FEWEST_DIGITS; ; digits++) {
      BigDecimal text = rounded(value, digits).stripTrailingZeros();
      if (text.doubleValue() == value) {
        return Math.abs(value) < 1e16 && text.scale() < 1 ? text.setScale(1) : text;
      }
    }
  }

  private static BigDecimal rounded(double value, int digits) {
    BigDecimal text = new BigDecimal(value).round(new MathContext(digits, RoundingMode.HALF_EVEN));
    return text.setScale(text.scale() + digits - text.precision());
  }

  /** With an exponent, a whole number stays a double. */
  private static String json(BigDecimal text) {
    return text.unscaledValue() + "e" + -text.scale();
  }

  private static double powerOfTen(int exponent) {
    return Double.parseDouble("1e" + exponent); // Math.pow may be off in the last place
  }
}
