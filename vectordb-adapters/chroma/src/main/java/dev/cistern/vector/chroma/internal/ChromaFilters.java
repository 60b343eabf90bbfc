package dev.cistern.vector.chroma.internal;

import static dev.cistern.vector.chroma.internal.Condition.test;

import dev.cistern.vector.Filter.Operator;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Translates filters into Chroma's {@code where}. Chroma cannot test for a missing field, negate a
 * range, order strings or be trusted with long decimals. Its comparisons pass over lists, whose
 * elements can only be tested for equality with a value of the very same type.
 *
 * @param mostAsElements the most numbers that an equality looks for in lists, with two tests for
 *     each
 * @param hasNoLists whether a field is known to hold no list in any record
 */
record ChromaFilters(int mostAsElements, Predicate<String> hasNoLists)
    implements FilterTranslator<Condition> {
  // Beyond this, a test for each number as an element would crowd the rest out of a clause.
  static final int MAX_NUMBERS_AS_ELEMENTS = 1000;
  // Beyond this, those tests cost the server more than it costs to do without them.
  static final int FEW_NUMBERS = 32;

  @Override
  public Clause<Condition> presence(Field field) {
    return Clause.everything();
  }

  @Override
  public int size(Clause<Condition> clause) {
    return clause.sum(Condition::variables);
  }

  @Override
  public int maxSize() {
    return Condition.MAX_VARIABLES;
  }

  @Override
  public Selection<Condition> equality(Comparison comparison) {
    String field = ChromaRecords.checkName(comparison.field().path());
    boolean negated = comparison.negated();
    int numbers = comparison.value() instanceof Number ? comparison.values().size() : 0;
    boolean many = numbers > mostAsElements || (numbers > FEW_NUMBERS && listIn(field).isNothing());
    List<Object> listed = new ArrayList<>();
    List<Clause<Condition>> tests = new ArrayList<>();
    List<Clause<Condition>> doubtful = new ArrayList<>(many ? List.of(listIn(field)) : List.of());
    for (Object value : comparison.values()) {
      if (value instanceof Number number && !Decimals.isShort(number)) {
        doubtful.add(near(field, comparison, number));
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
    Clause<Condition> clause = Clause.join(negated, tests);
    Clause<Condition> perhaps = Clause.any(doubtful);
    return negated && !perhaps.isNothing()
        ? atMost(clause)
        : Selection.exactly(clause).orPerhaps(perhaps);
  }

  @Override
  public Selection<Condition> range(Comparison comparison) {
    String field = ChromaRecords.checkName(comparison.field().path());
    if (comparison.negated() || !(comparison.value() instanceof Number number)) {
      return unknown();
    }
    Selection<Condition> scalars =
        Decimals.isShort(number)
            ? Selection.exactly(compare(field, comparison))
            : atMost(near(field, comparison, number));
    return scalars.orPerhaps(listIn(field));
  }

  /** Returns a clause that at least the records with a list of numbers in a field meet. */
  private Clause<Condition> listIn(String field) {
    return Reserved.isReserved(field) || hasNoLists.test(field)
        ? Clause.nothing()
        : Clause.everything();
  }

  private static Clause<Condition> element(String field, Object value, boolean negated) {
    String operator = negated ? "$not_contains" : "$contains";
    Clause<Condition> same = test(field, operator, value);
    return value instanceof Long whole
        ? Clause.join(negated, List.of(same, test(field, operator, whole.doubleValue())))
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
  private static Clause<Condition> compare(String field, Comparison comparison) {
    String operator = comparison.negated() ? "$ne" : "$" + comparison.operatorName();
    Clause<Condition> plain = test(field, operator, comparison.value());
    if (comparison.value() instanceof Double fraction) {
      // Against stored integers Chroma drops the operand's fraction, which misjudges just one.
      long whole = fraction.longValue();
      boolean matches = comparison.holdsFor(whole) != comparison.negated();
      if (matches != List.of("$eq", "$gte", "$lte").contains(operator)) {
        return Clause.join(!matches, List.of(plain, test(field, matches ? "$eq" : "$ne", whole)));
      }
    }
    return plain;
  }

  /** Returns a range a little wider than the comparison with a long number. */
  private static Clause<Condition> near(String field, Comparison comparison, Number number) {
    double value = number.doubleValue();
    double low = value - Decimals.margin(value);
    double high = value + Decimals.margin(value);
    List<Clause<Condition>> bounds = new ArrayList<>();
    if ((comparison.operator() == Operator.EQ || comparison.isUpwards()) && Double.isFinite(low)) {
      bounds.add(test(field, "$gte", low));
    }
    if (!comparison.isUpwards() && Double.isFinite(high)) {
      bounds.add(test(field, "$lte", high));
    }
    return Clause.all(bounds);
  }
}
