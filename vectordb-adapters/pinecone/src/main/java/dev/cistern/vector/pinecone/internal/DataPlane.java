package dev.cistern.vector.pinecone.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The requests to one index's own host, kept within Pinecone's rates. */
final class DataPlane {
  /** The most records in an upsert, and the most ids in a fetch or a delete. */
  static final int MAX_RECORDS = 1000;

  /** The failures that say nothing about an index, so that what is known of it still holds. */
  private static final Set<Kind> OUTAGES =
      Set.of(Kind.THROTTLED, Kind.UNAVAILABLE, Kind.TIMEOUT, Kind.SERVER_ERROR);

  /** Pinecone allows 5,000. The margin keeps a sixth full request out of any one second. */
  private static final int DELETES_PER_SECOND = 4_800;

  private static final Pattern PER_SECOND_LIMIT = Pattern.compile("per second|QPS");
  private static final Duration LIMIT_PAUSE = Duration.ofMillis(250);

  private final String host;
  private final Pacer deletes;
  private final NamespaceSchemas namespaces;
  private final RecentUpserts upserts;

  DataPlane(String host, LongSupplier ticker) {
    this.host = host;
    this.deletes = new Pacer(DELETES_PER_SECOND, ticker);
    this.namespaces = new NamespaceSchemas(host, ticker);
    this.upserts = new RecentUpserts(ticker);
  }

  String host() {
    return host;
  }

  NamespaceSchemas namespaces() {
    return namespaces;
  }

  RecentUpserts upserts() {
    return upserts;
  }

  Statistics statistics(Session session, @Nullable String namespace, Clause where) {
    return session.send(Statistics.request(where).host(host), in -> Statistics.read(in, namespace));
  }

  long count(Session session, Scope scope, Clause where) {
    return statistics(session, scope.namespace(), where).count();
  }

  /** Returns nothing if the answer cannot be had just now. */
  static <T> Optional<T> unlessDown(Supplier<Optional<T>> question) {
    try {
      return question.get();
    } catch (BackendException e) {
      if (!OUTAGES.contains(e.kind())) {
        throw e;
      }
      return Optional.empty();
    }
  }

  Request get(Scope scope, String... path) {
    return Request.get(path).host(host).query("namespace", scope.namespace());
  }

  /** Returns a POST of an object with the given members and the namespace. */
  Request post(Scope scope, Request.Body members, String... path) {
    return Request.post(path)
        .host(host)
        .body(
            out -> {
              members.write(out.beginObject());
              if (scope.namespace() != null) {
                out.field("namespace", scope.namespace());
              }
              out.endObject();
            });
  }

  /** Waits until so many more records may be deleted by id. */
  void awaitTurnToDelete(Session session, int records) {
    Duration wait = deletes.book(records);
    if (!wait.isZero()) {
      session.pause(wait, "Pinecone's limit of 5,000 deleted records a second");
    }
  }

  /** Returns nothing for a namespace that has never been written to, and so does not exist. */
  static <T> Optional<T> send(Session session, Request request, Session.Parser<T> parser) {
    try {
      return Optional.of(session.send(request, parser));
    } catch (BackendException e) {
      if (e.kind() == Kind.NOT_FOUND && e.getMessage().contains("Namespace not found")) {
        return Optional.empty();
      }
      throw e;
    }
  }

  /**
   * Like {@link #send}, for one of a call's many requests. They reach a per-second limit by their
   * number alone, and the store's retries can end before that second does. So this waits for as
   * long as the call's deadline allows.
   */
  static <T> Optional<T> sendPatiently(Session session, Request request, Session.Parser<T> parser) {
    while (true) {
      try {
        return send(session, request, parser);
      } catch (BackendException e) {
        if (e.kind() != Kind.THROTTLED || !PER_SECOND_LIMIT.matcher(e.getMessage()).find()) {
          throw e;
        }
        session.pause(LIMIT_PAUSE, "Pinecone's rate limit (" + e.getMessage() + ")");
      }
    }
  }
}
