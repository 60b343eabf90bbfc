package dev.cistern.vector.opensearch.internal;

import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Lists;
import java.util.List;
import java.util.Map;

/**
 * A query that selects documents.
 *
 * @param size at most how many of Lucene's clauses the server makes of it
 */
record Condition(Map<String, ?> json, int size) {
  /** The default of {@code index.max_terms_count}. */
  private static final int MOST_TERMS = 65_536;

  /** Returns a query such as {@code {"range": {"year": {"gt": 1}}}}. */
  static Clause<Condition> of(String kind, String key, Object value, int size) {
    return Clause.of(new Condition(Map.of(kind, Map.of(key, value)), size));
  }

  static Clause<Condition> ids(List<String> ids) {
    return of("ids", "values", ids, 1);
  }

  static Clause<Condition> exists(String field) {
    return of("exists", "field", field, 1);
  }

  /** Returns the clause for any of a keyword field's values, with the size of one such query. */
  static Clause<Condition> terms(String field, List<?> values, int size) {
    return Clause.any(
        Lists.split(values, MOST_TERMS).stream()
            .map(some -> of("terms", field, some, size))
            .toList());
  }

  /** Returns a whole clause as one query. */
  static Condition query(Clause<Condition> clause) {
    return clause.isEverything()
        ? new Condition(Map.of("match_all", Map.of()), 0)
        : clause.fold(it -> it, Condition::bool);
  }

  private static Condition bool(Clause.Join join, List<Condition> parts) {
    String occurrence =
        switch (join) {
          case AND -> "filter";
          case OR -> "should";
          case NOT -> "must_not";
        };
    return new Condition(
        Map.of("bool", Map.of(occurrence, parts.stream().map(Condition::json).toList())),
        parts.stream().mapToInt(Condition::size).sum() + (join == Clause.Join.NOT ? 1 : 0));
  }
}
