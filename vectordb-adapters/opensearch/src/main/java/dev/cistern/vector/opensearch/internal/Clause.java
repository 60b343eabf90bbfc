package dev.cistern.vector.opensearch.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A query that selects documents.
 *
 * @param size at most how many of Lucene's clauses the server makes of it
 */
record Clause(Map<String, ?> json, int size) {
  static final Clause EVERYTHING = new Clause(Map.of("match_all", Map.of()), 0);
  static final Clause NOTHING = new Clause(Map.of("match_none", Map.of()), 0);

  /** Returns a query such as {@code {"range": {"year": {"gt": 1}}}}. */
  static Clause of(String kind, String key, Object value, int size) {
    return new Clause(Map.of(kind, Map.of(key, value)), size);
  }

  static Clause ids(List<String> ids) {
    return of("ids", "values", ids, 1);
  }

  static Clause exists(String field) {
    return of("exists", "field", field, 1);
  }

  static Clause and(List<Clause> clauses) {
    return bool("filter", clauses, 0);
  }

  static Clause or(List<Clause> clauses) {
    return clauses.size() == 1 ? clauses.get(0) : bool("should", clauses, 0);
  }

  Clause not() {
    return bool("must_not", List.of(this), 1);
  }

  private static Clause bool(String occurrence, List<Clause> clauses, int size) {
    List<Map<String, ?>> parts = new ArrayList<>(clauses.size());
    for (Clause clause : clauses) {
      parts.add(clause.json);
      size += clause.size;
    }
    return of("bool", occurrence, parts, size);
  }
}
