package dev.cistern.vector.chroma.internal;

import com.google.gson.JsonNull;
import com.google.gson.stream.JsonToken;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.StoredRecord;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Records to and from Chroma's form, which has a parallel array for each of their parts. */
final class ChromaRecords {
  /** True where the document is empty only because Chroma cannot remove one: a stored format. */
  static final String NO_TEXT = Reserved.PREFIX + "no_text";

  static final String METADATAS = "metadatas";
  static final String DOCUMENTS = "documents";
  static final String EMBEDDINGS = "embeddings";
  static final String DISTANCES = "distances";
  private static final String IDS = "ids";
  private static final Map<String, JsonIn.Element<?>> CELLS =
      Map.of(
          IDS, JsonIn::nextString,
          METADATAS, ChromaRecords::metadata,
          DOCUMENTS, in -> in.skipNull() ? JsonNull.INSTANCE : in.nextString(),
          EMBEDDINGS, JsonIn::nextFloats,
          // JSON has no infinity, so a distance that overflowed arrives as null.
          DISTANCES, in -> in.skipNull() ? Double.POSITIVE_INFINITY : in.nextDouble());

  private ChromaRecords() {}

  /** Refuses Chroma's own keys. Writing some of them stops the server's indexing for good. */
  static String checkName(String field) {
    if (field.startsWith("#") || field.startsWith("$") || field.startsWith("chroma:")) {
      throw BackendException.unsupported(
          field, "starts with #, $ or chroma:, which Chroma keeps for itself");
    }
    return field;
  }

  /** A NUL can corrupt the text index that all collections share (chroma-core/chroma#7388). */
  static boolean damagesIndex(@Nullable String text) {
    return text != null && text.indexOf('\0') >= 0;
  }

  /** Refuses what Chroma would not keep, unless it is stored already and need not be sent. */
  static void check(StoredRecord record) {
    Row old = record.old();
    if (damagesIndex(record.text())
        && (old == null || !Objects.equals(record.text(), old.text()))) {
      throw BackendException.unsupported(
          "its text has the character U+0000, which can corrupt Chroma's text index");
    }
    for (Map.Entry<String, Object> field : record.fields().entrySet()) {
      String name = checkName(field.getKey());
      if (old == null || !field.getValue().equals(old.fields().get(name))) {
        record.checkDecimals(name, Decimals::survives);
      }
    }
  }

  /** Writes the members of an upsert or an update. */
  static void write(List<Replacement> writes, JsonOut out) throws IOException {
    out.field(IDS, writes.stream().map(it -> it.record.id()).toList()).beginArray(EMBEDDINGS);
    for (Replacement write : writes) {
      byte[] vector = write.vector();
      if (vector == null) {
        out.value(null);
      } else {
        out.encoded(vector);
      }
    }
    out.endArray().beginArray(METADATAS);
    for (Replacement write : writes) {
      out.value(write.metadata.isEmpty() ? null : write.metadata);
    }
    out.endArray().field(DOCUMENTS, writes.stream().map(Replacement::document).toList());
  }

  /** Reads the reply to a get that asked for the included columns. */
  static List<Row> readGet(JsonIn in, List<String> included) throws IOException {
    return rows(columns(in, false), included, Metric.COSINE);
  }

  /** Reads the reply to a query, in which every column has one array for each query vector. */
  static List<List<Row>> readQuery(JsonIn in, List<String> included, Metric metric)
      throws IOException {
    Map<String, List<?>> all = columns(in, true);
    List<List<Row>> results = new ArrayList<>();
    for (int i = 0; i < ids(all).size(); i++) {
      Map<String, List<?>> one = new HashMap<>();
      for (Map.Entry<String, List<?>> column : all.entrySet()) {
        if (i < column.getValue().size()) {
          one.put(column.getKey(), (List<?>) column.getValue().get(i));
        }
      }
      results.add(rows(one, included, metric));
    }
    return results;
  }

  private static Map<String, List<?>> columns(JsonIn in, boolean nested) throws IOException {
    Map<String, List<?>> columns = new HashMap<>();
    in.beginObject();
    while (in.hasNext()) {
      String name = in.nextName();
      JsonIn.Element<?> cell = CELLS.get(name);
      if (cell == null) {
        in.skipValue();
      } else {
        columns.put(name, nested ? in.nextList(each -> each.nextList(cell)) : in.nextList(cell));
      }
    }
    in.endObject();
    return columns;
  }

  /** The only object among metadata is a sparse vector, which users do not see. */
  private static Map<String, Object> metadata(JsonIn in) throws IOException {
    Map<String, Object> fields = new LinkedHashMap<>();
    if (!in.skipNull()) {
      in.beginObject();
      while (in.hasNext()) {
        fields.put(in.nextName(), in.peek() == JsonToken.BEGIN_OBJECT ? in.tree() : in.nextField());
      }
      in.endObject();
    }
    return fields;
  }

  @SuppressWarnings("unchecked") // as read by metadata()
  private static List<Row> rows(
      Map<String, List<?>> columns, List<String> included, Metric metric) {
    List<?> ids = ids(columns);
    for (String name : included) {
      int size = columns.getOrDefault(name, List.of()).size();
      if (size != ids.size()) {
        throw BackendException.badResponse(
            "the reply has " + ids.size() + " ids but " + size + " " + name);
      }
    }
    List<Row> rows = new ArrayList<>(ids.size());
    for (int i = 0; i < ids.size(); i++) {
      Map<String, Object> fields =
          cell(columns, METADATAS, i) instanceof Map<?, ?> map
              ? (Map<String, Object>) map
              : Map.of();
      String text = cell(columns, DOCUMENTS, i) instanceof String found ? found : null;
      rows.add(
          new Row(
              (String) ids.get(i),
              cell(columns, DISTANCES, i) instanceof Double distance ? score(metric, distance) : 0,
              (float[]) cell(columns, EMBEDDINGS, i),
              fields,
              "".equals(text) && fields.containsKey(NO_TEXT) ? null : text));
    }
    return rows;
  }

  private static List<?> ids(Map<String, List<?>> columns) {
    return JsonIn.required(columns.get(IDS), IDS);
  }

  private static @Nullable Object cell(Map<String, List<?>> columns, String name, int row) {
    List<?> column = columns.get(name);
    return column == null || row >= column.size() ? null : column.get(row);
  }

  private static double score(Metric metric, double distance) {
    return metric == Metric.EUCLIDEAN ? Row.scoreOfSquaredDistance(distance) : 1 - distance;
  }
}
