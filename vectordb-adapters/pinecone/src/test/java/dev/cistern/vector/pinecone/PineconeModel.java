package dev.cistern.vector.pinecone;

import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static dev.cistern.vector.pinecone.MockedPinecone.controlError;
import static dev.cistern.vector.pinecone.MockedPinecone.dataError;
import static dev.cistern.vector.wiremock.Json.json;
import static dev.cistern.vector.wiremock.Json.reply;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.http.Request;
import dev.cistern.vector.wiremock.Vectors;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A serverless Pinecone in memory. Where its behaviour is not documented, this takes the reading
 * that is harder on a client: {@code $ne} and {@code $nin} miss records that lack the field. All
 * indexes share one host, which serves the newest.
 */
final class PineconeModel {
  private final Map<String, String> indexes = new TreeMap<>();
  private final Map<String, NavigableMap<String, ObjectNode>> namespaces = new TreeMap<>();
  private JsonNode newest = json("{}");
  private long writes;

  synchronized ResponseDefinitionBuilder answer(Request request) {
    String path = URI.create(request.getUrl()).getPath();
    if (path.startsWith("/indexes")) {
      return control(request, path.replaceFirst("/indexes/?", ""));
    }
    if (!indexes.containsKey(newest.path("name").asString(""))) {
      return dataError(404, 5, "Not Found");
    }
    if (path.startsWith("/namespaces/")) {
      return namespaces.containsKey(path.substring("/namespaces/".length()))
          ? reply(200, "{}")
          : dataError(404, 5, "Namespace not found");
    }
    ObjectNode body =
        (ObjectNode) (request.getBodyAsString().isEmpty() ? json("{}") : json(request));
    for (String name : List.of("namespace", "limit", "paginationToken")) {
      if (request.queryParameter(name) != null && request.queryParameter(name).isPresent()) {
        body.put(name, request.queryParameter(name).firstValue());
      }
    }
    String namespace = body.path("namespace").asString("__default__");
    if (path.equals("/vectors/upsert")) {
      namespaces.putIfAbsent(namespace, new TreeMap<>());
    } else if (path.equals("/vectors/delete") && !namespaces.containsKey(namespace)) {
      return dataError(404, 5, "Namespace not found");
    }
    boolean write = path.equals("/vectors/upsert") || path.equals("/vectors/delete");
    return reply(
            200, data(path, request, body, namespaces.getOrDefault(namespace, new TreeMap<>())))
        .withHeader(
            write ? "x-pinecone-request-lsn" : "x-pinecone-max-indexed-lsn",
            Long.toString(write ? ++writes : writes));
  }

  /** Stores a record as another client would. */
  synchronized void put(String namespace, String record) {
    ObjectNode parsed = (ObjectNode) json(record);
    namespaces
        .computeIfAbsent(namespace, unused -> new TreeMap<>())
        .put(parsed.get("id").asString(), withDoubles(parsed));
  }

  synchronized List<JsonNode> records(String namespace) {
    return List.copyOf(namespaces.get(namespace).values());
  }

  /** Numbers are kept as doubles, and a small whole one is returned without its point. */
  private static ObjectNode withDoubles(JsonNode record) {
    if (record.get("metadata") instanceof ObjectNode metadata) {
      for (String name : List.copyOf(metadata.propertyNames())) {
        if (metadata.get(name).isNumber()) {
          double number = metadata.get(name).asDouble();
          metadata.set(name, json(number == (int) number ? "" + (int) number : "" + number));
        }
      }
    }
    return (ObjectNode) record;
  }

  /** Returns the stored ids of the default namespace. */
  synchronized List<String> ids() {
    return List.copyOf(namespaces.getOrDefault("__default__", new TreeMap<>()).keySet());
  }

  private ResponseDefinitionBuilder control(Request request, String name) {
    String method = request.getMethod().getName();
    if (method.equals("POST")) {
      String wanted = json(request).get("name").asString();
      if (indexes.containsKey(wanted)) {
        return controlError(409, "ALREADY_EXISTS", "Resource already exists");
      }
      newest = json(request);
      namespaces.clear();
      String index =
          MockedPinecone.index(newest.get("metric").asString(), MockedPinecone.SERVERLESS, "Ready")
              .replace(
                  "'docs','dimension':2",
                  "'" + wanted + "','dimension':" + newest.get("dimension"));
      indexes.put(wanted, index);
      return reply(201, index);
    }
    if (name.isEmpty()) {
      return reply(200, "{'indexes':" + indexes.values() + "}");
    }
    String index = method.equals("DELETE") ? indexes.remove(name) : indexes.get(name);
    if (index == null) {
      return controlError(404, "NOT_FOUND", "Resource not found");
    }
    return method.equals("DELETE") ? status(202) : reply(200, index);
  }

