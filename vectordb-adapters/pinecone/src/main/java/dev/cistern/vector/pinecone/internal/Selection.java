package dev.cistern.vector.pinecone.internal;

import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Row;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The records that a filter matches, as the part that Pinecone finds and the part left to the
 * client.
 *
 * <p>Pinecone has no {@code not}, and no test of a value's type. So it cannot find the records that
 * fail {@code n > 1} because {@code n} holds a string. For {@code lang = "en" and not(n > 1)} it is
 * asked for {@code lang = "en"}, and the client checks each record that comes back.
 *
 * @param candidates what Pinecone is asked for: it matches at least what {@code filter} does
 */
record Selection(Filter filter, Filter candidates) {
  static Selection of(Filter filter) {
    return new Selection(filter, withoutNegatedRanges(filter));
  }

  /** Returns whether every candidate matches. */
  boolean isExact() {
    return candidates.equals(filter);
  }

  /** Returns the candidates that match. */
  List<Row> keep(List<Row> rows) {
    return isExact() ? rows : rows.stream().filter(row -> filter.matches(row.fields())).toList();
  }

  /** Returns the fields that the filter names. */
  Set<String> fields() {
    return comparisons(filter).map(Comparison::field).collect(Collectors.toSet());
  }

  /** Returns whether a record can match for lack of a field. */
  boolean hasNegation() {
    return comparisons(filter).anyMatch(Comparison::negated);
  }

  /** Returns the fields in which a value other than a number would hide a match from Pinecone. */
  Set<String> negatedRangeFields() {
    return comparisons(filter)
        .filter(Selection::isNegatedRange)
        .map(Comparison::field)
        .collect(Collectors.toSet());
  }

  private static Filter withoutNegatedRanges(Filter filter) {
    if (filter instanceof Filter.And and) {
      List<Filter> parts =
          and.operands().stream()
              .map(Selection::withoutNegatedRanges)
              .filter(part -> !part.equals(Filter.ALL))
              .toList();
      return parts.size() == 1 ? parts.get(0) : new Filter.And(parts);
    }
    if (filter instanceof Filter.Or or) {
      List<Filter> parts = or.operands().stream().map(Selection::withoutNegatedRanges).toList();
      return parts.contains(Filter.ALL) ? Filter.ALL : new Filter.Or(parts);
    }
    return isNegatedRange(Comparison.of(filter)) ? Filter.ALL : filter;
  }

  private static boolean isNegatedRange(Comparison comparison) {
    return comparison.negated() && comparison.operator() != Filter.Operator.EQ;
  }

  private static Stream<Comparison> comparisons(Filter filter) {
    if (filter instanceof Filter.And and) {
      return and.operands().stream().flatMap(Selection::comparisons);
    }
    return filter instanceof Filter.Or or
        ? or.operands().stream().flatMap(Selection::comparisons)
        : Stream.of(Comparison.of(filter));
  }
}
