package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.Filter.Operator;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.Lists;
import dev.cistern.vector.spi.Selection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleFunction;

/**
 * Translates a comparison of the values under one key with numbers.
 *
 * <p>Without an index, "match" sees integers only, so 3 misses a stored 3.0. Equality is therefore
 * a closed "range", which sees every number, but as a double that the server's parser may have
 * moved. So a bound that is not {@linkplain Decimals#isShort short} gets a margin of doubt.
 */
final class NumberConditions {
  private static final int RANGES_PER_GROUP = 32;

  private final QdrantSchema schema;
  private final String key;
  private final Comparison comparison;
  private final PayloadIndex index;
  private final double[] bounds;
  private final boolean allShort;

  /**
   * Whether the index may hold 0.9999999999999999, as another client sent it, where the payload
   * reads 1.0. This library keeps its own values clear of short decimals.
   */
  private final boolean indexMayDiffer;

  NumberConditions(QdrantSchema schema, String key, PayloadIndex index, Comparison comparison) {
    this.schema = schema;
    this.key = key;
    this.comparison = comparison;
    this.index = index;
    this.indexMayDiffer =
        (index.holdsDoubles() || index.equals(PayloadIndex.UNKNOWN)) && !schema.own();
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

  /** Returns the comparison without its negation. */
  Selection<Condition> select() {
    if (index.hidesNumbers()) {
      return new Selection<>(Clause.nothing(), Condition.isPresent(key));
    }
    boolean indexHasEveryMatch =
        index.findsWholeNumbers()
            && comparison.operator() == Operator.EQ
            && comparison.value() instanceof Long;
    if (indexHasEveryMatch && index.looksUpIntegers()) {
      Clause<Condition> listed =
          Condition.isAnyOf(key, comparison.values(), schema.strictMode().maxList());
      return new Selection<>(allShort ? listed : Clause.nothing(), listed);
    }
    List<Range> outer = ranges(this::outer);
    // Half of the limit leaves room for the rest of the filter.
    boolean asOneRange = outer.size() > Math.max(1, schema.strictMode().maxConditions() / 2);
    Clause<Condition> possible =
        asOneRange ? Condition.inRange(key, Range.spanning(outer)) : inAnyOf(outer);
    if (index.mayHideFractions() && !indexHasEveryMatch) {
      possible = possible.or(hiddenFromIndex(Range.spanning(outer)));
    } else if (allShort && !indexMayDiffer && !asOneRange) {
      return Selection.exactly(possible);
    }
    Clause<Condition> sure = asOneRange ? Clause.nothing() : inAnyOf(ranges(this::inner));
    // A datetime index would answer the range with its times, and leave every number out of it, as
    // an integer index does with a fraction.
    return new Selection<>(
        index.equals(PayloadIndex.UNKNOWN) ? sure.and(Condition.holdsATime(key).not()) : sure,
        possible);
  }

  /**
   * Matches at least where a number in the range is missing from an integer index. The index knows
   * nothing of a lone 2.5, and takes [1, 2.5] for 1.
   */
  private Clause<Condition> hiddenFromIndex(Range range) {
    Clause<Condition> present = Condition.isPresent(key);
    if (key.contains("[]")) { // the values of several maps are indexed together
      return present;
    }
    return present.and(Condition.inRange(key, Range.LONGS).not()).or(listWithNumberIn(range));
  }

  /** The server reads every payload for this, unless the elements have a float index. */
  private Clause<Condition> listWithNumberIn(Range range) {
    // This names a list's elements too, but the key's own index does not answer for it.
    String elements = key + "[]";
    PayloadIndex ofElements = schema.indexes().get(elements);
    if (ofElements == null && schema.accepts(elements)) {
      return Condition.inRange(elements, range);
    }
    return ofElements != null && ofElements.holdsDoubles()
        ? Condition.inRange(elements, range.widenedBy(1)) // its last digits may differ
        : Condition.holdsSeveral(key);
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
    return indexMayDiffer || (!allShort && !Decimals.isShort(bound));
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
  private Clause<Condition> inAnyOf(List<Range> ranges) {
    if (index.servesRanges() || ranges.size() <= RANGES_PER_GROUP) {
      return Condition.inAnyRange(key, ranges);
    }
    int groupSize = RANGES_PER_GROUP;
    while ((long) groupSize * RANGES_PER_GROUP < ranges.size()) {
      groupSize *= RANGES_PER_GROUP;
    }
    return Clause.any(
        Lists.split(ranges, groupSize).stream()
            .map(group -> Condition.inRange(key, Range.spanning(group)).and(inAnyOf(group)))
            .toList());
  }
}
