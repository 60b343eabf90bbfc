package dev.cistern.vector.qdrant.internal;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonToken;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Reserved;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Writes and reads a point's fields. The server may change the last digit of a {@linkplain Decimals
 * long decimal}, so its exact value is kept in a string beside it. This is a stored format.
 */
final class Payloads {
  /**
   * Users get each element of a list as a string, but filters see another client's numbers and
   * booleans as what they are. A row keeps those under this reserved prefix, which is never stored.
   */
  private static final String ELEMENTS = Reserved.PREFIX + "elements_";

  private Payloads() {}

  static void write(Map<String, Object> fields, JsonOut out) throws IOException {
    out.beginObject();
    for (Map.Entry<String, Object> field : fields.entrySet()) {
      out.name(field.getKey());
      if (field.getValue() instanceof Double number && !Decimals.isShort(number)) {
        writeStandIn(number, out);
        out.field(Decimals.EXACT + field.getKey(), number.toString());
      } else {
        out.value(field.getValue());
      }
    }
    out.endObject();
  }

  static Map<String, Object> read(JsonIn in) throws IOException {
    Map<String, Object> fields = new LinkedHashMap<>();
    if (in.skipNull()) {
      return fields;
    }
    in.beginObject();
    while (in.hasNext()) {
      String name = in.nextName();
      if (in.peek() == JsonToken.BEGIN_ARRAY) {
        readList(name, in, fields);
      } else {
        Object value = in.nextField();
        if (value != null) {
          fields.put(name, value);
        }
      }
    }
    in.endObject();
    fields.entrySet().removeIf(field -> isOutdatedCopy(field, fields));
    Decimals.restore(fields);
    return fields;
  }

  /** Returns the values of a field that a condition is tried on: its own, or its elements. */
  static List<?> valuesOf(String name, Map<String, Object> fields) {
    if (fields.get(ELEMENTS + name) instanceof JsonArray elements) {
      return elements.asList().stream()
          .filter(JsonElement::isJsonPrimitive)
          .map(element -> scalar(element.getAsJsonPrimitive()))
          .toList();
    }
    Object value = fields.get(name);
    return value instanceof List<?> list ? list : Stream.ofNullable(value).toList();
  }

  /** Returns whether this value of a field came from its exact copy. */
  static boolean isExact(String name, double value, Map<String, Object> fields) {
    return fields.get(Decimals.EXACT + name) instanceof String copy
        && Double.parseDouble(copy) == value;
  }

  /** Returns whether a long has this value. The server reads an integer's digits exactly. */
  static boolean isLong(double value) {
    return value == Math.rint(value) && value >= -0x1p63 && value < 0x1p63;
  }

  private static void readList(String name, JsonIn in, Map<String, Object> fields) {
    JsonArray elements = in.tree().getAsJsonArray();
    List<String> texts = new ArrayList<>(elements.size());
    boolean onlyStrings = true;
    for (JsonElement element : elements) {
      boolean isString = element instanceof JsonPrimitive primitive && primitive.isString();
      texts.add(isString ? element.getAsString() : element.toString());
      onlyStrings &= isString;
    }
    fields.put(name, texts);
    if (!onlyStrings) {
      fields.put(ELEMENTS + name, elements);
    }
  }

  private static Object scalar(JsonPrimitive element) {
    if (!element.isNumber()) {
      return element.isBoolean() ? element.getAsBoolean() : element.getAsString();
    }
    BigDecimal number = element.getAsBigDecimal();
    if (number.scale() == 0 && number.toBigInteger().bitLength() < Long.SIZE) {
      return number.longValue();
    }
    return number.doubleValue();
  }

  /**
   * Another client that sets a field leaves its exact copy behind. A stand-in is an integer only if
   * it is the value itself.
   */
  private static boolean isOutdatedCopy(
      Map.Entry<String, Object> copy, Map<String, Object> fields) {
    if (!copy.getKey().startsWith(Decimals.EXACT) || !(copy.getValue() instanceof String text)) {
      return false;
    }
    Object stored = fields.get(copy.getKey().substring(Decimals.EXACT.length()));
    if (stored instanceof Long whole) {
      double exact = Double.parseDouble(text);
      return !isLong(exact) || (long) exact != whole;
    }
    return false;
  }

  /** A whole number must stay what it is, for an integer index to find it. */
  private static void writeStandIn(double value, JsonOut out) throws IOException {
    if (isLong(value)) {
      out.value((long) value);
    } else {
      out.value(Decimals.standIn(value));
    }
  }
}
