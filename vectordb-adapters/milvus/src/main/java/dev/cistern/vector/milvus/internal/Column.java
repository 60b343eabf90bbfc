package dev.cistern.vector.milvus.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.JsonIn;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A declared field of a collection.
 *
 * @param type Milvus's name for it, with {@code Array<VarChar>} for a list of strings
 * @param required whether each row must give a value
 * @param size the longest string in bytes, or a vector's dimension
 */
record Column(
    String name, String type, boolean nullable, boolean required, int size, int maxElements) {
  static final String STRING = "VarChar";
  static final String STRINGS = "Array<VarChar>";
  static final String JSON = "JSON";

  static Column of(JsonObject field) {
    String type = Layout.string(field, "type");
    boolean nullable = Layout.flag(field, "nullable");
    return new Column(
        Layout.string(field, "name"),
        type.equals("Array") ? "Array<" + Layout.string(field, "elementType") + ">" : type,
        nullable,
        !nullable && !field.has("defaultValue") && !Layout.flag(field, "isFunctionOutput"),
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
  void check(Object value) {
    if (!holds(value)) {
      String limit = type.contains(STRING) ? " of at most " + size + " bytes" : "";
      throw BackendException.unsupported(
          "field \"" + name + "\" is declared as " + type + limit + ", and cannot keep its value");
    }
  }

  /** Returns a checked value as the request needs it. */
  Object toWire(Object value) {
    return type.equals(JSON) ? JsonParser.parseString((String) value) : value;
  }

  /** Reads a value that is not null. */
  @Nullable Object read(JsonIn in) throws IOException {
    if (isInteger()) {
      return in.nextLong(); // a number or a string, by release
    }
    if (isDecimal()) {
      return in.nextDouble();
    }
    if (!type.startsWith("Array<")) {
      return in.nextField();
    }
    // Before 3.0.1 an array comes wrapped, as {"Data": {"StringData": {"data": [...]}}}.
    JsonElement array = in.tree();
    while (array instanceof JsonObject wrapper) {
      if (wrapper.isEmpty()) {
        return List.of();
      }
      array = wrapper.asMap().values().iterator().next();
    }
    return array.isJsonNull()
        ? List.of()
        : array.getAsJsonArray().asList().stream().map(JsonElement::getAsString).toList();
  }

  private boolean holds(Object value) {
    return switch (type) {
      case STRING -> value instanceof String string && fits(string);
      case STRINGS ->
          value instanceof List<?> list
              && list.size() <= maxElements
              && list.stream().allMatch(element -> fits((String) element));
      case JSON -> value instanceof String string && isJsonContainer(string);
      case "Bool" -> value instanceof Boolean;
      case "Int8" -> value instanceof Long number && number == number.byteValue();
      case "Int16" -> value instanceof Long number && number == number.shortValue();
      case "Int32" -> value instanceof Long number && number == number.intValue();
      case "Int64" -> value instanceof Long;
      case "Float", "Double" -> value instanceof Double number && asRead(number) == number;
      default -> false;
    };
  }

  private static boolean isJsonContainer(String text) {
    try {
      JsonElement parsed = JsonParser.parseString(text);
      return parsed.isJsonObject() || parsed.isJsonArray();
    } catch (JsonParseException notJson) {
      return false;
    }
  }

  private static int parameter(JsonObject field, String key) {
    return Layout.objects(field.get("params")).stream()
        .filter(pair -> Layout.string(pair, "key").equals(key))
        .mapToInt(pair -> pair.get("value").getAsInt())
        .findFirst()
        .orElse(Integer.MAX_VALUE);
  }
}
