package dev.cistern.vector.weaviate.internal;

import java.util.List;
import java.util.Map;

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

  /** Returns the clause with each test of words taken as met. No negation holds one. */
  Where withoutWords();

  /** Returns whether an object without properties meets it. */
  boolean holdsForEmpty();

  /**
   * Returns the clause for a count or a delete. After a restart the server takes a complement
   * within all objects that there ever were, and a deleted one looks like one without properties.
   */
  static Where amongExisting(Where where) {
    return !where.equals(ALL) && where.holdsForEmpty() ? all(List.of(where, EXISTING)) : where;
  }

  static Where all(List<Where> parts) {
    return join(Operator.AND, parts, ALL, NONE);
  }

  static Where any(List<Where> parts) {
    return join(Operator.OR, parts, NONE, ALL);
  }

  static Where not(Where where) {
    return new Group(Operator.NOT, List.of(where));
  }

  static Where idIn(List<String> ids) {
    return new Test("_id", "text", Operator.CONTAINS_ANY, ids, false);
  }

  static Where idAfter(String id) {
    return new Test("_id", "text", Operator.GT, id, false);
  }

  private static Where join(Operator operator, List<Where> all, Where neutral, Where decisive) {
    List<Where> parts = all.stream().filter(part -> !part.equals(neutral)).toList();
    if (parts.contains(decisive)) {
      return decisive;
    }
    if (parts.size() > 1) {
      return new Group(operator, parts);
    }
    return parts.isEmpty() ? neutral : parts.get(0);
  }

  /**
   * The operators in use, with their numbers in protobuf and their names in JSON. The first five
   * are named as in a filter.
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
   * @param byWords whether the server compares tokens, and refuses a value that has none
   */
  record Test(String property, String type, Operator operator, Object value, boolean byWords)
      implements Where {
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

    @Override
    public Where withoutWords() {
      return byWords ? ALL : this;
    }

    @Override
    public boolean holdsForEmpty() {
      return false;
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

  /** And, or or not. */
  record Group(Operator operator, List<Where> operands) implements Where {
    private static final int OPERANDS = 3;

    @Override
    public Where withoutWords() {
      List<Where> looser = operands.stream().map(Where::withoutWords).toList();
      return operator == Operator.NOT ? this : operator == Operator.AND ? all(looser) : any(looser);
    }

    @Override
    public boolean holdsForEmpty() {
      return operator == Operator.AND
          ? operands.stream().allMatch(Where::holdsForEmpty)
          : operands.stream().anyMatch(Where::holdsForEmpty) == (operator == Operator.OR);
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
