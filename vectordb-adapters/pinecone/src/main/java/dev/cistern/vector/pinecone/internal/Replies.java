package dev.cistern.vector.pinecone.internal;

import com.google.gson.JsonPrimitive;
import com.google.gson.stream.JsonToken;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the data plane's replies, which leave out whatever is empty or zero. */
record Replies(Metric metric) {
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

  /** Reads the count of one namespace from an index's statistics. */
  static long count(JsonIn in, @Nullable String namespace) throws IOException {
    // The default namespace goes by two names. An index can have 100,000 others.
    List<String> names =
        namespace == null ? List.of("", PineconeCollection.DEFAULT_NAMESPACE) : List.of(namespace);
    long count = 0;
    in.beginObject();
    while (in.hasNext()) {
      if (!in.nextName().equals("namespaces") || in.peek() == JsonToken.NULL) {
        in.skipValue();
        continue;
      }
      in.beginObject();
      while (in.hasNext()) {
        if (!names.contains(in.nextName())) {
          in.skipValue();
        } else if (in.tree().getAsJsonObject().get("vectorCount") instanceof JsonPrimitive number) {
          count = Math.max(count, number.getAsLong());
        }
      }
      in.endObject();
    }
    in.endObject();
    return count;
  }

  /** Reads the metric from an index's statistics. */
  static Optional<String> metricName(JsonIn in) throws IOException {
    Optional<String> name = Optional.empty();
    in.beginObject();
    while (in.hasNext()) {
      if (in.nextName().equals("metric") && in.peek() == JsonToken.STRING) {
        name = Optional.of(in.nextString()).filter(found -> !found.isEmpty());
      } else {
        in.skipValue();
      }
    }
    in.endObject();
    return name;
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
    Map<String, Object> metadata = Map.of();
    in.beginObject();
    while (in.hasNext()) {
      switch (in.nextName()) {
        case "id" -> id = in.nextString();
        case "score" -> score = in.nextDouble();
        case "values" -> values = in.skipNull() ? null : in.nextFloats();
        case "metadata" -> metadata = in.nextFields();
        default -> in.skipValue();
      }
    }
    in.endObject();
    if (id == null) {
      throw BackendException.badResponse("a record has no id");
    }
    // The API description says that higher is always closer, but this one is a squared distance.
    double closeness = metric == Metric.EUCLIDEAN ? Row.scoreOfSquaredDistance(score) : score;
    return new Row(id, closeness, values, metadata, null);
  }
}
