package dev.cistern.vector.weaviate.internal;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Weaviate filter, which reads send as protobuf and deletes as JSON. */
// With no default methods, initialising a subtype does not initialise Where, so cannot deadlock.
@SuppressWarnings("ClassInitializationDeadlock")
sealed interface Where {
  /** Matches everything. It is never sent. */
  Where ALL = new Group(Operator.AND, List.of());

  /** Matches nothing. It is never sent. */
  Where NONE = new Group(Operator.OR, List.of());

  /** Matches every object that exists. Ids are indexed as text, and "0" comes before them all. */
  Where EXISTING = idAfter("0");

  /** Writes the fields of a {@code Filters} message. */
  void write(ProtoOut out);

  Map<String, Object> json();

  static Where all(Stream<Where> parts) {
    return join(Operator.AND, parts, ALL, NONE);
  }

  static Where any(Stream<Where> parts) {
    return join(Operator.OR, parts, NONE, ALL);
  }

  static Where not(Where where) {
    if (where.equals(ALL) || where.equals(NONE)) {
      return where.equals(ALL) ? NONE : ALL;
    }
    return new Group(Operator.NOT, List.of(where));
  }

  static Where idIn(List<String> ids) {
    return new Test("_id", "text", Operator.CONTAINS_ANY, ids);
  }

  static Where idAfter(String id) {
    return new Test("_id", "text", Operator.GREATER, id);
  }

  private static Where join(Operator operator, Stream<Where> all, Where neutral, Where decisive) {
    List<Where> parts = all.filter(part -> !part.equals(neutral)).toList();
    if (parts.contains(decisive)) {
      return decisive;
    }
    if (parts.size() > 1) {
      return new Group(operator, parts);
    }
    return parts.isEmpty() ? neutral : parts.get(0);
  }

  /** The operators in use, with their numbers in protobuf and their names in JSON. */
  enum Operator {
    EQUAL(1, "Equal"),
    GREATER(3, "GreaterThan"),
    GREATER_OR_EQUAL(4, "GreaterThanEqual"),
    LESS(5, "LessThan"),
    LESS_OR_EQUAL(6, "LessThanEqual"),
    AND(7, "And"),
    OR(8, "Or"),
    CONTAINS_ANY(12, "ContainsAny"),
    NOT(15, "Not");

    private static final int FIELD = 1;

    private final int number;
    private final String json;

    Operator(int number, String json) {
      this.json = json;
      this.number = number;
    }

    void write(ProtoOut out) {
      out.integer(FIELD, number);
    }
  }

  /**
   * A test of one property against a value, or against a list of values of one class.
   *
   * @param type the type of the property, or of its elements
   */
  record Test(String property, String type, Operator operator, Object value) implements Where {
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

    @Override
    public void write(ProtoOut out) {
      operator.write(out);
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

    @Override
    public Map<String, Object> json() {
      String key =
          switch (type) {
            case "int" -> "valueInt";
            case "number" -> "valueNumber";
            case "boolean" -> "valueBoolean";
            case "date" -> "valueDate";
            default -> "valueText";
          };
      return Map.of(
          "path",
          List.of(property),
          "operator",
          operator.json,
          value instanceof List<?> ? key + "Array" : key,
          value);
    }

    private static int byType(Object value, int ifString, int ifLong, int ifDouble) {
      return value instanceof String ? ifString : value instanceof Long ? ifLong : ifDouble;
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
  }

  /** And, or or not. It is equal only to itself, which tells {@link #ALL} and {@link #NONE}. */
  final class Group implements Where {
    private static final int OPERANDS = 3;

    private final Operator operator;
    private final List<Where> operands;

    private Group(Operator operator, List<Where> operands) {
      this.operator = operator;
      this.operands = operands;
    }

    @Override
    public void write(ProtoOut out) {
      operator.write(out);
      out.each(operands, (each, operand) -> each.message(OPERANDS, operand::write));
    }

    @Override
    public Map<String, Object> json() {
      return Map.of(
          "operator", operator.json, "operands", operands.stream().map(Where::json).toList());
    }
  }
}
