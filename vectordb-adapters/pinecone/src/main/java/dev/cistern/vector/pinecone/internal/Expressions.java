package dev.cistern.vector.pinecone.internal;

import com.google.gson.JsonPrimitive;
import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Translates a filter in normal form to Pinecone's expressions, as maps and lists. Pinecone does
 * not say whether {@code $ne} and {@code $nin} match a record that lacks the field, so each
 * negation spells that case out. A negated range misses values that are not numbers, which {@link
 * Selection} makes up for.
 */
final class Expressions {
  private static final int LONGEST_LIST = 10_000;

  private Expressions() {}

  /** Refuses a name that would be read as an operator. */
  static void checkName(String field) {
    if (field.startsWith("$")) {
      throw BackendException.unsupported(
          "field " + new JsonPrimitive(field) + " starts with $, which marks Pinecone's operators");
    }
  }

  static Map<String, ?> of(Filter filter) {
    if (filter instanceof Filter.And and) {
      return join("$and", and.operands().stream().map(Expressions::of).toList());
    }
    if (filter instanceof Filter.Or or) {
      return join("$or", or.operands().stream().map(Expressions::of).toList());
    }
    return filter instanceof Filter.Not not ? leaf(not.operand(), true) : leaf(filter, false);
  }

  static Map<String, ?> exists(String field, boolean exists) {
    return test(field, "$exists", exists);
  }

  private static Map<String, ?> leaf(Filter filter, boolean negated) {
    if (filter instanceof Filter.Compare compare) {
      String field = compare.field();
      Map<String, ?> test = test(field, operator(compare.operator(), negated), compare.value());
      return negated ? orAbsent(field, test) : test;
    }
    Filter.In in = (Filter.In) filter;
    List<Map<String, ?>> parts = new ArrayList<>();
    for (int from = 0; from < in.values().size(); from += LONGEST_LIST) {
      List<?> part = in.values().subList(from, Math.min(from + LONGEST_LIST, in.values().size()));
      parts.add(test(in.field(), negated ? "$nin" : "$in", part));
    }
    return negated ? orAbsent(in.field(), join("$and", parts)) : join("$or", parts);
  }

  private static String operator(Filter.Operator operator, boolean negated) {
    return switch (operator) {
      case EQ -> negated ? "$ne" : "$eq";
      case GT -> negated ? "$lte" : "$gt";
      case GTE -> negated ? "$lt" : "$gte";
      case LT -> negated ? "$gte" : "$lt";
      case LTE -> negated ? "$gt" : "$lte";
    };
  }

  private static Map<String, ?> orAbsent(String field, Map<String, ?> test) {
    return join("$or", List.of(test, exists(field, false)));
  }

  private static Map<String, ?> test(String field, String operator, Object value) {
    return Map.of(field, Map.of(operator, value));
  }

  private static Map<String, ?> join(String operator, List<? extends Map<String, ?>> parts) {
    if (parts.isEmpty()) {
      throw new IllegalArgumentException("What Pinecone does with an empty filter is unknown");
    }
    return parts.size() == 1 ? parts.get(0) : Map.of(operator, parts);
  }
}
