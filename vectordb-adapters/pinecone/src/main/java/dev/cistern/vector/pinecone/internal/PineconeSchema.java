package dev.cistern.vector.pinecone.internal;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.MetricNames;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Trees;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The control plane's description of an index. Up to API version 2026-04 it has a {@code
 * dimension}, a {@code metric} and a {@code spec}; since 2026-07, a {@code schema} of fields and a
 * {@code deployment}.
 */
record PineconeSchema(String name, String host, JsonObject json) {
  static final MetricNames METRICS = new MetricNames("cosine", "dotproduct", "euclidean");
  private static final String FIRST_VERSION_WITH_SCHEMA = "2026-07";

  /** Under any other name, the vector would make it an index of documents, with other routes. */
  private static final String VECTOR_FIELD = "_values";

  static PineconeSchema read(JsonIn in) {
    JsonObject json = in.tree().getAsJsonObject();
    if (!(json.get("name") instanceof JsonPrimitive name
        && json.get("host") instanceof JsonPrimitive host)) {
      throw BackendException.badResponse("the index's description lacks its name or host");
    }
    return new PineconeSchema(name.getAsString(), host.getAsString(), json);
  }

  /** Asks the control plane. Empty if there is no such index. */
  static Optional<PineconeSchema> find(Session session, String name) {
    return session.sendIfFound(Request.get("indexes", name), PineconeSchema::read);
  }

  /** Returns the body of the request that creates a serverless index. */
  static Map<String, ?> definition(Options options, String name, int dimension, Metric metric) {
    if (options.apiVersion().compareTo(FIRST_VERSION_WITH_SCHEMA) < 0) {
      Map<String, ?> spec =
          Map.of("serverless", Map.of("cloud", options.cloud(), "region", options.region()));
      return Map.of(
          "name", name, "dimension", dimension, "metric", METRICS.of(metric), "spec", spec);
    }
    Map<String, ?> vector =
        Map.of("type", "dense_vector", "dimension", dimension, "metric", METRICS.of(metric));
    Map<String, ?> schema = Map.of("fields", Map.of(VECTOR_FIELD, vector));
    Map<String, ?> deployment =
        Map.of("deployment_type", "managed", "cloud", options.cloud(), "region", options.region());
    return Map.of("name", name, "schema", schema, "deployment", deployment);
  }

  CollectionInfo info() {
    JsonObject vector = vector();
    if (!(vector.get("dimension") instanceof JsonPrimitive dimension)) {
      throw BackendException.unsupported("it is not an index of dense vectors");
    }
    Metric metric = METRICS.parse(Trees.string(vector, "metric"));
    return new CollectionInfo(name, OptionalInt.of(dimension.getAsInt()), metric);
  }

  /** Returns the host behind the project's private endpoint, if it has one. */
  Optional<String> privateHost() {
    return Optional.of(Trees.string(json, "private_host")).filter(found -> !found.isEmpty());
  }

  boolean isInitializing() {
    return isIn("Initializing") && !Trees.flag(json, "status", "ready");
  }

  boolean hasFailed() {
    return isIn("InitializationFailed");
  }

  boolean isPodBased() {
    return Trees.at(json, "spec", "pod").isJsonObject()
        || Trees.string(json, "deployment", "deployment_type").equals("pod");
  }

  /** Returns the only fields that filters can see, or nothing if they see all. */
  Optional<Set<String>> filterableFields() {
    if (Trees.at(json, "spec", "pod", "metadata_config", "indexed") instanceof JsonArray indexed) {
      return Optional.of(
          indexed.asList().stream().map(JsonElement::getAsString).collect(Collectors.toSet()));
    }
    for (String deployment : List.of("serverless", "byoc")) {
      if (Trees.at(json, "spec", deployment, "schema", "fields") instanceof JsonObject fields) {
        return Optional.of(filterableAmong(fields));
      }
    }
    // This schema always lists the vectors, and metadata only where its indexing is limited.
    return Trees.at(json, "schema", "fields") instanceof JsonObject fields
            && fields.asMap().values().stream().anyMatch(f -> f.getAsJsonObject().has("filterable"))
        ? Optional.of(filterableAmong(fields))
        : Optional.empty();
  }

  /** Reads the fields of a schema, which has one form for an index and for a namespace. */
  static Set<String> filterableAmong(JsonObject fields) {
    return fields.keySet().stream()
        .filter(field -> Trees.flag(fields, field, "filterable"))
        .collect(Collectors.toSet());
  }

  /** Returns the object that has the vector's dimension and metric, if there is a dense one. */
  private JsonObject vector() {
    if (!(Trees.at(json, "schema", "fields") instanceof JsonObject fields)) {
      return json;
    }
    if (fields.get(VECTOR_FIELD) instanceof JsonObject dense) {
      return dense;
    }
    for (JsonElement field : fields.asMap().values()) {
      // An index with an embedding model of Pinecone's takes vectors as well as text.
      if (Trees.string(field, "type").equals("semantic_text")) {
        return field.getAsJsonObject();
      }
    }
    if (fields.get("_sparse_values") instanceof JsonObject sparse) {
      return sparse;
    }
    throw BackendException.unsupported(
        "it is an index of documents, which Pinecone's API for vectors does not serve");
  }

  private boolean isIn(String state) {
    return Trees.string(json, "status", "state").equals(state);
  }
}