  private String data(
      String path, Request request, JsonNode body, NavigableMap<String, ObjectNode> records) {
    return switch (path) {
      case "/vectors/upsert" -> {
        body.get("vectors")
            .forEach(record -> records.put(record.get("id").asString(), withDoubles(record)));
        yield "{'upsertedCount':" + body.get("vectors").size() + "}";
      }
      case "/vectors/delete" -> {
        body.path("ids").forEach(id -> records.remove(id.asString()));
        if (body.has("filter") || body.path("deleteAll").asBoolean(false)) {
          records.values().removeIf(record -> matches(body.path("filter"), record));
        }
        yield "{}";
      }
      case "/describe_index_stats" ->
          namespaces.entrySet().stream()
              .map(
                  entry ->
                      "'" + entry.getKey() + "':{'vectorCount':" + entry.getValue().size() + "}")
              .collect(Collectors.joining(",", "{'namespaces':{", "}}"));
      case "/vectors/fetch" ->
          "{'vectors':"
              + byId(
                  request.queryParameter("ids").values().stream()
                      .flatMap(id -> Stream.ofNullable(records.get(id))))
              + "}";
      case "/vectors/list" ->
          page(
              records,
              body,
              page -> page.map(record -> record.deepCopy().retain("id")).toList().toString());
      case "/vectors/fetch_by_metadata" -> page(records, body, PineconeModel::byId);
      case "/query" -> query(records, body);
      default -> throw new AssertionError(path);
    };
  }

  private static String page(
      NavigableMap<String, ObjectNode> records,
      JsonNode body,
      Function<Stream<ObjectNode>, String> format) {
    List<ObjectNode> rest =
        records.tailMap(body.path("paginationToken").asString("")).values().stream()
            .filter(record -> matches(body.path("filter"), record))
            .toList();
    int limit = body.path("limit").asInt(100);
    String next =
        rest.size() > limit ? ",'pagination':{'next':" + rest.get(limit).get("id") + "}" : "";
    return "{'vectors':" + format.apply(rest.stream().limit(limit)) + next + "}";
  }

  private static String byId(Stream<ObjectNode> records) {
    return records
        .map(record -> record.get("id") + ":" + record)
        .collect(Collectors.joining(",", "{", "}"));
  }

  private String query(Map<String, ObjectNode> records, JsonNode body) {
    String metric = newest.get("metric").asString();
    int direction = metric.equals("euclidean") ? 1 : -1;
    List<String> hidden = new ArrayList<>();
    Map.of("includeValues", "values", "includeMetadata", "metadata")
        .forEach((flag, member) -> hidden.add(body.path(flag).asBoolean(false) ? "" : member));
    hidden.add(hidden.contains("values") ? "sparseValues" : "");
    return "{'matches':"
        + records.values().stream()
            .filter(record -> matches(body.path("filter"), record))
            .map(
                record ->
                    record
                        .deepCopy()
                        .put("score", score(metric, body.get("vector"), record.get("values")))
                        .remove(hidden))
            .sorted(
                Comparator.comparingDouble(record -> direction * record.get("score").asDouble()))
            .limit(body.get("topK").asInt())
            .toList()
        + "}";
  }

  private static double score(String metric, JsonNode a, JsonNode b) {
    return switch (metric) {
      case "cosine" -> Vectors.cosine(a, b);
      case "dotproduct" -> Vectors.dot(a, b);
      default -> Vectors.squaredDistance(a, b);
    };
  }

  private static boolean matches(JsonNode filter, JsonNode record) {
    return filter
        .propertyStream()
        .allMatch(
            clause ->
                switch (clause.getKey()) {
                  case "$and" ->
                      clause.getValue().valueStream().allMatch(part -> matches(part, record));
                  case "$or" ->
                      clause.getValue().valueStream().anyMatch(part -> matches(part, record));
                  default ->
                      clause
                          .getValue()
                          .propertyStream()
                          .allMatch(
                              test ->
                                  passes(
                                      record.path("metadata").path(clause.getKey()),
                                      test.getKey(),
                                      test.getValue()));
                });
  }

  private static boolean passes(JsonNode stored, String operator, JsonNode operand) {
    if (stored.isMissingNode()) {
      return operator.equals("$exists") && !operand.asBoolean();
    }
    return switch (operator) {
      case "$exists" -> operand.asBoolean();
      case "$eq" ->
          (stored.isNumber() && operand.isNumber())
              ? stored.asDouble() == operand.asDouble()
              : stored.equals(operand) || stored.valueStream().anyMatch(operand::equals);
      case "$in" -> operand.valueStream().anyMatch(value -> passes(stored, "$eq", value));
      case "$ne" -> !passes(stored, "$eq", operand);
      case "$nin" -> !passes(stored, "$in", operand);
      case "$gt" -> stored.isNumber() && stored.asDouble() > operand.asDouble();
      case "$gte" -> stored.isNumber() && stored.asDouble() >= operand.asDouble();
      case "$lt" -> stored.isNumber() && stored.asDouble() < operand.asDouble();
      case "$lte" -> stored.isNumber() && stored.asDouble() <= operand.asDouble();
      default -> throw new AssertionError(operator);
    };
  }
}
