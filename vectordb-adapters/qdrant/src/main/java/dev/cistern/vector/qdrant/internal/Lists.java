package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.spi.BackendException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Cuts lists down to what the server takes at once. */
final class Lists {
  private Lists() {}

  /** Returns consecutive parts of at most this size. */
  static <T> List<List<T>> split(List<T> items, int size) {
    List<List<T>> parts = new ArrayList<>();
    for (int from = 0; from < items.size(); ) {
      int to = from + Math.min(size, items.size() - from);
      parts.add(items.subList(from, to));
      from = to;
    }
    return parts;
  }

  /**
   * Sends the items in one request or, for as long as that is too large, in halves. What a request
   * costs against a rate limit depends on how its points fall into shards, so only the server
   * knows.
   */
  static <T, R> List<R> sendHalving(List<T> items, Function<List<T>, List<R>> send) {
    try {
      return send.apply(items);
    } catch (BackendException e) {
      if (e.kind() != BackendException.Kind.TOO_LARGE || items.size() == 1) {
        throw e;
      }
      List<R> results = new ArrayList<>();
      for (List<T> half : split(items, (items.size() + 1) / 2)) {
        results.addAll(sendHalving(half, send));
      }
      return results;
    }
  }
}
