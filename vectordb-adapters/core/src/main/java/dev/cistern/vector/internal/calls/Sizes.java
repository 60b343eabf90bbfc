package dev.cistern.vector.internal.calls;

import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Plans how much goes into a request. */
final class Sizes {
  /** The size that requests and replies are planned to stay under. */
  static final long COMFORTABLE_BYTES = 8L << 20;

  private static final int OBJECT_BYTES = 64;

  private Sizes() {}

  /** Returns about how much heap a text, or metadata, takes. */
  static long heapBytes(@Nullable Object value) {
    if (value instanceof Map<?, ?> map) {
      return heapBytes(map.values());
    }
    if (value instanceof Collection<?> values) {
      long sum = 0;
      for (Object each : values) {
        sum += heapBytes(each);
      }
      return sum;
    }
    return OBJECT_BYTES + (value instanceof String text ? 2L * text.length() : 0);
  }

  /** Returns about how long a vector is as JSON. */
  static long vectorBytes(int dimension) {
    return 12L * dimension;
  }
}
