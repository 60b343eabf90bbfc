package dev.cistern.benchmarks.vector.canned;

import static dev.cistern.benchmarks.vector.canned.CannedServer.COLLECTION;
import static dev.cistern.benchmarks.vector.canned.CannedServer.SCORE;
import static java.util.Collections.nCopies;

import dev.cistern.benchmarks.vector.canned.Asked.Stored;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

final class ChromaReplies {
  private ChromaReplies() {}

  static Object to(Asked asked) {
    return switch (asked.action()) {
      case "pre-flight-checks" -> Map.of("max_batch_size", 5461, "supports_base64_encoding", true);
      case COLLECTION ->
          Map.of(
              "id",
              "1",
              "name",
              COLLECTION,
              "dimension",
              asked.dimension(),
              "metadata",
              Map.of("cistern_dimension", asked.dimension()),
              "configuration_json",
              Map.of("hnsw", Map.of("space", "cosine")));
      case "count" -> 1;
      case "get" -> columns(asked, got(asked));
      case "query" -> {
        Map<String, Object> columns = columns(asked, asked.some(asked.number("n_results"), false));
        int queries = asked.text().split("n_results", -1)[0].split("],\\[", -1).length;
        columns.replaceAll((name, column) -> nCopies(queries, column));
        yield columns;
      }
      default -> Map.of();
    };
  }

  /** No record is in a namespace, and the records that an upsert looks up exist. */
  private static List<Stored> got(Asked asked) {
    if (asked.has("\"ids\"")) {
      return asked.named();
    }
    return asked.number("limit") == 1 ? List.of() : asked.page(false);
  }

  private static Map<String, Object> columns(Asked asked, List<Stored> rows) {
    Map<String, Object> columns = new LinkedHashMap<>();
    columns.put("embeddings", rows.stream().map(row -> row.record().vector()).toList());
    columns.put("documents", rows.stream().map(Stored::text).toList());
    columns.put("metadatas", rows.stream().map(row -> row.record().metadata()).toList());
    columns.put("distances", nCopies(rows.size(), SCORE));
    columns.keySet().removeIf(name -> !asked.has('"' + name + '"'));
    columns.put("ids", rows.stream().map(Stored::id).toList());
    return columns;
  }
}
