package dev.cistern.vector;

import dev.cistern.vector.internal.values.Metadata;
import dev.cistern.vector.internal.values.Values;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An immutable vector with its id, metadata and, optionally, the text it stands for.
 *
 * <p>Metadata values are strings, booleans, longs, doubles, {@link Instant}s, and lists and maps of
 * these. Smaller integers become longs, and floats become doubles. A {@code UUID}, an enum, a
 * {@code LocalDate} and a {@code LocalDateTime} become strings, and other dates with a time become
 * instants. Names starting with {@code cistern_} are reserved.
 */
public final class VectorRecord {
  private final String id;
  private final float[] vector;
  private final Map<String, Object> metadata;
  private final @Nullable String text;

  /** Makes a record with no metadata and no text. */
  public VectorRecord(String id, float[] vector) {
    this(id, vector, Map.of(), null);
  }

  /** Makes a record with no text. */
  public VectorRecord(String id, float[] vector, Map<String, ?> metadata) {
    this(id, vector, metadata, null);
  }

  /**
   * Makes a record, copying the vector and the metadata.
   *
   * @throws InvalidInputException naming the record, and the field if one is at fault
   */
  public VectorRecord(String id, float[] vector, Map<String, ?> metadata, @Nullable String text) {
    this.id = Values.id(id);
    Supplier<String> owner = () -> "Record " + Values.quote(id);
    this.vector = Values.vector(vector, owner);
    this.metadata = Metadata.copy(metadata, owner);
    this.text = text == null ? null : Values.text(text, () -> owner.get() + ": its text");
  }

  /** Returns a copy with this text. */
  public VectorRecord withText(@Nullable String text) {
    return new VectorRecord(id, vector, metadata, text);
  }

  /** Returns the id. */
  public String id() {
    return id;
  }

  /** Returns a copy of the vector. It is empty if another client stored the record without one. */
  public float[] vector() {
    return vector.clone();
  }

  /** Returns the length of the vector. */
  public int dimension() {
    return vector.length;
  }

  /** Returns the metadata, which may be empty. */
  public Map<String, Object> metadata() {
    return metadata;
  }

  /** Returns the text. */
  public Optional<String> text() {
    return Optional.ofNullable(text);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof VectorRecord that
        && id.equals(that.id)
        && Arrays.equals(vector, that.vector)
        && metadata.equals(that.metadata)
        && Objects.equals(text, that.text);
  }

  @Override
  public int hashCode() {
    return Objects.hash(id, Arrays.hashCode(vector), metadata, text);
  }

  @Override
  public String toString() {
    return "VectorRecord[id="
        + id
        + ", dimension="
        + vector.length
        + ", metadata="
        + metadata
        + "]";
  }
}
