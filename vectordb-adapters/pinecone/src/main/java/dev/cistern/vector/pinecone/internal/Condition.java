package dev.cistern.vector.pinecone.internal;

import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Row;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One of Pinecone's tests of a field.
 *
 * @param passes the same for the client, as a record may be read later than it was found. It gets
 *     null for a field that is absent.
 */
record Condition(
    String field, String operator, Object operand, Predicate<@Nullable Object> passes) {
  /** Returns the clause of an operator that no absent field passes. */
  static Clause<Condition> of(
      String field, String operator, Object operand, Predicate<Object> passes) {
    return Clause.of(new Condition(field, operator, operand, it -> it != null && passes.test(it)));
  }

  static Clause<Condition> exists(String field, boolean exists) {
    return Clause.of(new Condition(field, "$exists", exists, it -> (it != null) == exists));
  }

  /** Returns the members of a request that hold the filter. What an empty one does is unknown. */
  static Map<String, ?> members(Clause<Condition> where) {
    Map<String, ?> sent =
        where.fold(it -> Map.of(it.field, Map.of(it.operator, it.operand)), Condition::join);
    return sent.isEmpty() ? sent : Map.of("filter", sent);
  }

  static List<Row> keep(Clause<Condition> where, List<Row> rows) {
    return rows.stream()
        .filter(row -> where.holds(it -> it.passes.test(row.fields().get(it.field))))
        .toList();
  }

  /** Pinecone has no "not", so that is left to {@link #keep}. It is only ever within an "and". */
  private static Map<String, ?> join(Clause.Join join, List<Map<String, ?>> operands) {
    List<Map<String, ?>> parts = operands.stream().filter(it -> !it.isEmpty()).toList();
    if (join == Clause.Join.NOT || parts.isEmpty()) {
      return Map.of();
    }
    return parts.size() == 1
        ? parts.get(0)
        : Map.of(join == Clause.Join.AND ? "$and" : "$or", parts);
  }
}
