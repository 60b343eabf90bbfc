package dev.cistern.vector.weaviate.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Reserved;
import java.util.Collection;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The properties of a class or of a nested object. Each has the name of the field that it holds or,
 * where Weaviate would change or refuse that, an encoding of it. This is a stored format.
 */
record PropertySet(Map<String, Property> byName) {
  static final PropertySet EMPTY = new PropertySet(Map.of());
  static final String ENCODED = Reserved.PREFIX + "k_";

  private static final Pattern ENCODED_NAME = Pattern.compile(ENCODED + "([0-9a-f]{2})*");

  static PropertySet of(List<JsonObject> definitions, boolean inOwnClass) {
    Map<String, Property> byName = new LinkedHashMap<>();
    for (JsonObject definition : definitions) {
      Property property = Property.of(definition, inOwnClass);
      byName.put(property.name(), property);
    }
    return new PropertySet(byName);
  }

  static String encodedName(String key) {
    return ENCODED + HexFormat.of().formatHex(key.getBytes(UTF_8));
  }

  /** Returns the name of the field that a property holds. */
  static String key(String name) {
    return name.startsWith(ENCODED) && ENCODED_NAME.matcher(name).matches()
        ? new String(HexFormat.of().parseHex(name, ENCODED.length(), name.length()), UTF_8)
        : name;
  }

  Collection<Property> all() {
    return byName.values();
  }

  /** Returns the properties in one order, so that equal records make equal requests. */
  List<Property> sorted() {
    return all().stream().sorted(Comparator.comparing(it -> key(it.name()))).toList();
  }

  /** Returns the property that holds a field. */
  @Nullable Property find(String key) {
    Property plain = byName.get(key);
    return plain != null && key(key).equals(key) ? plain : byName.get(encodedName(key));
  }

  /** Returns the property of a value in a reply. The failure has the core read the schema again. */
  Property named(String name) {
    Property property = byName.get(name);
    if (property == null) {
      throw BackendException.badResponse("the reply has a property that the schema lacks: " + name);
    }
    return property;
  }

  PropertySet with(Property property) {
    Map<String, Property> more = new LinkedHashMap<>(byName);
    more.put(property.name(), property);
    return new PropertySet(more);
  }

  /** Returns whether any property, at any depth, holds what users do not see. */
  boolean hidesValues() {
    return all().stream().anyMatch(it -> !it.isShown() || it.nested().hidesValues());
  }

  /**
   * Returns fields as they are stored, sorted so that equal records make equal requests.
   *
   * @param old stored values, of which those that users do not see are kept
   */
  Map<String, Object> toStored(Map<?, ?> fields, Map<?, ?> old) {
    Map<String, Object> stored = new TreeMap<>();
    old.forEach(
        (name, value) -> {
          if (named((String) name).toShown(value) == null) {
            stored.put((String) name, value);
          }
        });
    fields.forEach(
        (key, value) -> {
          Property property = find((String) key);
          if (property == null) { // the record is only being measured as yet
            property = Property.forValue(encodedName((String) key), value, true, true);
          }
          stored.put(property.name(), property.toStored(value, old.get(property.name())));
        });
    return stored;
  }

  Map<String, Object> toShown(Map<?, ?> stored) {
    Map<String, Object> fields = new LinkedHashMap<>();
    stored.forEach(
        (name, value) -> {
          Object shown = named((String) name).toShown(value);
          if (shown != null) {
            fields.put(key((String) name), shown);
          }
        });
    return fields;
  }
}
