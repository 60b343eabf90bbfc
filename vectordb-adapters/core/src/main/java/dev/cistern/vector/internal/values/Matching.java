package dev.cistern.vector.internal.values;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** How a filter finds the values under a name, and orders them against its own. */
public final class Matching {
  /** The order of two values whose types differ. */
  public static final int UNRELATED = Integer.MIN_VALUE;

  private Matching() {}

  /**
   * Returns whether a value under a name passes a test. The name is that of a key or, at any of its
   * dots, of nested keys, and the maps on the way may be elements of lists.
   */
  public static boolean anyValue(Map<?, ?> fields, String name, Predicate<Object> test) {
    Object value = fields.get(name);
    if (value != null && test.test(value)) {
      return true;
    }
    for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
      Object outer = fields.get(name.substring(0, dot));
      String rest = name.substring(dot + 1);
      if (outer != null
          && anyElement(
              outer, inner -> inner instanceof Map<?, ?> map && anyValue(map, rest, test))) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether a value passes a test or, if it is a list, one of its elements does. */
  public static boolean anyElement(Object value, Predicate<Object> test) {
    if (!(value instanceof List<?> list)) {
      return test.test(value);
    }
    for (Object element : list) {
      if (test.test(element)) {
        return true;
      }
    }
    return false;
  }

  /** Orders a stored value against an operand: below, at or above 0, or {@link #UNRELATED}. */
  public static int order(Object stored, Object operand) {
    if (stored instanceof String a && operand instanceof String b) {
      return orderByCodePoints(a, b);
    }
    if (stored instanceof Number a && operand instanceof Number b) {
      return orderExactly(a, b);
    }
    if (stored instanceof Boolean a && operand instanceof Boolean b) {
      return a.compareTo(b);
    }
    return stored instanceof Instant a && operand instanceof Instant b
        ? Integer.signum(a.compareTo(b))
        : UNRELATED;
  }

  private static int orderByCodePoints(String a, String b) {
    for (int i = 0; i < Math.min(a.length(), b.length()); i++) {
      if (a.charAt(i) != b.charAt(i)) {
        return a.codePointAt(i) - b.codePointAt(i);
      }
    }
    return a.length() - b.length();
  }

  private static int orderExactly(Number a, Number b) {
    if (a instanceof Long x && b instanceof Long y) {
      return x.compareTo(y);
    }
    return a instanceof Double x && b instanceof Double y
        ? Double.compare(x + 0.0, y + 0.0) // which makes -0.0 equal 0.0
        : exact(a).compareTo(exact(b));
  }

  private static BigDecimal exact(Number number) {
    if (number instanceof Double fraction) {
      return new BigDecimal(fraction);
    }
    return number instanceof Float
        ? new BigDecimal(Double.parseDouble(number.toString()))
        : new BigDecimal(number.toString());
  }
}
