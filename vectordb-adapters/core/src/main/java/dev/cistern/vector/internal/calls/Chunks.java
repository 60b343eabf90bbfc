package dev.cistern.vector.internal.calls;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Cuts lists into pieces that fit a request. */
final class Chunks {
  /** The size that requests and replies are planned to stay under. */
  static final long COMFORTABLE_BYTES = 8L << 20;

  private Chunks() {}

  /** Returns about how long a vector is as JSON. */
  static long vectorBytes(int dimension) {
    return 12L * dimension;
  }

  /** Returns consecutive pieces within both limits. An item above the size is a piece alone. */
  static <T> List<List<T>> of(List<T> items, int maxCount, long maxBytes, ToLongFunction<T> size) {
    List<List<T>> chunks = new ArrayList<>();
    int first = 0;
    long bytes = 0;
    for (int i = 0; i < items.size(); i++) {
      long itemBytes = size.applyAsLong(items.get(i));
      if (i > first && (i - first == maxCount || bytes + itemBytes > maxBytes)) {
        chunks.add(items.subList(first, i));
        first = i;
        bytes = 0;
      }
      bytes += itemBytes;
    }
    if (first < items.size()) {
      chunks.add(items.subList(first, items.size()));
    }
    return chunks;
  }
}
