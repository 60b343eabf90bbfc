package dev.cistern.vector.internal.calls;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Session;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Plans how much goes into a request, and makes do with less where that proves too much. */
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

  /**
   * Sends pieces in parallel, and joins their results in order. Once one is too large for a server,
   * a proxy or the limit on replies, it and all that have yet to be sent go in halves.
   */
  static <T, R> List<R> sendShrinking(
      Session session, List<List<T>> pieces, Function<List<T>, List<R>> send) {
    AtomicInteger most = new AtomicInteger(Integer.MAX_VALUE);
    if (pieces.size() == 1) {
      return sendShrinking(pieces.get(0), most, send);
    }
    List<R> results = new ArrayList<>();
    session.inParallel(pieces, piece -> sendShrinking(piece, most, send)).forEach(results::addAll);
    return results;
  }

  private static <T, R> List<R> sendShrinking(
      List<T> items, AtomicInteger most, Function<List<T>, List<R>> send) {
    List<R> results = new ArrayList<>();
    for (int from = 0; from < items.size(); ) {
      int size = Math.min(most.get(), items.size() - from);
      try {
        results.addAll(send.apply(items.subList(from, from + size)));
        from += size;
      } catch (BackendException e) {
        most.accumulateAndGet(halved(size, e), Math::min);
      }
    }
    return results;
  }

  /** Returns the size to try next, or throws a failure that a smaller request would not mend. */
  static int halved(int size, BackendException failure) {
    if (failure.kind() != BackendException.Kind.TOO_LARGE || size == 1) {
      throw failure;
    }
    return (size + 1) / 2;
  }
}
