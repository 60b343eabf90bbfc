package dev.cistern.vector.opensearch.internal;

import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.StoredRecord;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * The layout of indexes made here, which is a stored format. Metadata is kept unindexed, and
 * filters run on {@link Terms}. So the mapping never grows, any name is allowed, and a field's type
 * can differ between records.
 */
final class OwnRecords implements OpenSearchRecords {
  static final String MARKER = "cistern_layout";
  static final int VERSION = 1;
  static final String ALIAS_SUFFIX = ".cistern";
  static final String KEY = "key";
  static final String TEXT = "text";
  static final String TERMS = "terms";

  private static final String VECTOR = "vector";
  private static final String METADATA = "metadata";

  static void writeIndex(
      JsonOut out, String name, int dimension, Metric metric, Map<String, Object> settings)
      throws IOException {
    out.beginObject();
    out.beginObject("settings").field("knn", true).fields(settings).endObject();
    out.field("aliases", Map.of(name + ALIAS_SUFFIX, Map.of()));
    out.beginObject("mappings").field("dynamic", "strict").field("_meta", Map.of(MARKER, VERSION));
    out.beginObject("properties");
    out.field(KEY, Map.of("type", "keyword"));
    out.beginObject(VECTOR).field("type", "knn_vector").field("dimension", dimension);
    out.beginObject("method").field("name", "hnsw").field("engine", "lucene");
    out.field("space_type", OpenSearchSchema.SPACES.of(metric)).endObject().endObject();
    out.field(TEXT, Map.of("type", "text"));
    out.field(METADATA, Map.of("type", "object", "enabled", false));
    out.field(TERMS, Map.of("type", "keyword", "doc_values", false));
    out.endObject().endObject().endObject();
  }

  @Override
  public List<String> unreadFields(Parts parts) {
    return parts == Parts.WHOLE ? List.of(KEY, TERMS) : List.of(KEY, TERMS, VECTOR);
  }

  @Override
  public void writeSource(StoredRecord record, JsonOut out) throws IOException {
    out.beginObject().field(KEY, record.id()).field(VECTOR, record.vector());
    if (record.text() != null) {
      out.field(TEXT, record.text());
    }
    if (!record.fields().isEmpty()) {
      out.field(METADATA, record.fields()).field(TERMS, Terms.ofAll(record.fields()));
    }
    out.endObject();
  }

  @Override
  public void readSource(JsonIn in, Parts parts, Document into) throws IOException {
    in.beginObject();
    while (in.hasNext()) {
      switch (in.nextName()) {
        case VECTOR -> into.vector = in.nextFloats();
        case TEXT -> into.text = in.nextString();
        case METADATA -> into.fields = in.nextFields();
        default -> in.skipValue();
      }
    }
    in.endObject();
  }
}
