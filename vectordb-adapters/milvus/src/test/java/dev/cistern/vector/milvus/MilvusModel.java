package dev.cistern.vector.milvus;

import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.http.Request;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.cistern.vector.milvus.internal.ExpressionModel;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Trees;
import dev.cistern.vector.wiremock.Json;
import dev.cistern.vector.wiremock.Vectors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A Milvus in memory, as its source reads. Like the real one it passes dynamic fields through
 * doubles and drops their nulls.
 */
final class MilvusModel {
  private static final String DYNAMIC = "$meta";

  /** Each partition has its rows by key, with their dynamic fields under {@link #DYNAMIC}. */
  private record Stored(
      JsonObject description, Map<String, TreeMap<String, Map<String, Object>>> partitions) {
    List<JsonObject> fields() {
      return Trees.objects(description, "fields");
    }
  }

  private final Map<String, Stored> collections = new TreeMap<>();
  private final boolean newest;

  /** The newest releases have a three-valued logic, and return JSON fields as JSON, not as text. */
  MilvusModel(boolean newest) {
    this.newest = newest;
  }

  synchronized ResponseDefinitionBuilder answer(Request request) {
    String action = request.getUrl().substring(MilvusFixture.BASE.length());
    Map<String, ?> reply = reply(action, JsonParser.parseString(request.getBodyAsString()));
    return okJson(JsonOut.toString(out -> out.value(reply)));
  }

  private Map<String, ?> reply(String action, JsonElement body) {
    String name = Trees.string(body, "collectionName");
    Stored stored = collections.get(name);
    return switch (action) {
      case "collections/list" -> success(collections.keySet());
      case "collections/has" -> success(Map.of("has", stored != null));
      case "collections/get_load_state" -> success(Map.of("loadState", "LoadStateLoaded"));
      case "collections/drop" -> success(collections.remove(name) != null);
      case "collections/create" -> {
        collections.put(
            name, new Stored(describe(body), new HashMap<>(Map.of("_default", new TreeMap<>()))));
        yield success(Map.of());
      }
      default ->
          stored == null
              ? Map.of("code", 100, "message", "collection not found")
              : reply(action, body, stored);
    };
  }

  private Map<String, ?> reply(String action, JsonElement body, Stored stored) {
    String partition =
        Trees.at(body, "partitionNames") instanceof JsonArray names
            ? names.getAsString()
            : Trees.string(body, "partitionName");
    if (action.equals("partitions/create")) {
      stored.partitions().putIfAbsent(partition, new TreeMap<>());
    }
    TreeMap<String, Map<String, Object>> rows =
        stored.partitions().get(partition.isEmpty() ? "_default" : partition);
    if (rows == null) {
      return Map.of("code", 200, "message", "partition not found[partition=" + partition + "]");
    }
    Predicate<Map<String, Object>> filter =
        ExpressionModel.parse(Trees.string(body, "filter"), newest);
    long limit = Trees.number(body, "limit");
    return switch (action) {
      case "collections/describe" -> success(stored.description());
      case "partitions/create" -> success(Map.of());
      case "entities/delete" -> success(rows.values().removeIf(filter));
      case "entities/upsert" -> {
        List<JsonObject> data = Trees.objects(body, "data");
        String key = Trees.string(stored.fields().get(0), "name");
        data.forEach(row -> rows.put(Trees.string(row, key), store(row, stored)));
        yield success(Map.of("upsertCount", data.size()));
      }
      case "entities/query" -> {
        Stream<Map<String, Object>> found = rows.values().stream().filter(filter);
        yield success(
            limit == 0
                ? List.of(Map.of("count(*)", found.count()))
                : found.limit(limit).map(row -> show(row, body, stored)).toList());
      }
      case "entities/search" ->
          search(rows.values().stream().filter(filter).toList(), body, stored);
      default -> throw new AssertionError(action);
    };
  }

