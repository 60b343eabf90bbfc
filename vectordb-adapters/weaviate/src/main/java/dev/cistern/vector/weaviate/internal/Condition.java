package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.spi.Clause;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A test of one property against a value, or against a list of values of one class. Reads send a
 * clause of these as protobuf, and deletes as JSON.
 *
 * @param type the type of the property, or of its elements
 * @param byWords whether the server compares tokens, and refuses a value that has none
 */
record Condition(String property, String type, Operator operator, Object value, boolean byWords) {
  /** Matches every object that exists. Ids are indexed as text, and "0" comes before them all. */
  static final Clause<Condition> EXISTING = id(Operator.GT, "0");

  // Filters, its FilterTarget and its arrays
  private static final int OPERATOR = 1;
  private static final int OPERANDS = 3;
  private static final int TEXT = 4;
  private static final int INT = 5;
  private static final int BOOLEAN = 6;
  private static final int NUMBER = 7;
  private static final int TEXT_ARRAY = 9;
  private static final int INT_ARRAY = 10;
  private static final int NUMBER_ARRAY = 12;
  private static final int TARGET = 20;
  private static final int TARGET_PROPERTY = 1;
  private static final int ARRAY_VALUES = 1;

  /**
   * The operators in use, with their numbers in protobuf and their names in JSON. All but one are
   * named as in a filter or a clause.
   */
  enum Operator {
    EQ(1, "Equal"),
    GT(3, "GreaterThan"),
    GTE(4, "GreaterThanEqual"),
    LT(5, "LessThan"),
    LTE(6, "LessThanEqual"),
    AND(7, "And"),
    OR(8, "Or"),
    CONTAINS_ANY(12, "ContainsAny"),
    NOT(15, "Not");

    private final int number;
    private final String json;

    Operator(int number, String json) {
      this.json = json;
      this.number = number;
    }
  }

  static Clause<Condition> of(Property property, Operator operator, Object value, boolean byWords) {
    return Clause.of(new Condition(property.name(), property.type(), operator, value, byWords));
  }

  static Clause<Condition> id(Operator operator, Object value) {
    return Clause.of(new Condition("_id", "text", operator, value, false));
  }

  static Clause<Condition> idIn(List<String> ids) {
    return id(Operator.CONTAINS_ANY, ids);
  }

  /**
   * Returns the clause for a count or a delete. After a restart the server takes a complement
   * within all objects that there ever were, and a deleted one looks like one without properties.
   */
  static Clause<Condition> amongExisting(Clause<Condition> where) {
    return where.holds(condition -> false) ? where.and(EXISTING) : where;
  }

  /** Returns a clause with each test of words taken as met. No negation holds one. */
  static Clause<Condition> withoutWords(Clause<Condition> where) {
    return where.fold(
        it -> it.byWords ? Clause.everything() : Clause.of(it),
        (join, parts) ->
            join == Clause.Join.NOT
                ? parts.get(0).not()
                : Clause.join(join == Clause.Join.AND, parts));
  }

  /** Returns what writes the fields of a {@code Filters} message. */
  static Consumer<ProtoOut> proto(Clause<Condition> where) {
    return where.fold(
        it -> it::write,
        (join, parts) ->
            out ->
                out.integer(OPERATOR, Operator.valueOf(join.name()).number)
                    .each(parts, (each, part) -> each.message(OPERANDS, part)));
  }

  static Map<String, Object> json(Clause<Condition> where) {
    return where.fold(
        Condition::toJson,
        (join, parts) -> Map.of("operator", Operator.valueOf(join.name()).json, "operands", parts));
  }

  private Map<String, Object> toJson() {
    String key =
        switch (type) {
          case "int" -> "valueInt";
          case "number" -> "valueNumber";
          case "boolean" -> "valueBoolean";
          case "date" -> "valueDate";
          default -> "valueText";
        };
    String member = value instanceof List<?> ? key + "Array" : key;
    return Map.of("path", List.of(property), "operator", operator.json, member, value);
  }

  private void write(ProtoOut out) {
    out.integer(OPERATOR, operator.number);
    out.message(TARGET, target -> target.string(TARGET_PROPERTY, property));
    if (value instanceof List<?> values) {
      out.message(
          byType(values.get(0), TEXT_ARRAY, INT_ARRAY, NUMBER_ARRAY),
          array -> array.each(values, (each, element) -> write(each, ARRAY_VALUES, element)));
    } else if (value instanceof Boolean flag) {
      out.bool(BOOLEAN, flag);
    } else {
      write(out, byType(value, TEXT, INT, NUMBER), value);
    }
  }

  private static void write(ProtoOut out, int field, Object value) {
    if (value instanceof String text) {
      out.string(field, text);
    } else if (value instanceof Long number) {
      out.integer(field, number);
    } else {
      out.real(field, (Double) value);
    }
  }

  private static int byType(Object value, int ifString, int ifLong, int ifDouble) {
    return value instanceof String ? ifString : value instanceof Long ? ifLong : ifDouble;
  }
}
