package dev.cistern.vector.spi;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Works around the JSON parser of Chroma and Qdrant, which gets the last bit of a long decimal
 * wrong about one time in ten: it stores 0.9999999999999999 as 1.0. Short decimals are always read
 * exactly.
 */
public final class Decimals {
  private static final long MAX_EXACT_LONG = 1L << 53;
  private static final MathContext SHORT = new MathContext(14);
  private static final double SHORT_BELOW = 1e14;
  private static final int LARGEST_EXACT_POWER_OF_TEN = 22;
  private static final int LARGEST_POWER_OF_TEN = 308;
  // Short decimals are at least 45 ulps apart, and the parser is off by a few at most.
  private static final int CLEARANCE_ULPS = 8;
  private static final int MARGIN_ULPS = 64;

  private Decimals() {}

  /**
   * Returns whether the server reads this Long or Double exactly, and compares others with it so.
   */
  public static boolean isShort(Number number) {
    double value = number.doubleValue();
    if (Math.abs(value) >= SHORT_BELOW || number.equals(-0.0)) {
      return false;
    }
    if (value == Math.rint(value)) {
      return true;
    }
    BigDecimal decimal = BigDecimal.valueOf(value);
    return decimal.precision() <= SHORT.getPrecision()
        && decimal.scale() <= LARGEST_EXACT_POWER_OF_TEN;
  }

  /**
   * Returns what to store for a long decimal: itself, unless it is so near a short one that the
   * parser could move it onto or past that, and so change what a filter matches.
   */
  public static double standIn(double value) {
    if (Math.abs(value) >= SHORT_BELOW) {
      return value;
    }
    double nearest = BigDecimal.valueOf(value).round(SHORT).doubleValue();
    double clearance = CLEARANCE_ULPS * Math.ulp(nearest);
    boolean tooNear = value != nearest && Math.abs(value - nearest) < clearance;
    return tooNear ? nearest + Math.copySign(clearance, value - nearest) : value;
  }

  /**
   * Returns whether the server stores this double as it is. It parses our text, writes the value to
   * its log in the fewest digits, and parses that too.
   */
  public static boolean survives(double value) {
    if (isShort(value) || value == 0) {
      return isShort(value); // SQLite forgets the sign of a zero
    }
    return parsed(BigDecimal.valueOf(value)) == value && parsed(fewestDigits(value)) == value;
  }

  /**
   * Returns a JSON number that comes out of those two passes as this double, if there is one.
   * Beyond the doubles that survive, that is so for a few very large and very small ones, which the
   * server may return and yet change when they are sent back in their usual digits.
   */
  public static Optional<String> spelling(double value) {
    if (value == 0) {
      return Optional.of(Double.toString(value));
    }
    for (int step : new int[] {0, 1, -1, 2, -2, 3, -3}) {
      double between = Double.longBitsToDouble(Double.doubleToLongBits(value) + step);
      if (Double.isFinite(between) && parsed(fewestDigits(between)) == value) {
        // The parser ignores the digits that overflow 64 bits.
        Optional<BigDecimal> digits =
            Stream.concat(
                    Stream.of(fewestDigits(between)),
                    Stream.of(16, 17, 18, 19).map(count -> rounded(between, count)))
                .filter(text -> parsed(text) == between)
                .findFirst();
        if (digits.isPresent()) { // with an exponent, a whole number stays a double
          return digits.map(text -> text.unscaledValue() + "e" + -text.scale());
        }
      }
    }
    return Optional.empty();
  }

  /** Returns the digits that the server writes, which end in ".0" for a whole number below 1e16. */
  private static BigDecimal fewestDigits(double value) {
    BigDecimal fewest = rounded(value, 17);
    for (int digits = 16; digits > 0 && rounded(value, digits).doubleValue() == value; digits--) {
      fewest = rounded(value, digits);
    }
    return Math.abs(value) < 1e16 && fewest.scale() < 1 ? fewest.setScale(1) : fewest;
  }

  private static BigDecimal rounded(double value, int digits) {
    return new BigDecimal(value).round(new MathContext(digits, RoundingMode.HALF_EVEN));
  }

  /** Rounds the digits to a double, and again when it scales that, as the server does. */
  private static double parsed(BigDecimal text) {
    double value = text.unscaledValue().doubleValue();
    int scale = text.scale();
    if (scale > LARGEST_POWER_OF_TEN) {
      value /= 1e308;
      scale -= LARGEST_POWER_OF_TEN;
    }
    double power = Double.parseDouble("1e" + Math.abs(scale)); // Math.pow may be off by an ulp
    return scale > 0 ? value / power : value * power;
  }

  /** Returns a distance within which the server's copy of this value is sure to lie. */
  public static double margin(double value) {
    return MARGIN_ULPS * Math.ulp(value);
  }

  /** Returns whether a value is a long beyond 2^53, which a double may round. */
  public static boolean isWideLong(Object value) {
    return value instanceof Long number && (number > MAX_EXACT_LONG || number < -MAX_EXACT_LONG);
  }

  /**
   * Returns whether a value is a number that another may be rounded to, by being compared as a
   * double.
   */
  public static boolean mayBeRounded(Object value) {
    return value instanceof Number number && Math.abs(number.doubleValue()) >= MAX_EXACT_LONG;
  }
}
