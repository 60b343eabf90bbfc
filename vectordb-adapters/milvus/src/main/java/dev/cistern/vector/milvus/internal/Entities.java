package dev.cistern.vector.milvus.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * Sends the requests that read and write a collection's rows: to the namespace's partition, with
 * the consistency that the view asks for, and once the collection is loaded.
 *
 * @param strongByDefault whether the collection's own consistency level is {@code Strong}
 * @param queriesTakeConsistency whether the server is known to follow a query's level. The API does
 *     not tell its version.
 * @param searchVectors the most vectors that the server is thought to take in a search
 */
record Entities(
    MilvusApi api,
    MilvusSchema schema,
    MilvusRecords records,
    boolean strongByDefault,
    AtomicBoolean queriesTakeConsistency,
    AtomicInteger searchVectors) {
  private static final Pattern PARTITION_NAME = Pattern.compile("\\w{1,255}");
  private static final String CONSISTENCY = "consistencyLevel";
  private static final Pattern RATE_LIMIT = Pattern.compile("rate limit exceeded");

  /** Returns the first rows by key. A namespace that has never been written to has none. */
  List<Row> query(Session session, Scope scope, String expression, int limit, Parts parts) {
    Request.Body members =
        out -> out.field("limit", limit).field("outputFields", schema.outputFields(parts));
    return read(session, "query", scope, expression, members, in -> records.read(in, false))
        .map(Reply::data)
        .orElse(List.of());
  }

  List<Row> fetch(Session session, Scope scope, List<String> ids, Parts parts) {
    // Not entities/get, which pastes ids into an expression without escaping them. Other clients
    // can insert an id twice, and copies count towards the limit, so it is the highest allowed.
    return query(session, scope, schema.idIn(ids), 16_383, parts);
  }

  long count(Session session, Scope scope, String expression) {
    // A limit of 0 turns off the default one, which older releases refuse beside a count.
    Request.Body count = out -> out.field("outputFields", List.of("count(*)")).field("limit", 0);
    JsonIn.Element<Long> row = in -> in.nextMember("count(*)", JsonIn::nextLong);
    List<Long> rows =
        read(session, "query", scope, expression, count, row).map(Reply::data).orElse(List.of(0L));
    if (rows.size() != 1) {
      throw BackendException.badResponse("a count came back as " + rows.size() + " rows");
    }
    return rows.get(0);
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
                schema.partitioned() ? out.field("partitionName", partition(scope)) : out);
    return session.patiently(RATE_LIMIT, () -> sendLoaded(session, action, body, data));
  }

  void createPartition(Session session, Scope scope) {
    Request.Body name = out -> out.field("partitionName", partition(scope));
    api.send(session, api.request("partitions", "create", name));
  }

  /** Sends a query or a search. Returns nothing if the namespace has never been written to. */
  <T> Optional<Reply<List<T>>> read(
      Session session,
      String action,
      Scope scope,
      String expression,
      Request.Body members,
      JsonIn.Element<T> row) {
    Request.Body body =
        out -> {
          if (schema.partitioned()) { // a read that names no partition covers them all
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
   * Refuses queries that could miss a write which they are to see. Before 2.5.12 a query ignores
   * the level that it asks for, and has the collection's. So this asks for one that does not exist:
   * only a server that reads the level objects.
   */
  void checkConsistency(Session session, Scope scope) {
    if (!scope.immediate() || strongByDefault || queriesTakeConsistency.get()) {
      return;
    }
    Request.Body noSuchLevel =
        out ->
            out.field("filter", schema.anyId())
                .field("outputFields", List.of(schema.id().name()))
                .field("limit", 1)
                .field(CONSISTENCY, "CisternVersionCheck");
    try {
      sendLoaded(session, "query", noSuchLevel, JsonIn::tree).checkSuccess();
    } catch (BackendException e) {
      if (e.kind() != Kind.REJECTED || !e.getMessage().contains(CONSISTENCY)) {
        throw e;
      }
      queriesTakeConsistency.set(true);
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
