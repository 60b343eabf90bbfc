package dev.cistern.vector.weaviate.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Traits;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * A property of a class, which holds one metadata field. Its naming and its fencing of strings are
 * stored formats.
 *
 * @param dataType Weaviate's name for its type, such as {@code text[]}
 * @param exact whether this library made it, so that equal tokens mean equal strings
 */
record Property(String name, String dataType, boolean filterable, boolean exact) {
  static final int LONGEST_NAME = 231;

  private static final String ENCODED = Reserved.PREFIX + "k_";
  private static final Pattern ENCODED_NAME = Pattern.compile(ENCODED + "([0-9a-f]{2})+");
  // Weaviate would lower-case a first letter, and keeps these names and endings for itself.
  private static final Pattern PLAIN_NAME =
      Pattern.compile(
          "(?!id$|.*(_searchable|_rangeable|_temp|__meta_count|_propertyLength|_nullState)$)"
              + "[a-z]\\w{0,230}");
  private static final Pattern READABLE_TYPE =
      Pattern.compile("(text|int|number|boolean|date|uuid)(\\[])?");
  // The one spelling in which a date comes back.
  private static final Pattern DATE =
      Pattern.compile(
          "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d{0,8}[1-9])?(Z|[+-](?!00:00)\\d\\d:\\d\\d)");
  private static final String EXACT_MARK = "cistern: exact text";
  private static final char FENCE = '\u2060'; // the invisible word joiner

  static Property of(JsonObject json) {
    return new Property(
        Trees.string(json, "name"),
        json.getAsJsonArray("dataType").get(0).getAsString(),
        !Trees.string(json, "indexFilterable").equals("false"),
        Trees.string(json, "description").equals(EXACT_MARK)
            && Trees.string(json, "tokenization").equals("field"));
  }

  /**
   * Returns a new property for a value. Longs go into {@code number}, so that the field can hold
   * doubles too.
   *
   * @param filterable false for the text and the reserved fields
   */
  static Property forValue(String name, Object value, boolean filterable) {
    if (value instanceof Boolean || value instanceof Number) {
      return new Property(name, value instanceof Number ? "number" : "boolean", filterable, false);
    }
    return new Property(name, value instanceof List<?> ? "text[]" : "text", filterable, filterable);
  }

  static boolean isPlainName(String key) {
    return PLAIN_NAME.matcher(key).matches();
  }

  static String encodedName(String key) {
    return ENCODED + HexFormat.of().formatHex(key.getBytes(UTF_8));
  }

  /** Returns the name of the field that this holds. */
  String key() {
    return name.startsWith(ENCODED) && ENCODED_NAME.matcher(name).matches()
        ? new String(HexFormat.of().parseHex(name, ENCODED.length(), name.length()), UTF_8)
        : name;
  }

  Map<String, Object> definition() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("name", name);
    json.put("dataType", List.of(dataType));
    json.put("indexFilterable", filterable);
    if (exact) {
      json.put("tokenization", "field");
      json.put("description", EXACT_MARK);
    }
    if (elementType().equals("text")) { // only the text is worth a keyword index
      json.put("indexSearchable", !exact && !name.equals(Reserved.ID) && !isList());
    }
    return json;
  }

  /** Returns false for references, nested objects, blobs, places and phone numbers. */
  boolean isReadable() {
    return READABLE_TYPE.matcher(dataType).matches();
  }

  boolean isList() {
    return dataType.endsWith("[]");
  }

  String elementType() {
    return isList() ? dataType.substring(0, dataType.length() - 2) : dataType;
  }

  /** Returns whether a value would come back as it is. */
  boolean holds(Object value) {
    if (value instanceof List<?> list) {
      return isList() && holdsStrings() && list.stream().allMatch(this::holdsElement);
    }
    return !isList() && holdsElement(value);
  }

  boolean holdsStrings() {
    return List.of("text", "uuid", "date").contains(elementType());
  }

  boolean holdsElement(Object value) {
    return switch (elementType()) {
      case "text" -> value instanceof String;
      case "uuid" -> value instanceof String string && Traits.isCanonicalUuid(string);
      case "date" -> value instanceof String string && isDate(string);
      case "number" -> value instanceof Number;
      case "int" -> value instanceof Long;
      case "boolean" -> value instanceof Boolean;
      default -> false;
    };
  }

  /**
   * Returns a value as it is stored. Even {@code field} tokenisation trims white space, so a string
   * that has some at an end, or is empty, is fenced in.
   */
  Object toStored(Object value) {
    if (value instanceof Double number) {
      return number + 0.0; // the index sorts -0.0 apart from 0.0
    }
    if (exact && value instanceof List<?> list) {
      return list.stream().map(this::toStored).toList();
    }
    return exact && value instanceof String text && needsFence(text) ? FENCE + text + FENCE : value;
  }

  Object fromStored(Object value) {
    if (exact && value instanceof List<?> list) {
      return list.stream().map(this::fromStored).toList();
    }
    boolean fenced =
        exact
            && value instanceof String text
            && text.length() > 1
            && text.charAt(0) == FENCE
            && text.charAt(text.length() - 1) == FENCE;
    return fenced ? value.toString().substring(1, value.toString().length() - 1) : value;
  }

  private static boolean isDate(String text) {
    try {
      var unused = OffsetDateTime.parse(text);
      return DATE.matcher(text).matches();
    } catch (DateTimeParseException impossible) {
      return false;
    }
  }

  private static boolean needsFence(String text) {
    return text.isEmpty()
        || text.charAt(0) == FENCE
        || isSpace(text.charAt(0))
        || isSpace(text.charAt(text.length() - 1));
  }

  /** Unicode's White_Space, which the server trims. */
  private static boolean isSpace(char c) {
    return Character.isSpaceChar(c) || (c >= '\t' && c <= '\r') || c == 0x85;
  }
}
