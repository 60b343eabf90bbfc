package dev.cistern.vector.milvus.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Sends the requests that read and write a collection's rows: to the namespace's partition, with
 * the consistency that the view asks for, and once the collection is loaded.
 *
 * @param strongByDefault whether the collection's own consistency level is {@code Strong}
 */
record Entities(MilvusApi api, Layout layout, boolean strongByDefault, ServerFacts server) {
  private static final Pattern PARTITION_NAME = Pattern.compile("\\w{1,255}");
  private static final String CONSISTENCY = "consistencyLevel";
  private static final Duration RATE_LIMIT_PAUSE = Duration.ofMillis(250);

  /** Returns nothing if no row can match, or if the namespace has never been written to. */
  <T> Optional<List<T>> query(
      Session session,
      Scope scope,
      String expression,
      Request.Body members,
      JsonIn.Element<T> row) {
    if (scope.immediate() && !strongByDefault && !server.queriesTakeConsistency()) {
      checkQueriesTakeConsistency(session);
    }
    return read(session, "query", scope, expression, members, row).map(Reply::data);
  }

  /** Like {@link #query}, but with the whole reply, which says where each vector's rows end. */
  <T> Optional<Reply<List<T>>> search(
      Session session,
      Scope scope,
      String expression,
      Request.Body members,
      JsonIn.Element<T> row) {
    return read(session, "search", scope, expression, members, row);
  }

  /**
   * Sends an upsert or a delete. Milvus limits writes in bytes a second, and lets a large one
   * through on credit. Those that follow are refused until that is paid off, which can outlast the
   * store's retries, so they wait for as long as the call's deadline allows.
   */
  <T> Reply<T> write(
      Session session, String action, Scope scope, Request.Body members, JsonIn.Element<T> data) {
    Request.Body body =
        out ->
            members.write(
                layout.partitioned() ? out.field("partitionName", partition(scope)) : out);
    while (true) {
      try {
        return sendLoaded(session, action, body, data);
      } catch (BackendException e) {
        if (e.kind() != Kind.THROTTLED || !e.getMessage().contains("rate limit exceeded")) {
          throw e;
        }
        session.pause(RATE_LIMIT_PAUSE, "the server's limit on the rate of writes");
      }
    }
  }

  void createPartition(Session session, Scope scope) {
    Request.Body name = out -> out.field("partitionName", partition(scope));
    api.send(session, api.request("partitions", "create", name));
  }

  private <T> Optional<Reply<List<T>>> read(
      Session session,
      String action,
      Scope scope,
      String expression,
      Request.Body members,
      JsonIn.Element<T> row) {
    if (expression.equals(Expressions.NONE)) {
      return Optional.empty();
    }
    Request.Body body =
        out -> {
          if (layout.partitioned()) { // a read that names no partition covers them all
            out.field("partitionNames", List.of(partition(scope)));
          }
          if (!expression.equals(Expressions.ALL)) {
            out.field("filter", expression);
          }
          members.write(out.field(CONSISTENCY, scope.immediate() ? "Strong" : "Bounded"));
        };
    return Optional.of(sendLoaded(session, action, body, in -> in.nextList(row)))
        .filter(reply -> !reply.lacksPartition());
  }

  /**
   * Before 2.5.12 a query ignores the level that it asks for, and has the collection's. So this
   * asks for one that does not exist: only a server that reads the level objects.
   */
  private void checkQueriesTakeConsistency(Session session) {
    Request.Body noSuchLevel =
        out ->
            out.field("filter", new Expressions(layout).anyId())
                .field("outputFields", List.of(layout.id().name()))
                .field("limit", 1)
                .field(CONSISTENCY, "CisternVersionCheck");
    try {
      sendLoaded(session, "query", noSuchLevel, JsonIn::tree).checkSuccess();
    } catch (BackendException e) {
      if (e.kind() != Kind.REJECTED || !e.getMessage().contains(CONSISTENCY)) {
        throw e;
      }
      server.confirmQueriesTakeConsistency();
      return;
    }
    throw BackendException.unsupported(
        "this read could miss a recent write, as the collection's consistency level is not Strong"
            + " and only Milvus 2.5.12 or newer lets a query ask for that; upgrade the server, or"
            + " read through withVisibility(Visibility.EVENTUAL)");
  }

  private <T> Reply<T> sendLoaded(
      Session session, String action, Request.Body body, JsonIn.Element<T> data) {
    Reply<T> reply = api.send(session, api.request("entities", action, body), data);
    if (!reply.needsLoading()) {
      return reply;
    }
    api.load(session);
    return api.send(session, api.request("entities", action, body), data);
  }

  private static String partition(Scope scope) {
    return scope.storedNamespace(PARTITION_NAME, "_default");
  }
}