  private Map<String, ?> search(List<Map<String, Object>> rows, JsonElement body, Stored stored) {
    String metric =
        Trees.string(Trees.objects(stored.description(), "indexes").get(0), "metricType");
    int direction = metric.equals("L2") ? 1 : -1;
    List<Map<String, Object>> hits = new ArrayList<>();
    List<Integer> topks = new ArrayList<>();
    for (JsonElement query : Trees.at(body, "data").getAsJsonArray()) {
      List<Map<String, Object>> scored = new ArrayList<>();
      for (Map<String, Object> row : rows) {
        JsonNode a = Json.json(query.toString());
        JsonNode b = Json.json(row.get(Trees.string(body, "annsField")).toString());
        Map<String, Object> hit = show(row, body, stored);
        hit.put(
            "distance",
            switch (metric) {
              case "L2" -> Vectors.squaredDistance(a, b);
              case "IP" -> Vectors.dot(a, b);
              default -> Vectors.cosine(a, b);
            });
        scored.add(hit);
      }
      scored.sort(Comparator.comparingDouble(hit -> direction * (Double) hit.get("distance")));
      int size = (int) Math.min(scored.size(), Trees.number(body, "limit"));
      hits.addAll(scored.subList(0, size));
      topks.add(size);
    }
    return Map.of("code", 0, "data", hits, "topks", topks);
  }

  private static Map<String, Object> store(JsonObject sent, Stored stored) {
    Map<String, Object> dynamic = fields(sent.toString());
    dynamic.values().removeIf(JsonNull.class::isInstance);
    Map<String, Object> row = new HashMap<>();
    for (JsonObject field : stored.fields()) {
      row.compute(Trees.string(field, "name"), (name, none) -> dynamic.remove(name));
    }
    if (Trees.flag(stored.description(), "enableDynamicField")) {
      row.put(DYNAMIC, throughDoubles(dynamic));
    } else {
      assertThat(dynamic).isEmpty();
    }
    return row;
  }

  private static Object throughDoubles(Object value) {
    if (value instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new HashMap<>(map);
      copy.replaceAll((key, inner) -> throughDoubles(inner));
      return copy;
    }
    if (value instanceof List<?> list) {
      return list.stream().map(MilvusModel::throughDoubles).toList();
    }
    if (value instanceof Number number) {
      double real = number.doubleValue();
      return real % 1 == 0 && Math.abs(real) < 0x1p63 ? (Object) (long) real : (Object) real;
    }
    return value;
  }

  private Map<String, Object> show(Map<String, Object> row, JsonElement body, Stored stored) {
    Map<String, Object> shown = new TreeMap<>(); // Go sorts the keys of a map
    for (JsonElement output : Trees.at(body, "outputFields").getAsJsonArray()) {
      String name = output.getAsString();
      for (JsonObject field : stored.fields()) {
        if (name.equals("*") || name.equals(Trees.string(field, "name"))) {
          Object value = row.get(Trees.string(field, "name"));
          boolean asText = !newest && Trees.string(field, "type").equals("JSON") && value != null;
          shown.put(
              Trees.string(field, "name"),
              asText ? JsonOut.toString(it -> it.value(value)) : value);
        }
      }
      if (List.of("*", DYNAMIC).contains(name) && row.get(DYNAMIC) instanceof Map<?, ?> dynamic) {
        dynamic.forEach((key, value) -> shown.put((String) key, value));
      }
    }
    return shown;
  }

  /** The primary key must be the first field. */
  private static JsonObject describe(JsonElement definition) {
    JsonObject description = Trees.object(definition, "schema");
    description.add("indexes", Trees.at(definition, "indexParams"));
    description.addProperty("consistencyLevel", "Strong");
    for (JsonObject field : Trees.objects(description, "fields")) {
      Map.of("fieldName", "name", "dataType", "type", "isPrimary", "primaryKey")
          .forEach((sent, described) -> field.add(described, field.remove(sent)));
      field.add("elementType", field.remove("elementDataType"));
      JsonArray params = new JsonArray();
      Trees.object(field, "elementTypeParams")
          .asMap()
          .forEach(
              (key, it) -> params.add(MilvusFixture.json("{key:" + key + ",value:" + it + "}")));
      field.add("params", params);
    }
    return description;
  }

  private static Map<String, Object> fields(String json) {
    try {
      return JsonIn.of(json).nextFields();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Map<String, ?> success(Object data) {
    return Map.of("code", 0, "data", data);
  }
}
