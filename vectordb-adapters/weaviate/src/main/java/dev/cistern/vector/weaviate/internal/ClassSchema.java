package dev.cistern.vector.weaviate.internal;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.StoredRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A class as the server described it at one time.
 *
 * @param name the class's own name
 * @param address the name that it was opened by, which may be an alias
 * @param vector the named vector in use, or null for the class's unnamed one
 * @param byName the properties by their own names
 * @param byKey the properties by the names of the fields that they hold
 */
record ClassSchema(
    String name,
    String address,
    @Nullable String vector,
    Metric metric,
    OptionalInt dimension,
    boolean multiTenant,
    boolean createsTenants,
    boolean replicated,
    Map<String, Property> byName,
    Map<String, Property> byKey) {

  private static final Pattern TENANT_NAME = Pattern.compile("[\\w-]{1,64}");
  // A class has no dimension, and a capital for its first letter, so its description keeps both.
  private static final Pattern DESCRIPTION =
      Pattern.compile("cistern: (\\w+), ([1-9]\\d{0,4}) dimensions");

  static String className(String collection) {
    return Character.toUpperCase(collection.charAt(0)) + collection.substring(1);
  }

  static String collectionName(JsonObject json) {
    String name = Trees.string(json, "class");
    Matcher own = DESCRIPTION.matcher(Trees.string(json, "description"));
    return own.matches() && className(own.group(1)).equals(name) ? own.group(1) : name;
  }

  /** Returns the body that creates a collection. This is a stored format. */
  static Map<String, Object> definition(String collection, int dimension, Metric metric) {
    return Map.of(
        "class",
        className(collection),
        "description",
        "cistern: " + collection + ", " + dimension + " dimensions",
        "vectorizer",
        "none",
        "vectorIndexConfig",
        Map.of("distance", distance(metric)),
        "multiTenancyConfig",
        Map.of("enabled", true, "autoTenantCreation", true, "autoTenantActivation", true),
        "properties",
        Stream.of(
                Property.forValue(Reserved.ID, "", false),
                Property.forValue(Reserved.TEXT, "", false),
                Property.forValue(Reserved.LONGS, List.of(), false))
            .map(Property::definition)
            .toList());
  }

  static ClassSchema of(JsonObject json, String address, FieldNames names) {
    Map<String, Property> byName = new LinkedHashMap<>();
    Map<String, Property> byKey = new LinkedHashMap<>();
    for (JsonObject described : Trees.objects(json, "properties")) {
      Property property = Property.of(described);
      byName.put(property.name(), property);
      byKey.put(property.key(), property);
    }
    String vector = vector(json, names);
    JsonElement index = vector == null ? json : Trees.at(json, "vectorConfig", vector);
    Matcher own = DESCRIPTION.matcher(Trees.string(json, "description"));
    return new ClassSchema(
        Trees.string(json, "class"),
        address,
        vector,
        metric(index),
        own.matches() ? OptionalInt.of(Integer.parseInt(own.group(2))) : OptionalInt.empty(),
        Trees.flag(json, "multiTenancyConfig", "enabled"),
        Trees.flag(json, "multiTenancyConfig", "autoTenantCreation"),
        Trees.number(json, "replicationConfig", "factor") > 1,
        byName,
        byKey);
  }

  /** Returns whether a class of the same name still has the same layout, properties aside. */
  boolean continues(ClassSchema earlier) {
    return Objects.equals(vector, earlier.vector)
        && metric == earlier.metric
        && dimension.equals(earlier.dimension)
        && multiTenant == earlier.multiTenant;
  }

  /**
   * Returns a record's fields, with a list of the longs that will come back as doubles. They are
   * sorted, so that equal records make equal requests.
   */
  Map<String, Object> storedFields(StoredRecord record) {
    Map<String, Object> fields = new TreeMap<>(record.fields());
    List<String> longs = new ArrayList<>();
    fields.forEach(
        (key, value) -> {
          Property property = byKey.get(key);
          if (value instanceof Long && (property == null || !property.dataType().equals("int"))) {
            longs.add(key);
          }
        });
    if (!longs.isEmpty()) {
      fields.put(Reserved.LONGS, longs);
    }
    return fields;
  }

  /** Returns the tenant for a namespace, or null if the class has none. */
  @Nullable String tenant(Scope scope) {
    return multiTenant ? scope.storedNamespace(TENANT_NAME, Reserved.PREFIX + "default") : null;
  }

  /**
   * Returns whether a write waits for every replica, not a quorum. A search asks only one replica.
   */
  boolean writesToAll(Scope scope) {
    return replicated && scope.immediate();
  }

  double score(double distance) {
    return switch (metric) {
      case COSINE -> 1 - distance;
      case DOT_PRODUCT -> 0 - distance;
      case EUCLIDEAN -> Row.scoreOfSquaredDistance(distance);
    };
  }

  private static @Nullable String vector(JsonObject json, FieldNames names) {
    Set<String> named =
        Trees.at(json, "vectorConfig") instanceof JsonObject vectors ? vectors.keySet() : Set.of();
    if (names.vector().isEmpty()) {
      if (named.isEmpty() || !Trees.string(json, "vectorIndexType").isEmpty()) {
        return null;
      }
      if (named.size() == 1) {
        return named.iterator().next();
      }
    } else if (named.contains(names.vector().get())) {
      return names.vector().get();
    }
    throw BackendException.invalid(
        "choose the vector with FieldNames.withVector, from the named vectors " + named);
  }

  private static Metric metric(JsonElement index) {
    if (Trees.flag(index, "vectorIndexConfig", "multivector", "enabled")) {
      throw BackendException.unsupported("the class keeps several vectors for each object");
    }
    String distance = Trees.string(index, "vectorIndexConfig", "distance");
    for (Metric metric : Metric.values()) {
      if (distance(metric).equals(distance.isEmpty() ? "cosine" : distance)) {
        return metric;
      }
    }
    throw BackendException.unsupported(
        "the distance " + distance + " is none of cosine, dot and l2-squared");
  }

  private static String distance(Metric metric) {
    return switch (metric) {
      case COSINE -> "cosine";
      case DOT_PRODUCT -> "dot";
      case EUCLIDEAN -> "l2-squared";
    };
  }
}
