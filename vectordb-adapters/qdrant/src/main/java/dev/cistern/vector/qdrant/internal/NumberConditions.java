package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.Filter.Operator;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Decimals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleFunction;

/**
 * Translates a comparison of a field with numbers.
 *
 * <p>Without an index, "match" sees integers only, so 3 misses a stored 3.0. Equality is therefore
 * a closed "range", which sees every number, but as a double that the server's parser may have
 * moved. So a bound that is not {@linkplain Decimals#isShort short} gets a margin of doubt.
 */
final class NumberConditions {
  private static final int RANGES_PER_GROUP = 32;

  private final Comparison comparison;
  private final String field;
  private final PayloadIndex index;
  private final double[] bounds;
  private final boolean allShort;

  NumberConditions(Comparison comparison, PayloadIndex index) {
    this.comparison = comparison;
    this.field = comparison.field();
    this.index = index;
    this.bounds = new double[comparison.values().size()];
    boolean allShort = true;
    for (int i = 0; i < bounds.length; i++) {
      Number value = (Number) comparison.values().get(i);
      bounds[i] = value.doubleValue();
      allShort &= Decimals.isShort(value);
    }
    Arrays.sort(bounds);
    this.allShort = allShort;
  }

  /**
   * Returns the comparison without its negation.
   *
   * @param coarse whether a list of values must make do with one range
   */
  Selection select(int longestList, boolean coarse) {
    if (index.hidesNumbers()) {
      return Selection.atMost(Condition.isPresent(field));
    }
    boolean indexHasEveryMatch =
        index.findsWholeNumbers()
            && comparison.operator() == Operator.EQ
            && comparison.value() instanceof Long;
    if (indexHasEveryMatch && index.looksUpIntegers()) {
      Condition listed = Condition.isAnyOf(field, comparison.values(), longestList);
      return allShort ? Selection.exactly(listed) : Selection.atMost(listed);
    }

    List<Range> outer = ranges(this::outer);
    boolean asOneRange = coarse && outer.size() > 1;
    Condition possible =
        asOneRange ? Condition.inRange(field, Range.spanning(outer)) : inAnyOf(outer);
    if (index.mayHideFractions() && !indexHasEveryMatch) {
      possible =
          possible.or(
              Condition.isPresent(field).and(Condition.inRange(field, Range.LONGS).negate()));
    } else if (allShort && !asOneRange) {
      return Selection.exactly(possible);
    }
    return new Selection(asOneRange ? Condition.NONE : inAnyOf(ranges(this::inner)), possible);
  }

  /** Returns a range that holds the server's copy of every number that matches. */
  private Range outer(double bound) {
    Range range = Range.of(comparison.operator(), bound);
    if (needsMargin(bound)) {
      range = range.widenedBy(Decimals.margin(bound));
    }
    return index.ordersIntegers() ? range.roundedOutward() : range;
  }

  /** Returns a range that holds the server's copy of no number that fails to match. */
  private Range inner(double bound) {
    Range range = Range.of(comparison.operator(), bound);
    if (needsMargin(bound)) {
      range = range.narrowedBy(Decimals.margin(bound));
    }
    return index.ordersIntegers() ? range.roundedInward() : range;
  }

  private boolean needsMargin(double bound) {
    return !allShort && !Decimals.isShort(bound);
  }

  /** Returns the range of each value, lowest first. */
  private List<Range> ranges(DoubleFunction<Range> rangeOf) {
    List<Range> ranges = new ArrayList<>(bounds.length);
    for (double bound : bounds) {
      Range range = rangeOf.apply(bound);
      if (!range.isEmpty()) {
        ranges.add(range);
      }
    }
    return ranges;
  }

  /**
   * Without an index the server reads a point's payload anew for each range that it tries. So a
   * long list becomes a tree, in which each group is tried only if its whole span holds the value.
   */
  private Condition inAnyOf(List<Range> ranges) {
    if (index.servesRanges() || ranges.size() <= RANGES_PER_GROUP) {
      return Condition.inAnyRange(field, ranges);
    }
    int groupSize = RANGES_PER_GROUP;
    while ((long) groupSize * RANGES_PER_GROUP < ranges.size()) {
      groupSize *= RANGES_PER_GROUP;
    }
    return Condition.or(
        Lists.split(ranges, groupSize).stream()
            .map(group -> Condition.inRange(field, Range.spanning(group)).and(inAnyOf(group)))
            .toList());
  }
}
