package dev.cistern.vector.opensearch.internal;

import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.Selection;
import java.util.List;
import java.util.Map;

/** Filters in an index made here, which {@link Terms} answer exactly. */
final class OwnFilters implements OpenSearchFilters {
  @Override
  public Selection<Condition> equality(Comparison comparison) {
    String field = comparison.field().path();
    List<String> terms = comparison.values().stream().map(it -> Terms.of(field, it)).toList();
    return negatedIf(comparison, Selection.exactly(Condition.terms(OwnRecords.TERMS, terms, 1)));
  }

  @Override
  public Selection<Condition> range(Comparison comparison) {
    Object bound = comparison.value();
    return negatedIf(
        comparison,
        bound instanceof String text && Terms.isLong(text)
            ? atMost(presence(comparison.field()))
            : Selection.exactly(
                between(Terms.range(comparison.field().path(), comparison.operator(), bound))));
  }

  @Override
  public Clause<Condition> presence(Field field) {
    return between(Terms.all(field.path()));
  }

  private static Clause<Condition> between(Map<String, String> ends) {
    return Condition.of("range", OwnRecords.TERMS, ends, 1);
  }
}
