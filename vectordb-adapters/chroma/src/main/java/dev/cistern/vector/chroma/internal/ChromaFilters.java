package dev.cistern.vector.chroma.internal;

import static dev.cistern.vector.chroma.internal.Clauses.any;
import static dev.cistern.vector.chroma.internal.Clauses.join;
import static dev.cistern.vector.chroma.internal.Clauses.test;

import dev.cistern.vector.Filter.Operator;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Translates filters into Chroma's {@code where}. Chroma cannot test for a missing field, negate a
 * range, order strings or be trusted with long decimals. Its comparisons pass over lists, whose
 * elements can only be tested for equality with a value of the very same type.
 *
 * @param bounded whether a field's lists of numbers can be found by their {@link ListBounds}
 * @param listsIn gives a clause that at least the records with a list in any other field meet
 */
record ChromaFilters(Predicate<String> bounded, Function<String, Map<String, ?>> listsIn)
    implements FilterTranslator<Map<String, ?>> {
  // Beyond this, a test for each number as an element would crowd the rest out of a clause.
  private static final int MAX_NUMBERS_AS_ELEMENTS = 1000;
  // Beyond this, it is cheaper to find the lists by their bounds and test them.
  private static final int FEW_NUMBERS = 32;

  @Override
  public Map<String, ?> everything() {
    return Clauses.EVERYTHING;
  }

  @Override
  public Map<String, ?> nothing() {
    return Clauses.NOTHING;
  }

  @Override
  public Map<String, ?> and(List<Map<String, ?>> clauses) {
    return join(true, clauses);
  }

  @Override
  public Map<String, ?> or(List<Map<String, ?>> clauses) {
    return any(clauses);
  }

  @Override
  public Map<String, ?> presence(Field field) {
    return everything();
  }

  @Override
  public int size(Map<String, ?> clause) {
    return Clauses.variables(clause);
  }

  @Override
  public int maxSize() {
    return Clauses.MAX_VARIABLES;
  }

  @Override
  public Selection<Map<String, ?>> equality(Comparison comparison) {
    String field = ChromaRecords.checkName(comparison.field().path());
    boolean negated = comparison.negated();
    int most = bounded.test(field) && !negated ? FEW_NUMBERS : MAX_NUMBERS_AS_ELEMENTS;
    boolean many = comparison.value() instanceof Number && comparison.values().size() > most;
    List<Object> listed = new ArrayList<>();
    List<Map<String, ?>> tests = new ArrayList<>();
    List<Map<String, ?>> doubtful = new ArrayList<>(many ? List.of(listIn(field)) : List.of());
    for (Object value : comparison.values()) {
      if (value instanceof Number number && !Decimals.isShort(number)) {
        doubtful.add(near(field, Operator.EQ, number));
        doubtful.add(
            many || !isFoundInLists(number) ? listIn(field) : element(field, value, false));
        continue;
      }
      if (value instanceof Double) {
        tests.add(compare(field, comparison.with(List.of(value))));
      } else {
        listed.add(value);
      }
      if (!many && !Reserved.isReserved(field)) {
        tests.add(element(field, value, negated));
      }
    }
    if (listed.size() == 1) {
      tests.add(0, test(field, negated ? "$ne" : "$eq", listed.get(0)));
    } else if (!listed.isEmpty()) {
      tests.add(0, test(field, negated ? "$nin" : "$in", listed));
    }
    Map<String, ?> clause = join(negated, tests);
    if (doubtful.isEmpty()) {
      return Selection.exactly(clause);
    }
    return negated ? atMost(clause) : new Selection<>(clause, any(List.of(clause, any(doubtful))));
  }

  @Override
  public Selection<Map<String, ?>> range(Comparison comparison) {
    String field = ChromaRecords.checkName(comparison.field().path());
    if (comparison.negated() || !(comparison.value() instanceof Number number)) {
      return unknown();
    }
    if (!Decimals.isShort(number)) {
      return atMost(any(List.of(near(field, comparison.operator(), number), listIn(field))));
    }
    Map<String, ?> plain = compare(field, comparison);
    if (!bounded.test(field) || Reserved.isReserved(field)) {
      return new Selection<>(plain, any(List.of(plain, listIn(field))));
    }
    String bound = (isUpwards(comparison.operator()) ? ListBounds.MAX : ListBounds.MIN) + field;
    Map<String, ?> either = any(List.of(plain, compare(bound, comparison)));
    // Another client may have changed a list and not its bounds.
    return new Selection<>(plain, either);
  }

  /** Returns a clause that at least the records with a list of numbers in a field meet. */
  private Map<String, ?> listIn(String field) {
    if (Reserved.isReserved(field)) {
      return nothing();
    }
    return bounded.test(field) ? Clauses.numberIn(ListBounds.MAX + field) : listsIn.apply(field);
  }

  private static Map<String, ?> element(String field, Object value, boolean negated) {
    String operator = negated ? "$not_contains" : "$contains";
    Map<String, ?> same = test(field, operator, value);
    return value instanceof Long whole
        ? join(negated, List.of(same, test(field, operator, whole.doubleValue())))
        : same;
  }

  /** Returns whether {@link #element} finds every long and double that equals a long number. */
  private static boolean isFoundInLists(Number number) {
    double value = number.doubleValue();
    return (number instanceof Long whole && (long) value != whole) // no double equals it
        || (value != Long.MIN_VALUE
            && Decimals.standIn(value) == value
            && Decimals.survives(value));
  }

  /** Compares a field with a short number. */
  private static Map<String, ?> compare(String field, Comparison comparison) {
    String operator =
        switch (comparison.operator()) {
          case EQ -> comparison.negated() ? "$ne" : "$eq";
          case GT -> "$gt";
          case GTE -> "$gte";
          case LT -> "$lt";
          case LTE -> "$lte";
        };
    Map<String, ?> plain = test(field, operator, comparison.value());
    if (comparison.value() instanceof Double fraction) {
      // Against stored integers Chroma drops the operand's fraction, which misjudges just one.
      long whole = fraction.longValue();
      boolean matches = comparison.holdsFor(whole) != comparison.negated();
      if (matches != List.of("$eq", "$gte", "$lte").contains(operator)) {
        return join(!matches, List.of(plain, test(field, matches ? "$eq" : "$ne", whole)));
      }
    }
    return plain;
  }

  /** Returns a range a little wider than the comparison with a long number. */
  private static Map<String, ?> near(String field, Operator operator, Number number) {
    double value = number.doubleValue();
    double low = value - Decimals.margin(value);
    double high = value + Decimals.margin(value);
    List<Map<String, ?>> bounds = new ArrayList<>();
    if ((operator == Operator.EQ || isUpwards(operator)) && Double.isFinite(low)) {
      bounds.add(test(field, "$gte", low));
    }
    if (!isUpwards(operator) && Double.isFinite(high)) {
      bounds.add(test(field, "$lte", high));
    }
    return join(true, bounds);
  }

  private static boolean isUpwards(Operator operator) {
    return operator == Operator.GT || operator == Operator.GTE;
  }
}
