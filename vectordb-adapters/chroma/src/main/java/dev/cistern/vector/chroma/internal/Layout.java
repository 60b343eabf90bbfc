package dev.cistern.vector.chroma.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.StoredRecord;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a record's fields and text lie in Chroma's metadata and document: a stored format. */
final class Layout {
  /** True where the document is empty only because Chroma cannot remove one. */
  private static final String NO_TEXT = Reserved.PREFIX + "no_text";

  private static final int NUMBER_BYTES = 32;
  private static final int MOST_BYTES_PER_CHAR = 6;

  private Layout() {}

  /** Refuses Chroma's own keys. Writing some of them stops the server's indexing for good. */
  static void checkName(String field) {
    if (field.startsWith("#") || field.startsWith("$") || field.startsWith("chroma:")) {
      throw BackendException.unsupported(
          "field \"" + field + "\" starts with #, $ or chroma:, which Chroma keeps for itself");
    }
  }

  /** Returns an upper bound on what a new record's id, metadata and document add to a request. */
  static long bytes(StoredRecord record) {
    long bytes = record.jsonBytesWithoutVector() + NO_TEXT.length() + NUMBER_BYTES;
    for (Map.Entry<String, Object> field : record.fields().entrySet()) {
      if (field.getValue() instanceof Double) {
        bytes += Decimals.EXACT.length() + NUMBER_BYTES;
        bytes += (long) MOST_BYTES_PER_CHAR * field.getKey().length();
      }
    }
    return bytes;
  }

  /**
   * Writes metadata that replaces a record's old one. Chroma merges the two, so each old key that
   * is not overwritten is sent as null.
   *
   * @param old the record as it is stored now
   */
  static void writeMetadata(StoredRecord record, @Nullable Row old, JsonOut out)
      throws IOException {
    Map<String, @Nullable Object> metadata = new LinkedHashMap<>();
    if (old != null) {
      old.fields().keySet().forEach(name -> metadata.put(name, null));
    }
    record
        .fields()
        .forEach(
            (name, value) -> {
              if (value instanceof Double number && !Decimals.isShort(number)) {
                metadata.put(name, Decimals.standIn(number));
                metadata.put(Decimals.EXACT + name, number.toString());
              } else {
                metadata.put(name, value);
              }
            });
    if (losesText(record, old)) {
      metadata.put(NO_TEXT, true);
    }
    out.value(metadata.isEmpty() ? null : metadata);
  }

  /** Returns the document that replaces a record's old one. Null would keep that. */
  static @Nullable String document(StoredRecord record, @Nullable Row old) {
    return losesText(record, old) ? "" : record.text();
  }

  /** Returns a stored row as it was written. */
  static Row restore(Row row) {
    Map<String, Object> fields = row.fields();
    Decimals.restore(fields);
    boolean noText = "".equals(row.text()) && fields.containsKey(NO_TEXT);
    return noText ? new Row(row.id(), row.score(), row.vector(), fields, null) : row;
  }

  private static boolean losesText(StoredRecord record, @Nullable Row old) {
    return record.text() == null && old != null && old.text() != null;
  }
}
