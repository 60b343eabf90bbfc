package dev.cistern.benchmarks.vector.canned;

import static dev.cistern.benchmarks.vector.canned.CannedServer.SCORE;
import static java.util.Collections.nCopies;

import dev.cistern.benchmarks.vector.canned.Asked.Stored;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

final class MilvusReplies {
  private MilvusReplies() {}

  static Object to(Asked asked) {
    if (asked.action().equals("search")) {
      int limit = asked.number("limit");
      int queries = asked.occurrences("],[") + 1;
      List<Object> rows =
          nCopies(queries, rows(asked, asked.some(limit, false))).stream()
              .flatMap(List::stream)
              .toList();
      return Map.of("code", 0, "data", rows, "topks", nCopies(queries, limit));
    }
    Object data =
        switch (asked.action()) {
          case "describe" -> description(asked.dimension());
          case "upsert" ->
              Map.of(
                  "upsertCount",
                  asked.named().size(),
                  "upsertIds",
                  asked.named().stream().map(Stored::id).toList());
          case "query" ->
              asked.has("count(*)")
                  ? List.of(Map.of("count(*)", 1))
                  : rows(asked, asked.named().isEmpty() ? asked.page(false) : asked.named());
          default -> List.of();
        };
    return Map.of("code", 0, "data", data);
  }

  private static Object description(int dimension) {
    return Map.of(
        "consistencyLevel",
        "Strong",
        "fields",
        List.of(
            Map.of(
                "name",
                "id",
                "type",
                "VarChar",
                "primaryKey",
                true,
                "params",
                List.of(Map.of("key", "max_length", "value", 512))),
            Map.of(
                "name",
                "vector",
                "type",
                "FloatVector",
                "params",
                List.of(Map.of("key", "dim", "value", dimension))),
            Map.of("name", "text", "type", "VarChar", "nullable", true),
            Map.of("name", "metadata", "type", "JSON")),
        "indexes",
        List.of(Map.of("fieldName", "vector", "metricType", "COSINE")));
  }

  private static List<Object> rows(Asked asked, List<Stored> rows) {
    boolean vectors = asked.has("[\"id\",\"vector\"");
    return rows.stream()
        .<Object>map(
            row -> {
              Map<String, Object> json = new LinkedHashMap<>();
              json.put("id", row.id());
              json.put("text", row.text());
              json.put("metadata", row.record().metadata());
              if (asked.action().equals("search")) {
                json.put("distance", SCORE);
              }
              if (vectors) {
                json.put("vector", row.record().vector());
              }
              return json;
            })
        .toList();
  }
}
