package dev.cistern.vector.spi;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** Cuts lists into pieces that fit a request. */
public final class Lists {
  private Lists() {}

  /** Returns consecutive pieces of at most this many items. */
  public static <T> List<List<T>> split(List<T> items, int maxCount) {
    return split(items, maxCount, 0, item -> 0);
  }

  /** Returns consecutive pieces within both limits. An item above the size is a piece alone. */
  public static <T> List<List<T>> split(
      List<T> items, int maxCount, long maxBytes, ToLongFunction<T> size) {
    List<List<T>> pieces = new ArrayList<>();
    int first = 0;
    long bytes = 0;
    for (int i = 0; i < items.size(); i++) {
      long itemBytes = size.applyAsLong(items.get(i));
      if (i > first && (i - first == maxCount || bytes + itemBytes > maxBytes)) {
        pieces.add(items.subList(first, i));
        first = i;
        bytes = 0;
      }
      bytes += itemBytes;
    }
    if (first < items.size()) {
      pieces.add(items.subList(first, items.size()));
    }
    return pieces;
  }

  /** Returns the size to try next, or throws a failure that a smaller request would not mend. */
  public static int halved(int size, BackendException failure) {
    if (failure.kind() != BackendException.Kind.TOO_LARGE || size == 1) {
      throw failure;
    }
    return (size + 1) / 2;
  }

  /** Sends items in parts of the largest size that has not proved too large. */
  static <T, R> List<R> sendShrinking(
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
}
