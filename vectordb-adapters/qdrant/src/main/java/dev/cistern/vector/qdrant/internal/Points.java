package dev.cistern.vector.qdrant.internal;

import com.google.gson.stream.JsonToken;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.StoredRecord;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes and reads the points of one collection. */
record Points(String vectorName, Metric metric) {
  void write(StoredRecord record, JsonOut out) throws IOException {
    PointIds.write(record.id(), out.beginObject().name("id"));
    out.field(
        "vector", vectorName.isEmpty() ? record.vector() : Map.of(vectorName, record.vector()));
    if (!record.fields().isEmpty()) {
      Payloads.write(record.fields(), out.name("payload"));
    }
    out.endObject();
  }

  /** Writes the members that ask for each point's fields, and perhaps its vector. */
  JsonOut select(boolean withVector, JsonOut out) throws IOException {
    out.field("with_payload", true);
    return withVector
        ? out.field("with_vector", vectorName.isEmpty() ? true : List.of(vectorName))
        : out;
  }

  List<Row> readAll(JsonIn in) throws IOException {
    return in.nextList(this::read);
  }

  /** Reads the result of a search. */
  List<Row> readMatches(JsonIn in) throws IOException {
    List<Row> rows = in.nextMember("points", this::readAll);
    // Distances rise and similarities fall, which shows up an alias that has been repointed.
    double highest = metric == Metric.EUCLIDEAN ? 0 : Double.POSITIVE_INFINITY;
    for (Row row : rows) {
      if (row.score() > highest) {
        throw BackendException.badResponse("the scores are not those of the metric " + metric);
      }
      highest = row.score();
    }
    return rows;
  }

  /** Reads the result of a scroll. */
  Page readPage(JsonIn in) throws IOException {
    List<Row> rows = null;
    String next = null;
    in.beginObject();
    while (in.hasNext()) {
      switch (in.nextName()) {
        case "points" -> rows = readAll(in);
        case "next_page_offset" -> next = in.skipNull() ? null : in.nextString();
        default -> in.skipValue();
      }
    }
    in.endObject();
    if (rows == null) {
      throw BackendException.badResponse("the reply has no \"points\"");
    }
    return new Page(rows, next);
  }

  private Row read(JsonIn in) throws IOException {
    String id = null;
    double score = 0;
    float[] vector = null;
    Map<String, Object> fields = Map.of();
    in.beginObject();
    while (in.hasNext()) {
      switch (in.nextName()) {
        case "id" -> id = in.nextString(); // a number's own digits, however many
        case "score" -> score = readScore(in);
        case "vector" -> vector = readVector(in);
        case "payload" -> fields = Payloads.read(in);
        default -> in.skipValue();
      }
    }
    in.endObject();
    if (id == null) {
      throw BackendException.badResponse("a point has no id");
    }
    return new Row(id, score, vector, fields, null);
  }

  private double readScore(JsonIn in) throws IOException {
    if (in.skipNull()) {
      throw BackendException.badResponse(
          "a score overflowed the server's floats; scale the vectors down");
    }
    // Unlike other backends, Qdrant gives the distance itself and not its square.
    return metric == Metric.EUCLIDEAN ? 0 - in.nextDouble() : in.nextDouble();
  }

  /** Even the unnamed vector comes in a map by name when the point has others. */
  private float @Nullable [] readVector(JsonIn in) throws IOException {
    if (in.peek() != JsonToken.BEGIN_OBJECT) {
      return in.skipNull() ? null : in.nextFloats();
    }
    float[] vector = null;
    in.beginObject();
    while (in.hasNext()) {
      if (in.nextName().equals(vectorName)) {
        vector = in.nextFloats();
      } else {
        in.skipValue();
      }
    }
    in.endObject();
    return vector;
  }
}
