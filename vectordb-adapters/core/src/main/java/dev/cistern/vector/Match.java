package dev.cistern.vector;

import dev.cistern.vector.internal.values.FrozenMap;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One result of a search. */
public final class Match {
  private final String id;
  private final double score;
  private final Map<String, Object> metadata;
  private final @Nullable String text;
  private final float @Nullable [] vector;

  /** Makes a match, copying the metadata and the vector. */
  public Match(
      String id,
      double score,
      Map<String, ?> metadata,
      @Nullable String text,
      float @Nullable [] vector) {
    this.id = id;
    this.score = score;
    this.metadata = FrozenMap.copyOf(metadata);
    this.text = text;
    this.vector = vector == null ? null : vector.clone();
  }

  /** Returns the record's id. */
  public String id() {
    return id;
  }

  /** Returns the score as {@link Metric} defines it. Higher is closer. */
  public double score() {
    return score;
  }

  /** Returns the record's metadata, which may be empty. */
  public Map<String, Object> metadata() {
    return metadata;
  }

  /** Returns the record's text. */
  public Optional<String> text() {
    return Optional.ofNullable(text);
  }

  /** Returns a copy of the record's vector, if {@link Query#withVectors} asked for it. */
  public Optional<float[]> vector() {
    return Optional.ofNullable(vector).map(float[]::clone);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Match that
        && id.equals(that.id)
        && Double.compare(score, that.score) == 0
        && metadata.equals(that.metadata)
        && Objects.equals(text, that.text)
        && Arrays.equals(vector, that.vector);
  }

  @Override
  public int hashCode() {
    return Objects.hash(id, score, metadata, text, Arrays.hashCode(vector));
  }

  @Override
  public String toString() {
    return "Match[id=" + id + ", score=" + score + ", metadata=" + metadata + "]";
  }
}
