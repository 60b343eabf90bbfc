package dev.cistern.vector.pinecone.internal;

import dev.cistern.vector.spi.Row;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A filter on stored metadata.
 *
 * @param sent what Pinecone is asked for, or an empty map for all records
 * @param test the same for the client, as a record may be read later than it was found. It can also
 *     say what Pinecone, which has no {@code not}, cannot.
 */
record Clause(Map<String, ?> sent, Predicate<Map<String, Object>> test) {
  static final Clause ALL = new Clause(Map.of(), fields -> true);
  static final Clause NONE = new Clause(Map.of("$or", List.of()), fields -> false);

  static Clause and(List<Clause> parts) {
    return new Clause(
        join("$and", parts.stream().filter(it -> !it.sent.isEmpty()).toList()),
        fields -> parts.stream().allMatch(it -> it.test.test(fields)));
  }

  static Clause or(List<Clause> parts) {
    return new Clause(
        join("$or", parts), fields -> parts.stream().anyMatch(it -> it.test.test(fields)));
  }

  /** Returns the clause of one operator, whose test gets the field's value if it has one. */
  static Clause of(String field, String operator, Object operand, Predicate<Object> passes) {
    return new Clause(
        Map.of(field, Map.of(operator, operand)),
        fields -> fields.containsKey(field) && passes.test(fields.get(field)));
  }

  static Clause exists(String field, boolean exists) {
    return new Clause(
        Map.of(field, Map.of("$exists", exists)), fields -> fields.containsKey(field) == exists);
  }

  /** Returns the members of a request that hold the filter. What an empty one does is unknown. */
  Map<String, ?> members() {
    return sent.isEmpty() ? sent : Map.of("filter", sent);
  }

  List<Row> keep(List<Row> rows) {
    return equals(ALL) ? rows : rows.stream().filter(row -> test.test(row.fields())).toList();
  }

  private static Map<String, ?> join(String operator, List<Clause> parts) {
    return parts.size() == 1
        ? parts.get(0).sent
        : Map.of(operator, parts.stream().map(Clause::sent).toList());
  }
}
