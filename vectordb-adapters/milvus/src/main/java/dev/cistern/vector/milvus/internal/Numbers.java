package dev.cistern.vector.milvus.internal;

import static dev.cistern.vector.milvus.internal.Expressions.NONE;
import static dev.cistern.vector.milvus.internal.Expressions.all;
import static dev.cistern.vector.milvus.internal.Expressions.any;
import static dev.cistern.vector.milvus.internal.Expressions.compare;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Filter.Operator;
import dev.cistern.vector.spi.Comparison;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Writes comparisons of numbers that are exact. Where the stored number and the literal differ in
 * type, Milvus rounds one of them first: 0.10000000001 equals a {@code Float} of 0.1, and 2^53 + 1
 * equals a double of 2^53.
 */
final class Numbers {
  /** Milvus casts a stored double to look it up among longs, and huge ones overflow to these. */
  private static final Set<Object> ENDS_OF_LONG =
      Set.of(Long.MIN_VALUE, Long.MAX_VALUE, -0x1p63, 0x1p63);

  private Numbers() {}

  /** Compares a {@code Float} or {@code Double} field, with literals that need no rounding. */
  static String inDecimalColumn(Column column, Comparison comparison) {
    Operator operator = comparison.operator();
    if (operator == Operator.EQ) {
      List<Double> storable =
          comparison.values().stream()
              .filter(value -> matches(operator, value, column.asRead(column.nearest(value))))
              .map(column::nearest)
              .toList();
      return storable.isEmpty() ? NONE : compare(column.name(), operator, storable);
    }
    double bound = column.nearest(comparison.value());
    boolean included = matches(operator, comparison.value(), column.asRead(bound));
    return compare(column.name(), sameDirection(operator, included), List.of(bound));
  }

  /** Compares a JSON key, which may hold a long in one row and a double in the next. */
  static String inJson(String path, Comparison comparison) {
    List<Object> values = comparison.values();
    if (values.size() == 1) {
      return inJson(path, comparison.operator(), (Number) comparison.value());
    }
    List<Object> listed = values.stream().filter(value -> !ENDS_OF_LONG.contains(value)).toList();
    Stream<String> ends =
        values.stream()
            .filter(ENDS_OF_LONG::contains)
            .map(value -> inJson(path, Operator.EQ, (Number) value));
    String inList =
        switch (listed.size()) {
          case 0 -> NONE;
          case 1 -> inJson(path, Operator.EQ, (Number) listed.get(0));
          default -> compare(path, Operator.EQ, listed);
        };
    return any(Stream.concat(Stream.of(inList), ends));
  }

  private static String inJson(String path, Operator operator, Number value) {
    if (value.equals(Long.MIN_VALUE) || value.equals(-0x1p63)) {
      // Not ==, as Milvus gathers the equalities of an "or" into a list.
      List<Long> least = List.of(Long.MIN_VALUE);
      return operator == Operator.EQ
          ? all(Stream.of(compare(path, Operator.GTE, least), compare(path, Operator.LTE, least)))
          : compare(path, operator, least);
    }
    // Against this literal the greatest longs would be rounded up, and so equal it.
    if (value.equals(0x1p63)) {
      return switch (operator) {
        case GTE -> inJson(path, Operator.GT, Long.MAX_VALUE);
        case LT -> inJson(path, Operator.LTE, Long.MAX_VALUE);
        case EQ ->
            all(Stream.of(inJson(path, Operator.GTE, value), inJson(path, Operator.LTE, value)));
        case GT, LTE -> compare(path, operator, List.of(value));
      };
    }
    return value instanceof Long whole && !matches(Operator.EQ, whole, whole.doubleValue())
        ? withLongThatRounds(path, operator, whole)
        : compare(path, operator, List.of(value));
  }

  /**
   * Two stored values can pass {@code ==} here: the long itself, and the double that it rounds to.
   * A list is searched by the stored value as a long, which tells the two apart.
   */
  private static String withLongThatRounds(String path, Operator operator, long value) {
    double rounded = (double) value;
    boolean wantsLong = matches(operator, value, value);
    boolean wantsDouble = matches(operator, value, rounded);
    if (wantsLong == wantsDouble) {
      return compare(path, operator, List.of(value));
    }
    String isWanted = path + (wantsLong ? " in [" : " not in [") + value + "]";
    String atBound = all(Stream.of(compare(path, Operator.EQ, List.of(value)), isWanted));
    return operator == Operator.EQ
        ? atBound
        : any(Stream.of(compare(path, sameDirection(operator, false), List.of(value)), atBound));
  }

  private static Operator sameDirection(Operator range, boolean inclusive) {
    if (range == Operator.GT || range == Operator.GTE) {
      return inclusive ? Operator.GTE : Operator.GT;
    }
    return inclusive ? Operator.LTE : Operator.LT;
  }

  private static boolean matches(Operator operator, Object operand, Object stored) {
    return new Filter.Compare("n", operator, operand).matches(Map.of("n", stored));
  }
}
