package dev.cistern.vector.opensearch.internal;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads replies about documents, and the failures that hide in successful ones. */
record Replies(OpenSearchRecords records, Metric metric) {
  /** The rows of a search, and the number of documents that matched if that was asked for. */
  record Hits(List<Row> rows, long total) {}

  /**
   * Returns the reason for each document that was refused, or throws if all should be resent.
   *
   * @param landed told, before such a throw, the ids of the documents that were written even so
   */
  static Map<String, String> bulkFailures(JsonIn in, Consumer<String> landed) throws IOException {
    List<JsonElement> items = List.of();
    Boolean errors = null;
    in.beginObject();
    while (in.hasNext()) {
      String name = in.nextName();
      if (name.equals("errors")) {
        errors = in.nextBoolean();
      } else if (name.equals("items") && !Objects.equals(errors, false)) {
        items = in.nextList(JsonIn::tree);
      } else {
        in.skipValue();
      }
    }
    Map<String, String> failures = failures(items, landed);
    if (errors == null || (errors && failures.isEmpty())) {
      throw BackendException.badResponse("the reply does not say which documents were written");
    }
    return failures;
  }

  private static Map<String, String> failures(List<JsonElement> items, Consumer<String> landed) {
    Map<String, String> failures = new LinkedHashMap<>();
    List<String> written = new ArrayList<>();
    BackendException ofBatch = null;
    for (JsonElement item : items) {
      for (JsonElement action : item.getAsJsonObject().asMap().values()) {
        JsonObject result = action.getAsJsonObject();
        if (result.get("error") instanceof JsonObject error) {
          BackendException failure = OpenSearchErrors.of(result.get("status").getAsInt(), error);
          if (failure.kind() == Kind.REJECTED || failure.kind() == Kind.SERVER_ERROR) {
            failures.put(result.get("_id").getAsString(), failure.getMessage());
          } else if (ofBatch == null || failure.kind() == Kind.TIMEOUT) { // which bars a resend
            ofBatch = failure;
          }
        } else {
          written.add(result.get("_id").getAsString());
        }
      }
    }
    if (ofBatch != null) {
      written.forEach(landed);
      throw ofBatch;
    }
    return failures;
  }

  /** Returns how many documents a delete by query skipped because they changed meanwhile. */
  static long deleteConflicts(JsonIn in) {
    JsonObject reply = in.tree().getAsJsonObject();
    JsonArray failures = reply.getAsJsonArray("failures");
    boolean timedOut = reply.get("timed_out").getAsBoolean();
    if (timedOut || !failures.isEmpty()) {
      boolean mayGoOn = timedOut || OpenSearchErrors.tellsOfTimeout(failures);
      throw new BackendException(
          mayGoOn ? Kind.TIMEOUT : Kind.UNAVAILABLE, "the delete did not finish: " + failures);
    }
    return reply.get("version_conflicts").getAsLong();
  }

  List<Row> documents(JsonIn in, Parts parts) throws IOException {
    return in.nextMember("docs", docs -> rows(docs, parts));
  }

  Hits hits(JsonIn in, Parts parts) throws IOException {
    Hits hits = null;
    JsonObject error = null;
    int status = 500;
    in.beginObject();
    while (in.hasNext()) {
      switch (in.nextName()) {
        case "hits" -> hits = hitsObject(in, parts);
        case "error" -> error = in.tree().getAsJsonObject();
        case "status" -> status = in.nextInt();
        case "timed_out" -> checkComplete(!in.nextBoolean(), "the search timed out");
        case "_shards" -> {
          JsonObject shards = in.tree().getAsJsonObject();
          if (shards.get("successful").getAsInt() < shards.get("total").getAsInt()) {
            checkComplete(false, "some shards did not answer: " + shards);
          }
        }
        default -> in.skipValue();
      }
    }
    in.endObject();
    if (hits == null) {
      throw error == null
          ? BackendException.badResponse("the reply has no hits")
          : OpenSearchErrors.of(status, error);
    }
    return hits;
  }

  private static void checkComplete(boolean complete, String otherwise) {
    if (!complete) {
      throw new BackendException(Kind.UNAVAILABLE, otherwise);
    }
  }

  private Hits hitsObject(JsonIn in, Parts parts) throws IOException {
    List<Row> rows = List.of();
    long total = 0;
    in.beginObject();
    while (in.hasNext()) {
      switch (in.nextName()) {
        case "hits" -> rows = rows(in, parts);
        case "total" -> total = in.nextMember("value", JsonIn::nextLong);
        default -> in.skipValue();
      }
    }
    in.endObject();
    return new Hits(rows, total);
  }

  private List<Row> rows(JsonIn in, Parts parts) throws IOException {
    return in.nextList(hit -> row(hit, parts)).stream().flatMap(Optional::stream).toList();
  }

  private Optional<Row> row(JsonIn in, Parts parts) throws IOException {
    String id = "";
    double score = 0;
    boolean found = true;
    Document document = new Document();
    in.beginObject();
    while (in.hasNext()) {
      switch (in.nextName()) {
        case "_id" -> id = in.nextString();
        case "_score" -> score = in.skipNull() ? 0 : score(in.nextDouble());
        case "_routing" -> document.routing = in.nextString();
        case "_source" -> records.readSource(in, parts, document);
        case "found" -> found = in.nextBoolean();
        case "error" -> throw OpenSearchErrors.of(500, in.tree().getAsJsonObject());
        default -> in.skipValue();
      }
    }
    in.endObject();
    return found ? Optional.of(document.toRow(id, score)) : Optional.empty();
  }

  /** Undoes the transformations by which Lucene keeps its scores positive. */
  private double score(double positive) {
    return switch (metric) {
      case COSINE -> 2 * positive - 1;
      case DOT_PRODUCT -> positive >= 1 ? positive - 1 : 1 - 1 / positive;
      case EUCLIDEAN -> Row.scoreOfSquaredDistance(1 / positive - 1);
    };
  }
}
