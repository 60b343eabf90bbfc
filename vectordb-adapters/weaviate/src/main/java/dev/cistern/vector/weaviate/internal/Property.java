package dev.cistern.vector.weaviate.internal;

import static java.time.format.DateTimeFormatter.ISO_OFFSET_DATE_TIME;

import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Traits;
import dev.cistern.vector.spi.Trees;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A property of a class or of a nested object, which holds one metadata field. Its marks and its
 * fencing of strings are stored formats.
 *
 * @param type Weaviate's name for the type of its values, or of their elements
 * @param marked whether this library made it, for strings or for instants
 * @param exact whether the class is this library's too, so that this library writes each value in a
 *     form that the index tells from all others
 * @param nested the properties inside it, if it holds objects
 */
record Property(
    String name,
    String type,
    boolean isList,
    boolean filterable,
    boolean marked,
    boolean exact,
    PropertySet nested) {
  private static final Set<String> SHOWN_TYPES =
      Set.of("text", "int", "number", "boolean", "date", "uuid", "object");
  // The spellings that the server takes.
  private static final Pattern ANY_UUID =
      Pattern.compile(
          "\\p{XDigit}{32}|(urn:uuid:)?U|\\{U}"
              .replace("U", "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"));
  private static final Pattern RFC_3339 =
      Pattern.compile("\\d{4}[\\d-]{6}T[\\d:]{8}(\\.\\d+)?(Z|[+-]\\d\\d:\\d\\d)");
  private static final String TEXT_MARK = "cistern: exact text";
  private static final String DATE_MARK = "cistern: exact date";
  private static final char FENCE = '\u2060'; // the invisible word joiner
  // The index keeps a date as its nanoseconds since 1970, in a long that silently overflows.
  private static final Instant FIRST_INDEXED = Instant.EPOCH.plusNanos(Long.MIN_VALUE);
  private static final Instant LAST_INDEXED = Instant.EPOCH.plusNanos(Long.MAX_VALUE);

  static Property of(JsonObject json, boolean inOwnClass) {
    String dataType = json.getAsJsonArray("dataType").get(0).getAsString();
    String description = Trees.string(json, "description");
    boolean marked =
        description.equals(DATE_MARK)
            || (description.equals(TEXT_MARK)
                && Trees.string(json, "tokenization").equals("field"));
    return new Property(
        Trees.string(json, "name"),
        dataType.replace("[]", ""),
        dataType.endsWith("[]"),
        !Trees.string(json, "indexFilterable").equals("false"),
        marked,
        marked && inOwnClass,
        PropertySet.of(Trees.objects(json, "nestedProperties"), inOwnClass));
  }

  /**
   * Returns a new property for a value. Longs go into {@code number}, so that the field can hold
   * doubles too.
   *
   * @param filterable false for the text and the reserved fields
   * @param own whether it is at the top of a class that this library made
   */
  static Property forValue(String name, Object value, boolean filterable, boolean own) {
    Object element = value instanceof List<?> list && !list.isEmpty() ? list.get(0) : value;
    String type = element instanceof Map ? "object" : "text";
    if (element instanceof Number || element instanceof Boolean || element instanceof Instant) {
      type = element instanceof Number ? "number" : element instanceof Boolean ? "boolean" : "date";
    }
    boolean marked = own && filterable && (type.equals("text") || type.equals("date"));
    return new Property(
        name, type, value instanceof List, filterable, marked, marked, PropertySet.EMPTY);
  }

  static boolean isIndexed(Instant instant) {
    return !instant.isBefore(FIRST_INDEXED) && !instant.isAfter(LAST_INDEXED);
  }

  /** Even {@code field} tokenisation trims white space, so such strings are fenced in. */
  static boolean needsFence(String text) {
    return text.isEmpty()
        || text.charAt(0) == FENCE
        || isSpace(text.charAt(0))
        || isSpace(text.charAt(text.length() - 1));
  }

  Property with(PropertySet inner) {
    return new Property(name, type, isList, filterable, marked, exact, inner);
  }

  boolean is(String other) {
    return type.equals(other);
  }

  String dataType() {
    return isList ? type + "[]" : type;
  }

  /** Returns false for references, blobs, places and phone numbers. */
  boolean isShown() {
    return SHOWN_TYPES.contains(type);
  }

  Map<String, Object> definition() {
    Map<String, Object> json = new LinkedHashMap<>();
    json.put("name", name);
    json.put("dataType", List.of(dataType()));
    json.put("indexFilterable", filterable);
    if (marked) {
      json.put("description", is("text") ? TEXT_MARK : DATE_MARK);
    }
    if (is("text")) {
      json.put("tokenization", marked ? "field" : "word");
      json.put(
          "indexSearchable", !marked && !name.equals(Reserved.ID) && !name.equals(Reserved.LONGS));
    } else if (is("object")) {
      json.put("nestedProperties", nested.sorted().stream().map(Property::definition).toList());
    }
    return json;
  }

  /**
   * Returns whether a value, or an element of a list, is of this type.
   *
   * @param copy whether it may come back in another spelling, since users see the original
   */
  boolean takes(Object value, boolean copy) {
    return switch (type) {
      case "text" -> value instanceof String;
      case "uuid" ->
          value instanceof String text
              && (copy ? ANY_UUID.matcher(text).matches() : Traits.isCanonicalUuid(text));
      case "date" -> copy ? value instanceof String text && isDate(text) : value instanceof Instant;
      case "number" -> value instanceof Number;
      case "int" -> value instanceof Long;
      case "boolean" -> value instanceof Boolean;
      case "object" -> value instanceof Map;
      default -> false;
    };
  }

  /**
   * Returns a value as it is stored.
   *
   * @param old what is stored now, of which all that shows no change is kept: a date's offset, say
   */
  Object toStored(Object value, @Nullable Object old) {
    if (old != null && value.equals(toShown(old))) {
      return old;
    }
    if (value instanceof String text) {
      return (exact ? needsFence(text) : isFenced(text)) ? FENCE + text + FENCE : text;
    }
    if (value instanceof Instant instant) {
      return ISO_OFFSET_DATE_TIME.format(instant.atOffset(ZoneOffset.UTC));
    }
    if (value instanceof List<?> list) {
      List<?> olds = old instanceof List<?> it ? it : List.of();
      List<Object> stored = new ArrayList<>(list.size());
      for (int i = 0; i < list.size(); i++) {
        stored.add(toStored(list.get(i), i < olds.size() ? olds.get(i) : null));
      }
      return stored;
    }
    return value instanceof Map<?, ?> map
        ? nested.toStored(map, old instanceof Map<?, ?> it ? it : Map.of())
        : value;
  }

  /** Returns what users see of a stored value, or null for nothing. */
  @Nullable Object toShown(Object stored) {
    if (stored instanceof String text && is("text")) {
      return isFenced(text) ? text.substring(1, text.length() - 1) : text;
    }
    if (stored instanceof Double || stored instanceof Boolean) {
      return stored;
    }
    if (stored instanceof JsonNull || !isShown()) {
      return null;
    }
    if (stored instanceof String text && is("date")) {
      return OffsetDateTime.parse(text).toInstant();
    }
    if (stored instanceof Number number && is("number")) {
      return number.doubleValue(); // JSON spells a whole one as an integer
    }
    if (stored instanceof List<?> list && (marked || !is("text"))) {
      return list.stream().map(this::toShown).toList();
    }
    return stored instanceof Map<?, ?> map ? nested.toShown(map) : stored;
  }

  boolean isFenced(String text) {
    return marked
        && text.length() > 1
        && text.charAt(0) == FENCE
        && text.charAt(text.length() - 1) == FENCE;
  }

  private static boolean isDate(String text) {
    try {
      var unused = OffsetDateTime.parse(text);
      return RFC_3339.matcher(text).matches();
    } catch (DateTimeParseException noDate) {
      return false;
    }
  }

  /** Unicode's White_Space, which the server trims. */
  private static boolean isSpace(char c) {
    return Character.isSpaceChar(c) || (c >= '\t' && c <= '\r') || c == 0x85;
  }
}
