package dev.cistern.vector;

import static java.util.Objects.requireNonNull;

import dev.cistern.vector.internal.values.Matching;
import dev.cistern.vector.internal.values.Metadata;
import dev.cistern.vector.internal.values.Operands;
import dev.cistern.vector.internal.values.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A condition on metadata, with the same meaning on every backend.
 *
 * <p>Numbers compare by value, so 1 equals 1.0. Strings compare exactly, and in code point order.
 * Values of different types never match. A list matches when one of its elements does. A record
 * that lacks the field fails every comparison, and so matches {@link #ne}, {@link #notIn} and
 * {@link #not}.
 *
 * <p>A name matches a field of that very name or, at its dots, a nested one: {@code author.name}
 * reaches into a map {@code author}, and into each map of a list of that name.
 */
// With no default methods, initialising a subtype does not initialise Filter, so cannot deadlock.
@SuppressWarnings("ClassInitializationDeadlock")
public sealed interface Filter {
  /** Matches every record. */
  Filter ALL = new And(List.of());

  /** Matches no record. */
  Filter NONE = new Or(List.of());

  /** Returns whether a record with this metadata matches. */
  boolean matches(Map<String, ?> metadata);

  /** Matches where the field equals a string, boolean, number or instant. */
  static Filter eq(String field, Object value) {
    return new Compare(field, Operator.EQ, value);
  }

  /** Matches where {@link #eq} does not. */
  static Filter ne(String field, Object value) {
    return not(eq(field, value));
  }

  /** Matches where the field is greater than a number, string or instant. */
  static Filter gt(String field, Object value) {
    return new Compare(field, Operator.GT, value);
  }

  /** Matches where the field is at least a number, string or instant. */
  static Filter gte(String field, Object value) {
    return new Compare(field, Operator.GTE, value);
  }

  /** Matches where the field is less than a number, string or instant. */
  static Filter lt(String field, Object value) {
    return new Compare(field, Operator.LT, value);
  }

  /** Matches where the field is at most a number, string or instant. */
  static Filter lte(String field, Object value) {
    return new Compare(field, Operator.LTE, value);
  }

  /** Matches where the field equals one of the values. With none it matches nothing. */
  static Filter in(String field, Collection<?> values) {
    return new In(field, new ArrayList<>(values));
  }

  /** Like {@link #in(String, Collection)}. */
  static Filter in(String field, Object... values) {
    return in(field, Arrays.asList(values));
  }

  /** Matches where {@link #in} does not. */
  static Filter notIn(String field, Collection<?> values) {
    return not(in(field, values));
  }

  /** Like {@link #notIn(String, Collection)}. */
  static Filter notIn(String field, Object... values) {
    return not(in(field, values));
  }

  /** Matches where all the filters do. With none it matches everything. */
  static Filter and(Collection<? extends Filter> filters) {
    return new And(List.copyOf(filters));
  }

  /** Like {@link #and(Collection)}. */
  static Filter and(Filter... filters) {
    return new And(List.of(filters));
  }

  /** Matches where any of the filters does. With none it matches nothing. */
  static Filter or(Collection<? extends Filter> filters) {
    return new Or(List.copyOf(filters));
  }

  /** Like {@link #or(Collection)}. */
  static Filter or(Filter... filters) {
    return new Or(List.of(filters));
  }

  /** Matches where the filter does not. */
  static Filter not(Filter filter) {
    return new Not(filter);
  }

  /** The comparisons. */
  enum Operator {
    EQ,
    GT,
    GTE,
    LT,
    LTE;

    private boolean holds(int order) {
      return switch (this) {
        case EQ -> order == 0;
        case GT -> order > 0;
        case GTE -> order >= 0;
        case LT -> order < 0;
        case LTE -> order <= 0;
      };
    }

    private boolean holds(Object stored, Object operand) {
      int order = Matching.order(stored, operand);
      return order != Matching.UNRELATED && holds(order);
    }
  }

  /**
   * A comparison of one field with one value.
   *
   * @param value a String, a Boolean, an Instant, a Long for any whole number that fits one, or a
   *     Double
   */
  record Compare(String field, Operator operator, Object value) implements Filter {
    /** Checks the field and the value. */
    public Compare {
      requireNonNull(operator, "operator");
      value = Metadata.operand(field, value);
      if (operator != Operator.EQ && value instanceof Boolean) {
        throw Values.invalid(
            "The range on " + Values.quote(field) + " needs a number, string or instant");
      }
    }

    @Override
    public boolean matches(Map<String, ?> metadata) {
      return Matching.anyValue(
          metadata, field, found -> Matching.anyElement(found, it -> operator.holds(it, value)));
    }
  }

  /** Equality with any of several values, which have the types of {@link Compare#value}. */
  record In(String field, List<Object> values) implements Filter {
    /** Checks the field and the values, and drops repeats. */
    public In {
      values =
          new Operands(
              values.stream().map(value -> Metadata.operand(field, value)).distinct().toList());
    }

    @Override
    public boolean matches(Map<String, ?> metadata) {
      Operands operands = (Operands) values;
      return Matching.anyValue(
          metadata, field, found -> Matching.anyElement(found, operands::matches));
    }
  }

  /** A conjunction. */
  record And(List<Filter> operands) implements Filter {
    /** Copies the operands. */
    public And {
      operands = List.copyOf(operands);
    }

    @Override
    public boolean matches(Map<String, ?> metadata) {
      for (Filter operand : operands) { // a stream would overflow the stack on a long chain
        if (!operand.matches(metadata)) {
          return false;
        }
      }
      return true;
    }

    // Every search compares with ALL, and a new JVM takes 10 ms to generate a record's own equals.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof And that && operands.equals(that.operands);
    }

    @Override
    public int hashCode() {
      return operands.hashCode();
    }
  }

  /** A disjunction. */
  record Or(List<Filter> operands) implements Filter {
    /** Copies the operands. */
    public Or {
      operands = List.copyOf(operands);
    }

    @Override
    public boolean matches(Map<String, ?> metadata) {
      for (Filter operand : operands) {
        if (operand.matches(metadata)) {
          return true;
        }
      }
      return false;
    }
  }

  /** A negation. */
  record Not(Filter operand) implements Filter {
    /** Checks the operand. */
    public Not {
      requireNonNull(operand, "filter");
    }

    @Override
    public boolean matches(Map<String, ?> metadata) {
      return !operand.matches(metadata);
    }
  }
}
