package dev.cistern.vector.weaviate.internal;

import static java.util.stream.Collectors.toSet;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.MetricNames;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Trees;
import dev.cistern.vector.spi.Vectors;
import java.util.List;
import java.util.Map;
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
 * @param vector the name of the vector in use
 * @param computedVectors those that the server works out from the properties, if it is sent none
 * @param dimension known only of a class that this library made
 * @param textKey the field that the user has named for the text, or the usual one
 */
record WeaviateSchema(
    String name,
    String address,
    String vector,
    boolean hasOtherVectors,
    Set<String> computedVectors,
    Metric metric,
    OptionalInt dimension,
    boolean multiTenant,
    boolean createsTenants,
    boolean replicated,
    String textKey,
    PropertySet properties) {
  // ConsistencyLevel
  private static final int QUORUM = 2;
  private static final int ALL_REPLICAS = 3;

  private static final MetricNames DISTANCES = new MetricNames("cosine", "dot", "l2-squared");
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
        Map.of("distance", DISTANCES.of(metric)),
        "multiTenancyConfig",
        Map.of("enabled", true, "autoTenantCreation", true, "autoTenantActivation", true),
        "properties",
        Stream.of(
                Property.forValue(Reserved.ID, "", false, true),
                Property.forValue(Reserved.TEXT, "", false, true),
                Property.forValue(Reserved.LONGS, List.of(), false, true))
            .map(Property::definition)
            .toList());
  }

  static WeaviateSchema of(JsonElement json, String address, FieldNames names) {
    Map<String, JsonElement> vectors = new TreeMap<>(Trees.object(json, "vectorConfig").asMap());
    if (vectors.isEmpty() || !Trees.string(json, "vectorIndexType").isEmpty()) {
      vectors.put(Vectors.UNNAMED, json);
    }
    String vector = Vectors.choose(vectors.keySet(), names);
    Matcher own = DESCRIPTION.matcher(Trees.string(json, "description"));
    boolean isOwn = own.matches();
    return new WeaviateSchema(
        Trees.string(json, "class"),
        address,
        vector,
        vectors.size() > 1,
        vectors.keySet().stream().filter(it -> isComputed(vectors.get(it))).collect(toSet()),
        metric(vectors.get(vector)),
        isOwn ? OptionalInt.of(Integer.parseInt(own.group(2))) : OptionalInt.empty(),
        Trees.flag(json, "multiTenancyConfig", "enabled"),
        Trees.flag(json, "multiTenancyConfig", "autoTenantCreation"),
        Trees.number(json, "replicationConfig", "factor") > 1,
        names.text().orElse(Reserved.TEXT),
        PropertySet.of(Trees.objects(json, "properties"), isOwn));
  }

  /** Returns whether this library made the class. */
  boolean isOwn() {
    return dimension.isPresent();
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

  int consistencyLevel(Scope scope) {
    return writesToAll(scope) ? ALL_REPLICAS : QUORUM;
  }

  double score(double distance) {
    return switch (metric) {
      case COSINE -> 1 - distance;
      case DOT_PRODUCT -> 0 - distance;
      case EUCLIDEAN -> Row.scoreOfSquaredDistance(distance);
    };
  }

  /** A named vector gives its module as a key, and the unnamed one as a string. */
  private static boolean isComputed(@Nullable JsonElement vector) {
    return !Trees.string(vector, "vectorizer").equals("none")
        && !Trees.object(vector, "vectorizer").has("none");
  }

  private static Metric metric(@Nullable JsonElement index) {
    if (Trees.flag(index, "vectorIndexConfig", "multivector", "enabled")) {
      throw BackendException.unsupported("the class keeps several vectors for each object");
    }
    String distance = Trees.string(index, "vectorIndexConfig", "distance");
    return distance.isEmpty() ? Metric.COSINE : DISTANCES.parse(distance);
  }
}
