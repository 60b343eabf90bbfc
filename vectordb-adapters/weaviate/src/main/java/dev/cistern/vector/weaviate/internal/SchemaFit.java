package dev.cistern.vector.weaviate.internal;

import com.google.gson.JsonPrimitive;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.StoredRecord;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Works out the properties that a class needs for a record, and refuses a value that would not come
 * back as it is.
 *
 * @param guessed the paths of new properties that only an empty list has given a type so far
 */
record SchemaFit(WeaviateSchema schema, Scope.Use use, StoredRecord record, Set<String> guessed) {
  private static final int LONGEST_NAME = 231;
  // Weaviate would lower-case a first letter, and keeps these names and endings for itself.
  private static final String NOT_TAKEN =
      "(?!(id|_id|_additional)$"
          + "|.*(_searchable|_rangeable|_temp|__meta_count|_propertyLength|_nullState)$)";
  private static final Pattern PLAIN_NAME = Pattern.compile(NOT_TAKEN + "[a-z]\\w*");
  private static final Pattern POSSIBLE_NAME = Pattern.compile(NOT_TAKEN + "[a-z_]\\w*");
  private static final Pattern NESTED_NAME =
      Pattern.compile("(?!" + PropertySet.ENCODED + ")[A-Za-z_]\\w*");
  // The server tells a place or a phone number by its keys, whatever the schema says, and then
  // fails every read that meets the object.
  private static final Set<String> OF_A_PLACE = Set.of("latitude", "longitude");
  private static final Set<String> OF_A_PHONE =
      Set.of("input", "internationalFormatted", "nationalFormatted", "national", "countryCode");
  private static final Set<String> TELLING_KEYS = Set.of("latitude", "input");
  // An object needs at least one property, though it may have no value.
  private static final Property PLACEHOLDER =
      Property.forValue(Reserved.PREFIX + "none", false, true, false);

  /** Returns the properties with those added that the record needs. */
  PropertySet grow(PropertySet known) {
    Row old = record.old();
    for (String name : Kept.of(old).values().keySet()) {
      if (known.named(name).is("blobHash")) {
        throw refusal(name, "holds the hash of a blob, which the server would hash again");
      }
    }
    return grow(known, record.fields(), old == null ? null : old.fields(), "");
  }

  private PropertySet grow(PropertySet known, Map<?, ?> fields, @Nullable Object old, String path) {
    PropertySet grown = known;
    for (Map.Entry<?, ?> field : fields.entrySet()) {
      String key = (String) field.getKey();
      Object value = field.getValue();
      Object before = old instanceof Map<?, ?> map ? map.get(key) : null;
      boolean retyped = value instanceof List && !guessed.isEmpty() && guessed.remove(path + key);
      Property found = retyped ? null : grown.find(key);
      if (found == null || !value.equals(before)) {
        Property property = found == null ? propose(key, value, grown, path) : found;
        property = fit(property, value, before, path + key);
        if (path.isEmpty() && value instanceof Map<?, ?> map && isMisread(property, map)) {
          throw refusal(key, "has keys that the server takes for a place or a phone number");
        }
        grown = property.equals(found) ? grown : grown.with(property);
      }
    }
    return grown;
  }

  private Property fit(Property known, Object value, @Nullable Object old, String path) {
    Property property = known;
    for (Object element : value instanceof List<?> list ? list : List.of(value)) {
      if (!property.takes(element, use == Scope.Use.COPIES)) {
        throw wrongType(property, element, path);
      }
      if (element instanceof Instant instant && !Property.isIndexed(instant)) {
        throw refusal(path, "has an instant outside 1677-09-22 to 2262-04-11, which filters miss");
      }
      if (element instanceof Map<?, ?> map) {
        PropertySet nested = grow(property.nested(), map, old, path + ".");
        if (nested.all().isEmpty() && use != Scope.Use.PRIVATE) {
          throw refusal(path, "is an empty map, of which the server cannot make a property");
        }
        property = property.with(nested.all().isEmpty() ? nested.with(PLACEHOLDER) : nested);
      }
    }
    if (property.isList() != value instanceof List || !property.isShown()) {
      throw wrongType(property, value, path);
    }
    return property;
  }

  private Property propose(String key, Object value, PropertySet taken, String path) {
    boolean top = path.isEmpty();
    boolean shared = use != Scope.Use.PRIVATE;
    boolean plain =
        top
            ? (shared ? POSSIBLE_NAME : PLAIN_NAME).matcher(key).matches()
                && taken.byName().keySet().stream()
                    .noneMatch(name -> name.equalsIgnoreCase(key) && !name.equals(key))
            : NESTED_NAME.matcher(key).matches() && (shared || !TELLING_KEYS.contains(key));
    if (!plain && shared) {
      throw refusal(
          path + key,
          "has a name that the server would change or refuse, and the framework that shares the"
              + " class could not read an encoded one");
    }
    String name = plain ? key : PropertySet.encodedName(key);
    if (top && name.length() > LONGEST_NAME) {
      throw refusal(key, "has too long a name");
    }
    if (value.equals(List.of())) {
      guessed.add(path + key);
    }
    boolean filterable = !top || !(Reserved.isReserved(key) || key.equals(schema.textKey()));
    return Property.forValue(name, value, filterable, top && schema.isOwn());
  }

  private static boolean isMisread(Property property, Map<?, ?> map) {
    Set<String> names = property.nested().toStored(map, Map.of()).keySet();
    return names.equals(OF_A_PLACE) || names.containsAll(OF_A_PHONE);
  }

  private BackendException wrongType(Property property, Object value, String path) {
    boolean spelt = property.is("date") && value instanceof String && use != Scope.Use.COPIES;
    return refusal(
        path,
        "has the fixed type "
            + property.dataType()
            + ", and cannot keep its value"
            + (spelt ? "; " + WeaviateFilters.USE_AN_INSTANT : ""));
  }

  private BackendException refusal(String path, String why) {
    return BackendException.unsupported(
        "record " + record.label() + ": field " + new JsonPrimitive(path) + " " + why);
  }
}
