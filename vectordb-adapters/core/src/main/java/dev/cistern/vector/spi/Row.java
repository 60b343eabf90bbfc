package dev.cistern.vector.spi;

import com.google.gson.JsonElement;
import dev.cistern.vector.Metric;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A record as the server returned it.
 *
 * @param id the stored id
 * @param score the score as {@link Metric} defines it; ignored outside searches
 * @param fields all stored fields, reserved ones too, as {@link JsonIn#nextFields} reads them. A
 *     value that users should not see, such as a null, is a {@link JsonElement}.
 * @param text the text, unless {@link Traits#textField} puts it among the fields
 * @param extras whatever else an upsert would erase, such as a second vector, in any form. The
 *     adapter gets it back in {@link StoredRecord#old}.
 */
@SuppressWarnings("ArrayRecordComponent") // a carrier that is never compared
public record Row(
    String id,
    double score,
    float @Nullable [] vector,
    Map<String, Object> fields,
    @Nullable String text,
    @Nullable Object extras) {
  /** Makes a row with no extras. */
  public Row(
      String id,
      double score,
      float @Nullable [] vector,
      Map<String, Object> fields,
      @Nullable String text) {
    this(id, score, vector, fields, text, null);
  }

  /** Returns the Euclidean score for a squared distance. */
  public static double scoreOfSquaredDistance(double squaredDistance) {
    return 0 - Math.sqrt(Math.max(0, squaredDistance));
  }

  /** Returns a copy with another score. */
  public Row withScore(double score) {
    return new Row(id, score, vector, fields, text, extras);
  }

  /** Returns a copy whose score is worked out from its vector, which it must have. */
  public Row scoredAgainst(float[] query, Metric metric) {
    if (vector == null || vector.length != query.length) {
      throw BackendException.badResponse("a record came without its vector");
    }
    double product = dot(query, vector);
    return withScore(
        switch (metric) {
          case DOT_PRODUCT -> product;
          case COSINE ->
              product == 0 ? 0 : product / Math.sqrt(dot(query, query) * dot(vector, vector));
          case EUCLIDEAN ->
              scoreOfSquaredDistance(dot(query, query) - 2 * product + dot(vector, vector));
        });
  }

  private static double dot(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (double) a[i] * b[i];
    }
    return sum;
  }
}
