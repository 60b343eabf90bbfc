package dev.cistern.vector.pinecone.internal;

import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;

/**
 * Lets a delete that goes by what it reads wait for the store's own upserts. Otherwise it could
 * take a record for what an older version of it held.
 *
 * <p>Pinecone numbers the writes to each namespace, and says with each query how far it has come.
 * Where a reply lacks these numbers, there is nothing to wait for.
 */
final class RecentUpserts {
  /** The numbers may start again with a namespace, so none is waited for indefinitely. */
  private static final long LIFETIME_NANOS = Duration.ofMinutes(5).toNanos();

  private static final Duration POLL = Duration.ofMillis(100);

  private record Write(long number, long at) {}

  private final LongSupplier ticker;
  private final Map<Optional<String>, Write> latest = new ConcurrentHashMap<>();

  RecentUpserts(LongSupplier ticker) {
    this.ticker = ticker;
  }

  void note(Scope scope, JsonIn reply) {
    Optional<Long> number = reply.header("x-pinecone-request-lsn").map(Long::valueOf);
    if (number.isPresent()) {
      latest.merge(
          key(scope),
          new Write(number.get(), ticker.getAsLong()),
          (old, next) -> isRecent(old) && old.number > next.number ? old : next);
    }
  }

  void forget(Scope scope) {
    latest.remove(key(scope));
  }

  /** Sends a query until its reply shows that reads have caught up. */
  void await(Session session, Scope scope, Request query) {
    Write write = latest.get(key(scope));
    while (write != null
        && isRecent(write)
        && DataPlane.send(
                session, query, in -> in.header("x-pinecone-max-indexed-lsn").map(Long::valueOf))
            .map(indexed -> indexed.filter(number -> number < write.number).isPresent())
            .orElse(true)) { // a new namespace is not found at first
      session.pause(POLL, "reads to show the latest upsert");
    }
    if (write != null) {
      latest.remove(key(scope), write);
    }
  }

  private boolean isRecent(Write write) {
    return ticker.getAsLong() - write.at < LIFETIME_NANOS;
  }

  private static Optional<String> key(Scope scope) {
    return Optional.ofNullable(scope.namespace());
  }
}
