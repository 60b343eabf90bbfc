package dev.cistern.vector.chroma.internal;

import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Lists;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Builds and writes Chroma's {@code where} clauses, each of which is a map with one entry. */
final class Clauses {
  static final Map<String, ?> EVERYTHING = Map.of("$and", List.of());
  static final Map<String, ?> NOTHING = Map.of("$or", List.of());

  // The server makes one SQLite statement of a clause. That may have 32,766 variables, of which
  // ids need some, and a depth of 1,000, to which each operand of $and or $or adds one.
  static final int MAX_VARIABLES = 24_000;
  private static final int VARIABLES_PER_TEST = 4;
  private static final int MAX_OPERANDS = 16;
  private static final String LIST_IN = "$listIn";

  private Clauses() {}

  static Map<String, ?> test(String field, String operator, Object operand) {
    return Map.of(field, Map.of(operator, operand));
  }

  /** Returns the clause of the records that have a number, and not a list, in a field. */
  static Map<String, ?> numberIn(String field) {
    return any(List.of(test(field, "$gte", 0L), test(field, "$lt", 0L)));
  }

  /**
   * Stands for the records with a list in a field. Chroma has no such test: see {@link #resolve}.
   */
  static Map<String, ?> listIn(String field) {
    return Map.of(LIST_IN, field);
  }

  /** Replaces each {@link #listIn} by the clause that is given for its field. */
  static Map<String, ?> resolve(Map<String, ?> clause, Function<String, Map<String, ?>> listsIn) {
    if (clause.get(LIST_IN) instanceof String field) {
      return listsIn.apply(field);
    }
    List<Map<String, ?>> parts = new ArrayList<>();
    operands(clause).forEach(operand -> parts.add(resolve(operand, listsIn)));
    return parts.isEmpty() ? clause : join(clause.containsKey("$and"), parts);
  }

  static Map<String, ?> any(List<Map<String, ?>> parts) {
    return join(false, parts);
  }

  static Map<String, ?> join(boolean conjunction, List<Map<String, ?>> operands) {
    Map<String, ?> decisive = conjunction ? NOTHING : EVERYTHING;
    if (operands.contains(decisive)) {
      return decisive;
    }
    Map<String, ?> neutral = conjunction ? EVERYTHING : NOTHING;
    List<Map<String, ?>> parts =
        operands.contains(neutral)
            ? operands.stream().filter(part -> !part.equals(neutral)).toList()
            : operands;
    if (parts.size() <= MAX_OPERANDS) {
      return parts.size() == 1 ? parts.get(0) : Map.of(conjunction ? "$and" : "$or", parts);
    }
    List<Map<String, ?>> groups = new ArrayList<>();
    Lists.split(parts, MAX_OPERANDS).forEach(group -> groups.add(join(conjunction, group)));
    return join(conjunction, groups);
  }

  /** Returns at most how many variables the server's statement has for a clause. */
  static int variables(Map<String, ?> clause) {
    int sum = 0;
    for (Map<String, ?> operand : operands(clause)) {
      sum += variables(operand);
    }
    if (sum == 0 && clause.values().iterator().next() instanceof Map<?, ?> test) {
      Object values = test.containsKey("$in") ? test.get("$in") : test.get("$nin");
      return VARIABLES_PER_TEST + (values instanceof List<?> list ? 2 * list.size() : 0);
    }
    return sum;
  }

  /** Writes the member, unless it matches everything: any clause makes a search much slower. */
  static void write(Map<String, ?> where, JsonOut out) throws IOException {
    if (!where.equals(EVERYTHING)) {
      out.field("where", where);
    }
  }

  @SuppressWarnings("unchecked") // only joins hold a list
  private static List<Map<String, ?>> operands(Map<String, ?> clause) {
    Object operands = clause.containsKey("$and") ? clause.get("$and") : clause.get("$or");
    return operands == null ? List.of() : (List<Map<String, ?>>) operands;
  }
}
