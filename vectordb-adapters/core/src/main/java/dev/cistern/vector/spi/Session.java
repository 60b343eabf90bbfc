package dev.cistern.vector.spi;

import com.google.gson.JsonElement;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * One call of the user's, which may make any number of requests within its one deadline. Each
 * request borrows a connection, and is retried or moved to another node where that is safe.
 */
public interface Session {
  /**
   * Reads a successful reply as a stream. It may be run again on a retry, and may throw a {@link
   * BackendException} for a failure inside the reply, which is retried according to its kind. It
   * holds a connection, so it must send nothing itself. What Gson or a decoder throws at a reply of
   * the wrong shape becomes a bad response. Any other exception is a bug, and is passed on.
   *
   * @param <T> the result
   */
  @FunctionalInterface
  interface Parser<T> {
    /** Reads as much of the reply as it needs. */
    T parse(JsonIn in) throws IOException;
  }

  /** Sends a request and parses the reply. */
  <T> T send(Request request, Parser<T> parser);

  /** Sends a request and returns a small reply as a tree; an empty one is JSON null. */
  default JsonElement send(Request request) {
    return send(request, JsonIn::tree);
  }

  /** Like {@link #send(Request, Parser)}, but empty if it fails as {@code NOT_FOUND}. */
  default <T> Optional<T> sendIfFound(Request request, Parser<T> parser) {
    return BackendException.emptyIf(
        e -> e.kind() == BackendException.Kind.NOT_FOUND, () -> send(request, parser));
  }

  /**
   * Sends again for as long as the deadline allows, while the server refuses for a limit per
   * second. A call's own requests can keep such a limit exceeded for longer than the store's
   * retries last.
   *
   * @param limit finds the server's words for that in a {@code THROTTLED} failure
   */
  default <T> T patiently(Pattern limit, Supplier<T> send) {
    while (true) {
      try {
        return send.get();
      } catch (BackendException e) {
        if (e.kind() != BackendException.Kind.THROTTLED || !limit.matcher(e.getMessage()).find()) {
          throw e;
        }
        pause(Duration.ofMillis(250), "the server's rate limit (" + e.getMessage() + ")");
      }
    }
  }

  /** Applies a function that sends requests to each item, a few at a time, keeping the order. */
  <A, R> List<R> inParallel(List<A> items, Function<A, R> work);

  /**
   * Sends pieces in parallel, and joins their results in order. Once one is {@code TOO_LARGE} for a
   * server, a proxy or the limit on replies, it and all that have yet to be sent go in halves.
   */
  default <T, R> List<R> inPieces(List<List<T>> pieces, Function<List<T>, List<R>> send) {
    AtomicInteger most = new AtomicInteger(Integer.MAX_VALUE);
    if (pieces.size() == 1) {
      return Lists.sendShrinking(pieces.get(0), most, send);
    }
    List<R> results = new ArrayList<>();
    inParallel(pieces, piece -> Lists.sendShrinking(piece, most, send)).forEach(results::addAll);
    return results;
  }

  /**
   * Returns a part of this call that gives up sooner, and leaves at least half of the time. It must
   * only read.
   */
  Session limitedTo(Duration most);

  /** Returns the time left until the deadline. */
  Duration remaining();

  /**
   * Waits between two polls.
   *
   * @param waitingFor for the timeout's message, such as "the index to be ready"
   */
  void pause(Duration time, String waitingFor);

  /** Closes the pools of a discovered host that has gone away. */
  void forgetHost(String host);
}
