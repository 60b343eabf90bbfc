package dev.cistern.vector.milvus.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Trees;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A declared field of a collection.
 *
 * @param type Milvus's name for its type, or for that of its elements if it is an array
 * @param required whether each row must give a value
 * @param size the longest string in bytes, or a vector's dimension
 */
record Column(
    String name,
    String type,
    boolean array,
    boolean nullable,
    boolean required,
    int size,
    int maxElements) {
  static final String STRING = "VarChar";
  static final String JSON = "JSON";

  /** The JSON field in which Milvus keeps the dynamic fields. */
  static final Column DYNAMIC = new Column("$meta", JSON, false, false, false, 0, 0);

  private static final Pattern JSON_CONTAINER = Pattern.compile("\\s*[\\[{]");

  static Column of(JsonObject field) {
    String type = Trees.string(field, "type");
    boolean array = type.equals("Array");
    boolean nullable = Trees.flag(field, "nullable");
    return new Column(
        Trees.string(field, "name"),
        array ? Trees.string(field, "elementType") : type,
        array,
        nullable,
        !nullable && !field.has("defaultValue") && !Trees.flag(field, "isFunctionOutput"),
        parameter(field, type.endsWith("Vector") ? "dim" : "max_length"),
        parameter(field, "max_capacity"));
  }

  boolean isInteger() {
    return switch (type) {
      case "Int8", "Int16", "Int32", "Int64" -> true;
      default -> false;
    };
  }

  boolean isDecimal() {
    return type.equals("Float") || type.equals("Double");
  }

  /** Returns the value closest to a number among those that this decimal field can hold. */
  double nearest(Object number) {
    double value = ((Number) number).doubleValue();
    return type.equals("Float")
        ? Math.max(-Float.MAX_VALUE, Math.min((float) value, Float.MAX_VALUE))
        : value;
  }

  /** Returns a value of this decimal field as it is read: a float comes in its shortest digits. */
  double asRead(double stored) {
    return type.equals("Float") ? Double.parseDouble(Float.toString((float) stored)) : stored;
  }

  boolean fits(String value) {
    return value.length() <= size / 3 || value.getBytes(UTF_8).length <= size;
  }

  /** Refuses a value that would not come back as it is. Milvus would convert many of them. */
  void check(@Nullable Object value) {
    if (value == null) {
      if (required) { // Milvus would store a missing string as an empty one
        throw BackendException.unsupported(
            "the collection requires a value for field \"" + name + "\"");
      }
    } else if (array
        ? !(value instanceof List<?> list
            && list.size() <= maxElements
            && list.stream().allMatch(this::holds))
        : !holds(value)) {
      String declared =
          (array ? "up to " + maxElements + " of " : "")
              + type
              + (type.equals(STRING) ? " of at most " + size + " bytes" : "");
      throw BackendException.unsupported(
          name, "is declared as " + declared + ", and cannot keep its value");
    }
  }

  /** Reads a value that is not null, in the shape of any release. */
  Object read(JsonIn in) throws IOException {
    Object value = in.nextField();
    if (type.equals(JSON)) {
      // Before 3.0.1 it comes as a string.
      return value instanceof String json && JSON_CONTAINER.matcher(json).lookingAt()
          ? JsonIn.of(json).nextField()
          : value;
    }
    if (!array) {
      return typed(value);
    }
    // Before 3.0.1 it comes wrapped, as {"Data": {"StringData": {"data": [...]}}}.
    while (value instanceof Map<?, ?> wrapper && !wrapper.isEmpty()) {
      value = wrapper.values().iterator().next();
    }
    return value instanceof List<?> list ? list.stream().map(this::typed).toList() : List.of();
  }

  private Object typed(Object value) {
    if (isInteger() && value instanceof String digits) {
      return Long.valueOf(digits);
    }
    return isDecimal() && value instanceof Number number ? (Object) number.doubleValue() : value;
  }

  private boolean holds(Object value) {
    return switch (type) {
      case STRING -> value instanceof String string && fits(string);
      case JSON -> value instanceof Map || value instanceof List;
      case "Bool" -> value instanceof Boolean;
      case "Int8" -> value instanceof Long number && number == number.byteValue();
      case "Int16" -> value instanceof Long number && number == number.shortValue();
      case "Int32" -> value instanceof Long number && number == number.intValue();
      case "Int64" -> value instanceof Long;
      case "Float", "Double" -> value instanceof Double number && asRead(number) == number;
      default -> false;
    };
  }

  private static int parameter(JsonObject field, String key) {
    return Trees.objects(field, "params").stream()
        .filter(pair -> Trees.string(pair, "key").equals(key))
        .mapToInt(pair -> pair.get("value").getAsInt())
        .findFirst()
        .orElse(Integer.MAX_VALUE);
  }
}
