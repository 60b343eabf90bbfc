package dev.cistern.vector.chroma.internal;

import static dev.cistern.vector.chroma.internal.ChromaRecords.NO_TEXT;

import com.google.gson.JsonElement;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.StoredRecord;
import java.util.Arrays;
import java.util.Comparator;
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
  /** Start the names of a list's least and greatest number, for ranges. This is a stored format. */
  static final String MIN = Reserved.PREFIX + "min_";

  static final String MAX = Reserved.PREFIX + "max_";

  // Chroma's own keys for them, which no field can have.
  private static final String VECTOR = "#embedding";
  private static final String TEXT = "#document";
  private static final Comparator<Object> BY_VALUE =
      (a, b) ->
          a instanceof Long whole ? whole.compareTo((Long) b) : ((Double) a).compareTo((Double) b);

  final StoredRecord record;
  final Map<String, @Nullable Object> metadata = new LinkedHashMap<>();
  private final Map<String, Object> fields;
  private final byte[] encodedVector;
  private final Set<String> leftOut = new HashSet<>(0);

  /** Plans the write of a record over the one that the core has read. */
  Replacement(StoredRecord record, byte[] encodedVector, boolean bounded) {
    this(record, encodedVector, withBounds(record, bounded), record.old());
  }

  private Replacement(
      StoredRecord record, byte[] encodedVector, Map<String, Object> fields, @Nullable Row old) {
    this.record = record;
    this.encodedVector = encodedVector;
    this.fields = fields;
    metadata.putAll(fields);
    if (old == null) {
      return;
    }
    old.fields()
        .forEach(
            (name, value) -> {
              if (!fields.containsKey(name)) {
                metadata.put(name, null);
              } else if (value.equals(fields.get(name)) && mayBeAltered(value)) {
                metadata.remove(name);
                leftOut.add(name);
              }
            });
    String text = record.text();
    boolean sameText = Objects.equals(text, old.text());
    if (sameText ? old.fields().containsKey(NO_TEXT) : text == null) {
      metadata.put(NO_TEXT, true);
    }
    if (sameText && ChromaRecords.damagesIndex(text)) {
      leftOut.add(TEXT);
    }
    if (Arrays.equals(record.vector(), old.vector())) {
      leftOut.add(VECTOR);
    }
  }

  /** Returns whether something is left out, so that the record has to exist. */
  boolean isPartial() {
    return !leftOut.isEmpty();
  }

  /** Returns whether {@link #repair} has to see the stored text. */
  boolean watchesText() {
    return record.text() == null || metadata.get(NO_TEXT) != null;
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
      return isPartial() ? new Replacement(record, encodedVector, fields, null) : null;
    }
    Replacement again = new Replacement(record, encodedVector, fields, now);
    boolean whole =
        !again.metadata.containsValue(null)
            && again.leftOut.containsAll(leftOut)
            && (record.text() != null || now.text() == null);
    return whole ? null : again;
  }

  private static boolean mayBeAltered(Object value) {
    return value instanceof List<?> list
        ? list.stream().anyMatch(Replacement::mayBeAltered)
        : value instanceof JsonElement || (value instanceof Double it && !Decimals.isShort(it));
  }

  /** Returns the record's fields, with the bounds of changed lists brought up to date. */
  private static Map<String, Object> withBounds(StoredRecord record, boolean bounded) {
    Map<String, Object> old = record.old() == null ? Map.of() : record.old().fields();
    Map<String, Object> fields = new LinkedHashMap<>(record.fields());
    fields.remove(NO_TEXT);
    for (String name : old.keySet()) {
      if (name.startsWith(MIN) || name.startsWith(MAX)) {
        String list = name.substring(MIN.length());
        if (!old.containsKey(list) || !old.get(list).equals(fields.get(list))) {
          fields.remove(name);
        }
      }
    }
    record
        .fields()
        .forEach(
            (name, value) -> {
              if (bounded
                  && value instanceof List<?> list
                  && list.get(0) instanceof Number
                  && !list.equals(old.get(name))) {
                fields.put(MIN + name, list.stream().min(BY_VALUE).orElseThrow());
                fields.put(MAX + name, list.stream().max(BY_VALUE).orElseThrow());
              }
            });
    return fields;
  }
}
