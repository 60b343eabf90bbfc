package dev.cistern.vector.pinecone.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The requests to one index's own host, kept within Pinecone's rates. */
record DataPlane(String host, Pacer deletes, NamespaceSchemas namespaces) {
  /** The most records in an upsert, and the most ids in a fetch or a delete. */
  static final int MAX_RECORDS = 1000;

  /** Pinecone allows 5,000. The margin keeps a sixth full request out of any one second. */
  private static final int DELETES_PER_SECOND = 4_800;

  private static final Pattern PER_SECOND_LIMIT = Pattern.compile("per second|QPS");

  DataPlane(String host, LongSupplier ticker) {
    this(host, new Pacer(DELETES_PER_SECOND, ticker), new NamespaceSchemas(host, ticker));
  }

  Statistics statistics(Session session, @Nullable String namespace, Clause<Condition> where) {
    return session.send(Statistics.request(where).host(host), in -> Statistics.read(in, namespace));
  }

  long count(Session session, Scope scope, Clause<Condition> where) {
    return statistics(session, scope.namespace(), where).count();
  }

  Request get(Scope scope, String... path) {
    return Request.get(path).host(host).query("namespace", scope.namespace());
  }

  /** Returns a POST of an object with the given members and the namespace. */
  Request post(Scope scope, Request.Body members, String... path) {
    return Request.post(path)
        .host(host)
        .members(
            out -> {
              members.write(out);
              if (scope.namespace() != null) {
                out.field("namespace", scope.namespace());
              }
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
    return BackendException.emptyIf(
        e -> e.kind() == Kind.NOT_FOUND && e.getMessage().contains("Namespace not found"),
        () -> session.send(request, parser));
  }

  /**
   * Like {@link #send}, for one of a call's many requests, which reach a per-second limit by their
   * number alone.
   */
  static <T> Optional<T> sendPatiently(Session session, Request request, Session.Parser<T> parser) {
    return session.patiently(PER_SECOND_LIMIT, () -> send(session, request, parser));
  }
}
