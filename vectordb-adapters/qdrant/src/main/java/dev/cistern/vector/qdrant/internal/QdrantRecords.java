package dev.cistern.vector.qdrant.internal;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.stream.JsonToken;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.StoredRecord;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the points of one collection. An upsert replaces all of a point's vectors, so
 * the others travel as a row's extras, by name and in the server's own digits.
 */
record QdrantRecords(DenseVector vector, List<String> otherVectors) {
  void write(StoredRecord record, JsonOut out) throws IOException {
    out.beginObject().field("id", PointIds.json(record.id()));
    Map<?, ?> kept = record.oldExtras(Map.class).orElse(Map.of());
    if (vector.name().isEmpty() && kept.isEmpty()) {
      out.field("vector", record.vector());
    } else {
      out.beginObject("vector").field(vector.name(), record.vector()).fields(kept).endObject();
    }
    if (!record.fields().isEmpty()) {
      new Payloads(record, out.name("payload")).write();
    }
    out.endObject();
  }

  /** Writes the members that say what to return of each point. */
  JsonOut select(Parts parts, JsonOut out) throws IOException {
    out.field("with_payload", parts != Parts.IDS);
    if (parts == Parts.WHOLE) {
      boolean lone = vector.name().isEmpty() && otherVectors.isEmpty();
      out.field("with_vector", lone ? true : List.of(vector.name()));
    } else if (parts == Parts.REPLACED && !otherVectors.isEmpty()) {
      out.field("with_vector", otherVectors);
    }
    return out;
  }

  List<Row> readAll(JsonIn in, Parts parts) throws IOException {
    return in.nextList(point -> read(point, parts == Parts.REPLACED));
  }

  /** Reads the result of a search. */
  List<Row> readMatches(JsonIn in) throws IOException {
    List<Row> rows = in.nextMember("points", points -> readAll(points, Parts.WHOLE));
    // Distances rise and similarities fall, which shows up an alias that has been repointed.
    double highest = vector.metric() == Metric.EUCLIDEAN ? 0 : Double.POSITIVE_INFINITY;
    for (Row row : rows) {
      if (row.score() > highest) {
        throw BackendException.badResponse(
            "the scores are not those of the metric " + vector.metric());
      }
      highest = row.score();
    }
    return rows;
  }

  /** Reads the result of a scroll. */
  Page readPage(JsonIn in, Parts parts) throws IOException {
    List<Row> rows = null;
    String next = null;
    in.beginObject();
    while (in.hasNext()) {
      switch (in.nextName()) {
        case "points" -> rows = readAll(in, parts);
        case "next_page_offset" -> next = in.skipNull() ? null : in.nextString();
        default -> in.skipValue();
      }
    }
    in.endObject();
    return new Page(JsonIn.required(rows, "points"), next);
  }

  private Row read(JsonIn in, boolean wantsOtherVectors) throws IOException {
    String id = null;
    double score = 0;
    float[] values = null;
    Map<String, JsonElement> others = null;
    Map<String, Object> fields = Map.of();
    in.beginObject();
    while (in.hasNext()) {
      switch (in.nextName()) {
        case "id" -> id = in.nextString(); // a number's own digits, however many
        case "score" -> score = readScore(in);
        case "vector" -> {
          if (wantsOtherVectors) {
            others = in.tree() instanceof JsonObject byName ? byName.asMap() : null;
          } else {
            values = readVector(in);
          }
        }
        case "payload" -> fields = in.nextFields();
        default -> in.skipValue();
      }
    }
    in.endObject();
    return new Row(JsonIn.required(id, "id"), score, values, fields, null, others);
  }

  private double readScore(JsonIn in) throws IOException {
    if (in.skipNull()) {
      throw BackendException.badResponse(
          "a score overflowed the server's floats; scale the vectors down");
    }
    // Unlike other backends, Qdrant gives the distance itself and not its square.
    return vector.metric() == Metric.EUCLIDEAN ? 0 - in.nextDouble() : in.nextDouble();
  }

  /** Even the unnamed vector comes in a map by name when the point has others. */
  private float @Nullable [] readVector(JsonIn in) throws IOException {
    if (in.peek() != JsonToken.BEGIN_OBJECT) {
      return in.skipNull() ? null : in.nextFloats();
    }
    float[] values = null;
    in.beginObject();
    while (in.hasNext()) {
      if (in.nextName().equals(vector.name())) {
        values = in.nextFloats();
      } else {
        in.skipValue();
      }
    }
    in.endObject();
    return values;
  }
}
