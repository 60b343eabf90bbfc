package dev.cistern.vector.spi;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/**
 * Works around the JSON parser of Chroma and Qdrant, which gets the last bit of a long decimal
 * wrong about one time in ten: it stores 0.9999999999999999 as 1.0. Short decimals are always read
 * exactly.
 */
public final class Decimals {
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
   * its log in the fewest digits, and parses that too, so no other spelling of ours would help.
   */
  public static boolean survives(double value) {
    if (isShort(value) || value == 0) {
      return isShort(value); // SQLite forgets the sign of a zero
    }
    BigDecimal exact = new BigDecimal(value);
    BigDecimal fewest = exact;
    for (int digits = 17; digits > 0; digits--) {
      BigDecimal text = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
      if (text.doubleValue() != value) {
        break;
      }
      fewest = text;
    }
    boolean endsInPointZero = Math.abs(value) < 1e16 && fewest.scale() < 1;
    return parsed(BigDecimal.valueOf(value)) == value
        && parsed(endsInPointZero ? fewest.setScale(1) : fewest) == value;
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
}
