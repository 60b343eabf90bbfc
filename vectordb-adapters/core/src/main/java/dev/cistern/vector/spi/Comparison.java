package dev.cistern.vector.spi;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Filter.Operator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * One comparison of a stored field, as a {@link FilterTranslator} gets it.
 *
 * @param values one value or, if the operator is {@code EQ}, several of one class other than
 *     Boolean. A whole number is a Long, and matches stored doubles of that value too. Only a
 *     backend that {@linkplain Traits#keepsInstants keeps instants} gets an Instant.
 * @param negated whether it matches just the records that the plain comparison does not, which
 *     include those that lack the field or hold another type in it
 */
public record Comparison(Field field, Operator operator, List<Object> values, boolean negated) {
  /** Returns the comparison of a top-level field with one value. */
  public static Comparison of(String field, Operator operator, Object value, boolean negated) {
    return new Comparison(Field.of(field), operator, List.of(value), negated);
  }

  /** Returns the same comparison of another field. */
  public Comparison on(Field other) {
    return new Comparison(other, operator, values, negated);
  }

  /** Returns the same comparison with other values. */
  public Comparison with(List<Object> values) {
    return new Comparison(field, operator, values, negated);
  }

  /** Returns whether a stored value passes the comparison, negation aside. */
  public boolean holdsFor(Object stored) {
    return values.stream()
        .anyMatch(value -> new Filter.Compare("", operator, value).matches(Map.of("", stored)));
  }

  /** Returns the first value. */
  public Object value() {
    return values.get(0);
  }

  /** Returns whether greater values pass it, negation aside. */
  public boolean isUpwards() {
    return operator == Operator.GT || operator == Operator.GTE;
  }

  /** Returns the same range with its bound included or not. */
  public Comparison including(boolean bound) {
    Operator range =
        isUpwards() ? (bound ? Operator.GTE : Operator.GT) : (bound ? Operator.LTE : Operator.LT);
    return new Comparison(field, range, values, negated);
  }

  /** Returns the usual short name of its operator: eq, gt, gte, lt or lte. */
  public String operatorName() {
    return operator.name().toLowerCase(Locale.ROOT);
  }

  /**
   * Returns the same comparison with longs as its values, for a field that holds only integers.
   * Empty if, negation aside, no integer could equal or be ordered against its values.
   */
  public Optional<Comparison> onIntegers() {
    if (value() instanceof Long) {
      return Optional.of(this);
    }
    if (!(value() instanceof Double number)) {
      return Optional.empty();
    }
    if (operator == Operator.EQ) {
      // The one whole number that a filter keeps as a double although a long holds it.
      return values.contains(-0x1p63)
          ? Optional.of(new Comparison(field, operator, List.of(Long.MIN_VALUE), negated))
          : Optional.empty();
    }
    long bound = number.longValue();
    return Optional.of(including(holdsFor(bound)).with(List.of(bound)));
  }
}
