package dev.cistern.vector.chroma.internal;

import static dev.cistern.vector.chroma.internal.ChromaRecords.NO_TEXT;

import com.google.gson.JsonElement;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.StoredRecord;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What has to be sent to put one record in the place of a stored one. Chroma merges the two, so
 * each old key that is not overwritten is sent as null. What it would alter if it were sent again
 * is left out: a long decimal, or a cosine vector, which it normalises and scales back.
 */
final class Replacement {
  // Chroma's own keys for them, which no field can have.
  private static final String VECTOR = "#embedding";
  private static final String TEXT = "#document";

  final StoredRecord record;
  final Map<String, ? extends @Nullable Object> metadata;
  private final Map<String, Object> fields;
  private final byte[] encodedVector;
  private final Set<String> leftOut;

  /** Plans the write of a record over the one that the core has read. */
  Replacement(StoredRecord record, byte[] encodedVector) {
    this(record, encodedVector, record.old());
  }

  private Replacement(StoredRecord record, byte[] encodedVector, @Nullable Row old) {
    this.record = record;
    this.encodedVector = encodedVector;
    this.fields = record.old() == null ? record.fields() : withoutMark(record);
    this.leftOut = old == null ? Set.of() : new HashSet<>();
    this.metadata = old == null ? fields : over(old);
  }

  /** Returns whether the row that was read for a record is that very record, vector and all. */
  static boolean isStored(StoredRecord record) {
    Row old = record.old();
    return old != null
        && Arrays.equals(record.vector(), old.vector())
        && record.fields().equals(old.fields())
        && Objects.equals(record.text(), old.text());
  }

  /** Returns the metadata to send, and notes what is left out. */
  private Map<String, @Nullable Object> over(Row old) {
    Map<String, @Nullable Object> sent = new LinkedHashMap<>(fields);
    old.fields()
        .forEach(
            (name, value) -> {
              if (!fields.containsKey(name)) {
                sent.put(name, null);
              } else if (value.equals(fields.get(name)) && mayBeAltered(value)) {
                sent.remove(name);
                leftOut.add(name);
              }
            });
    String text = record.text();
    boolean sameText = Objects.equals(text, old.text());
    if (sameText ? old.fields().containsKey(NO_TEXT) : text == null) {
      sent.put(NO_TEXT, true);
    }
    if (sameText && ChromaRecords.damagesIndex(text)) {
      leftOut.add(TEXT);
    }
    if (Arrays.equals(record.vector(), old.vector())) {
      leftOut.add(VECTOR);
    }
    return sent;
  }

  /** Returns whether something is left out, so that the record has to exist. */
  boolean isPartial() {
    return !leftOut.isEmpty();
  }

  byte @Nullable [] vector() {
    return leftOut.contains(VECTOR) ? null : encodedVector;
  }

  /** Returns the document to send. Null keeps the old one. */
  @Nullable String document() {
    if (record.text() == null) {
      return metadata.get(NO_TEXT) == null ? null : "";
    }
    return leftOut.contains(TEXT) ? null : record.text();
  }

  /** Returns a second write, if the row read after this one is not the record and nothing else. */
  @Nullable Replacement repair(@Nullable Row now) {
    if (now == null) { // it has been deleted, and only a whole write is sure to have come first
      return isPartial() ? new Replacement(record, encodedVector, null) : null;
    }
    boolean whole = record.text() != null || now.text() == null;
    for (String name : now.fields().keySet()) {
      whole &= fields.containsKey(name) || metadata.get(name) != null;
    }
    if (whole && !isPartial()) {
      return null;
    }
    Replacement again = new Replacement(record, encodedVector, now);
    return whole && again.leftOut.containsAll(leftOut) ? null : again;
  }

  private static boolean mayBeAltered(Object value) {
    return value instanceof List<?> list
        ? list.stream().anyMatch(Replacement::mayBeAltered)
        : value instanceof JsonElement || (value instanceof Double it && !Decimals.isShort(it));
  }

  /** Whether the mark of a missing text is still needed depends on the row that is replaced. */
  private static Map<String, Object> withoutMark(StoredRecord record) {
    Map<String, Object> fields = new LinkedHashMap<>(record.fields());
    fields.remove(NO_TEXT);
    return fields;
  }
}
