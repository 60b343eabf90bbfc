package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.Filter.Operator;
import java.util.List;

/** A range of doubles, which is all that Qdrant's "range" can hold. An open end is infinite. */
record Range(double low, boolean includesLow, double high, boolean includesHigh) {
  /** Every value that an integer index can hold. */
  static final Range LONGS = of(Operator.GTE, -0x1p63);

  static Range of(Operator operator, double bound) {
    return switch (operator) {
      case EQ -> new Range(bound, true, bound, true);
      case GT, GTE -> new Range(bound, operator == Operator.GTE, Double.POSITIVE_INFINITY, false);
      case LT, LTE -> new Range(Double.NEGATIVE_INFINITY, false, bound, operator == Operator.LTE);
    };
  }

  /** Returns a closed range that holds all of these. */
  static Range spanning(List<Range> ranges) {
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (Range range : ranges) {
      low = Math.min(low, range.low);
      high = Math.max(high, range.high);
    }
    return new Range(low, true, high, true);
  }

  boolean isEmpty() {
    return low > high || (low == high && !(includesLow && includesHigh));
  }

  // An integer index moves a bound beyond the longs to the nearest long. So a wider range must
  // include its ends, and a narrower one must not.

  Range widenedBy(double margin) {
    return new Range(moved(low, -margin), true, moved(high, margin), true);
  }

  Range narrowedBy(double margin) {
    return new Range(moved(low, margin), false, moved(high, -margin), false);
  }

  // Up to 1.18.0 an integer index cuts the fraction off a bound. These two have whole bounds and
  // the same integers.

  Range roundedOutward() {
    double from = Math.floor(low);
    double to = Math.ceil(high);
    return new Range(from, includesLow && from == low, to, includesHigh && to == high);
  }

  Range roundedInward() {
    double from = Math.ceil(low);
    double to = Math.floor(high);
    return new Range(from, includesLow || from != low, to, includesHigh || to != high);
  }

  /** Appends it as JSON. */
  StringBuilder appendTo(StringBuilder json) {
    json.append('{');
    if (Double.isFinite(low)) {
      appendBound(low, json.append(includesLow ? "\"gte\":" : "\"gt\":"));
    }
    if (Double.isFinite(high)) {
      json.append(Double.isFinite(low) ? "," : "");
      appendBound(high, json.append(includesHigh ? "\"lte\":" : "\"lt\":"));
    }
    return json.append('}');
  }

  private static void appendBound(double bound, StringBuilder json) {
    if (Payloads.isLong(bound)) {
      json.append((long) bound);
    } else {
      json.append(bound);
    }
  }

  private static double moved(double bound, double distance) {
    return Double.isFinite(bound)
        ? Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, bound + distance))
        : bound;
  }
}
