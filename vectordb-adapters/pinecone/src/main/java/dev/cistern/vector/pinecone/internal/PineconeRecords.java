package dev.cistern.vector.pinecone.internal;

import com.google.gson.stream.JsonToken;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.StoredRecord;
import dev.cistern.vector.spi.Vectors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Writes records, and reads them from replies, which leave out whatever is empty or zero. */
record PineconeRecords(Metric metric) {
  static final int MAX_METADATA_BYTES = 40 << 10;

  static void check(StoredRecord record) {
    record.fields().keySet().forEach(PineconeFilters::checkName);
    if (Vectors.isZero(record.vector())) {
      throw BackendException.unsupported("its vector is all zeros, which Pinecone refuses");
    }
    if (record.jsonBytesWithoutVector() > MAX_METADATA_BYTES) {
      long bytes = JsonOut.encode(out -> out.value(record.fields())).size();
      if (bytes > MAX_METADATA_BYTES) {
        throw BackendException.invalid(
            "its metadata and text take "
                + bytes
                + " bytes, above the limit of "
                + MAX_METADATA_BYTES);
      }
    }
  }

  static void write(StoredRecord record, JsonOut out) throws IOException {
    out.beginObject().field("id", record.id()).field("values", record.vector());
    if (record.old() != null && record.old().extras() != null) {
      out.field("sparseValues", record.old().extras());
    }
    if (!record.fields().isEmpty()) {
      out.field("metadata", record.fields());
    }
    out.endObject();
  }

  /** Reads the reply to a query, a fetch, a fetch by metadata or a listing of ids. */
  Page page(JsonIn in) throws IOException {
    List<Row> rows = List.of();
    String next = null;
    in.beginObject();
    while (in.hasNext()) {
      switch (in.nextName()) {
        case "matches", "vectors" -> rows = rows(in);
        case "pagination" ->
            next = in.nextFields().get("next") instanceof String token ? token : null;
        default -> in.skipValue();
      }
    }
    in.endObject();
    return new Page(rows, "".equals(next) ? null : next);
  }

  private List<Row> rows(JsonIn in) throws IOException {
    if (in.peek() != JsonToken.BEGIN_OBJECT) {
      return in.nextList(this::row);
    }
    List<Row> rows = new ArrayList<>();
    in.beginObject();
    while (in.hasNext()) {
      in.skipValue(); // the name is the id, which the record repeats
      rows.add(row(in));
    }
    in.endObject();
    return rows;
  }

  private Row row(JsonIn in) throws IOException {
    String id = null;
    double score = 0;
    float[] values = null;
    Map<String, Object> metadata = Collections.emptyMap();
    Map<String, Object> sparse = Map.of();
    in.beginObject();
    while (in.hasNext()) {
      switch (in.nextName()) {
        case "id" -> id = in.nextString();
        case "score" -> score = in.nextDouble();
        case "values" -> values = in.skipNull() ? null : in.nextFloats();
        case "metadata" -> metadata = in.nextFields();
        case "sparseValues" -> sparse = in.nextFields();
        default -> in.skipValue();
      }
    }
    in.endObject();

    // The API description says that higher is always closer, but this one is a squared distance.
    double closeness = metric == Metric.EUCLIDEAN ? Row.scoreOfSquaredDistance(score) : score;
    // All numbers are doubles there, though a whole one comes without its point.
    metadata.replaceAll((name, it) -> it instanceof Long whole ? (Object) whole.doubleValue() : it);
    boolean hasSparse = sparse.get("indices") instanceof List<?> indices && !indices.isEmpty();
    return new Row(
        JsonIn.required(id, "id"), closeness, values, metadata, null, hasSparse ? sparse : null);
  }
}
