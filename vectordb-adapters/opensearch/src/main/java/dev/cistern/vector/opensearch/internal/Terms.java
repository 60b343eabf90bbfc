package dev.cistern.vector.opensearch.internal;

import dev.cistern.vector.Filter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import okio.ByteString;

/**
 * Encodes a field and a value as one keyword, so that keywords of the same field and type sort as
 * their values do. This is a stored format.
 *
 * <p>A term is the name's length in UTF-16 units, a colon, the name, a letter for the type and the
 * value: {@code 4:langsen}, {@code 2:okbtrue}, {@code 1:xnbff0000000000000000}.
 */
final class Terms {
  /**
   * In code points. Lucene limits a term to 32 KiB, and the bound of a range to about 1,000 bytes.
   */
  private static final int LONGEST_STRING = 128;

  private static final int LONGEST_NAME = 64;

  private Terms() {}

  static String of(String field, Object value) {
    return start(field) + type(value) + encode(value);
  }

  /**
   * Returns the terms of a record's fields. Nested ones are named with dots, as filters name them.
   */
  static List<String> ofAll(Map<String, Object> fields) {
    List<String> terms = new ArrayList<>(fields.size());
    fields.forEach((name, value) -> add(name, value, terms));
    return terms;
  }

  /** A list within a list has no terms, as no filter reaches into it. */
  private static void add(String name, Object value, List<String> terms) {
    for (Object element : value instanceof List<?> list ? list : List.of(value)) {
      if (element instanceof String || element instanceof Number || element instanceof Boolean) {
        terms.add(of(name, element));
      } else if (element instanceof Map<?, ?> map) {
        map.forEach((key, inner) -> add(name + "." + key, inner, terms));
      }
    }
  }

  /** Returns the ends of the range that has all of a field's terms. */
  static Map<String, String> all(String field) {
    return Map.of("gte", start(field) + 'a', "lt", start(field) + 'z');
  }

  /**
   * Returns both ends of a range, the open one being the end of the field's terms of this type.
   *
   * @param bound not a {@linkplain #isLong long} string
   */
  static Map<String, String> range(String field, Filter.Operator operator, Object bound) {
    String closedEnd = operator.name().toLowerCase(Locale.ROOT);
    return operator == Filter.Operator.GT || operator == Filter.Operator.GTE
        ? Map.of(closedEnd, of(field, bound), "lt", start(field) + (char) (type(bound) + 1))
        : Map.of(closedEnd, of(field, bound), "gte", start(field) + type(bound));
  }

  private static String start(String field) {
    return field.length() + ":" + (field.length() > LONGEST_NAME ? sha256(field) : field);
  }

  private static char type(Object value) {
    return value instanceof Number ? 'n' : value instanceof Boolean ? 'b' : 's';
  }

  private static String encode(Object value) {
    if (value instanceof Number number) {
      return number(number);
    }
    String text = value.toString();
    // The start keeps its order against any shorter bound, and the hash keeps equality exact.
    return isLong(text)
        ? text.substring(0, text.offsetByCodePoints(0, LONGEST_STRING)) + sha256(text)
        : text;
  }

  /**
   * Returns 16 hex digits that sort as the greatest double not above the number, then 3 for what a
   * long has beyond that double. So longs and doubles compare by their exact values.
   */
  private static String number(Number number) {
    double floor = number.doubleValue() + 0.0; // turns -0.0 into 0.0
    long rest = 0;
    if (number instanceof Long whole) {
      if (floor == 0x1p63 || (long) floor > whole) {
        floor = Math.nextDown(floor);
      }
      rest = whole - (long) floor;
    }
    long bits = Double.doubleToLongBits(floor);
    long sortable = bits < 0 ? ~bits : bits | Long.MIN_VALUE;
    return HexFormat.of().toHexDigits(sortable) + HexFormat.of().toHexDigits(rest, 3);
  }

  static boolean isLong(String text) {
    return text.codePointCount(0, text.length()) >= LONGEST_STRING;
  }

  private static String sha256(String text) {
    return ByteString.encodeUtf8(text).sha256().hex();
  }
}
