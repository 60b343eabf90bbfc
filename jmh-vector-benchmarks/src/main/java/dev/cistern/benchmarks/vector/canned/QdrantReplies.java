package dev.cistern.benchmarks.vector.canned;

import static dev.cistern.benchmarks.vector.canned.CannedServer.COLLECTION;
import static dev.cistern.benchmarks.vector.canned.CannedServer.SCORE;
import static java.util.Collections.nCopies;

import dev.cistern.benchmarks.vector.canned.Asked.Stored;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

final class QdrantReplies {
  private QdrantReplies() {}

  static Object to(Asked asked) {
    Object result =
        switch (asked.action()) {
          case COLLECTION ->
              Map.of(
                  "config",
                  Map.of(
                      "params",
                      Map.of("vectors", Map.of("size", asked.dimension(), "distance", "Cosine")),
                      "strict_mode_config",
                      Map.of(
                          "unindexed_filtering_retrieve",
                          true,
                          "unindexed_filtering_update",
                          true)),
                  "payload_schema",
                  Map.of(
                      "cistern_ns",
                      Map.of("data_type", "keyword"),
                      "cistern_scoped",
                      Map.of("data_type", "bool")));
          case "points" ->
              asked.has("wait=") ? Map.of("status", "completed") : points(asked, asked.named());
          case "count" -> Map.of("count", 1);
          case "query" -> matches(asked);
          case "batch" -> nCopies(asked.occurrences("\"limit\""), matches(asked));
          case "scroll" -> Map.of("points", points(asked, asked.page(true)));
          default -> Map.of("status", "completed");
        };
    return Map.of("result", result, "status", "ok", "time", 0.001);
  }

  private static Object matches(Asked asked) {
    return Map.of("points", points(asked, asked.some(asked.number("limit"), true)));
  }

  private static List<?> points(Asked asked, List<Stored> rows) {
    boolean vectors = asked.has("\"with_vector\":true");
    return rows.stream()
        .map(
            row -> {
              Map<String, Object> point =
                  new LinkedHashMap<>(
                      Map.of(
                          "id", row.id(), "version", 1, "score", SCORE, "payload", row.fields()));
              if (vectors) {
                point.put("vector", row.record().vector());
              }
              return point;
            })
        .toList();
  }
}
