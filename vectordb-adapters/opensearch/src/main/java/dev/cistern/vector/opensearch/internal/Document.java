package dev.cistern.vector.opensearch.internal;

import dev.cistern.vector.spi.Row;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A document as it is being read. Where it has more than a row shows, it is the row's extras. */
final class Document {
  float @Nullable [] vector;
  Map<String, Object> fields = new LinkedHashMap<>();
  @Nullable String text;
  @Nullable String routing;

  /**
   * For an upsert, each vector by the keys that lead to it: the one in use as a {@code double[]},
   * and the others as JSON text.
   */
  Map<List<String>, Object> storedVectors = Map.of();

  /** Returns what a row has beyond what it shows, which may be nothing. */
  static Document of(@Nullable Row row) {
    return row != null && row.extras() instanceof Document document ? document : new Document();
  }

  Row toRow(String id, double score) {
    boolean hasMore = routing != null || !storedVectors.isEmpty();
    return new Row(id, score, vector, fields, text, hasMore ? this : null);
  }
}
