package dev.cistern.vector.weaviate.internal;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Trees;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * Deletes one tenant's objects. Each request takes up to {@code QUERY_MAXIMUM_RESULTS} of them.
 *
 * <p>REST is used where it can be, since the gRPC method needs the permission to read as well, and
 * cannot say why a shard refused. But only that method has the server note the time of a delete.
 * Without one, a replica that missed the delete wins against it, and the object comes back.
 */
record ObjectDeleter(Session session, WeaviateSchema schema, Scope scope) {
  // BatchDeleteRequest
  private static final int COLLECTION = 1;
  private static final int FILTERS = 2;
  private static final int CONSISTENCY = 5;
  private static final int TENANT = 6;
  // BatchDeleteReply
  private static final int FAILED = 2;
  private static final int SUCCESSFUL = 4;

  void delete(Clause<Condition> where) {
    Clause<Condition> existing = Condition.amongExisting(where);
    long before = 1;
    for (boolean more = true; more; ) {
      if (schema.replicated()) {
        long deleted = Target.call(session, schema, scope, existing, this::deleteOnReplicas, 0L);
        more =
            deleted >= before; // its reply does not give the limit, but a lower count is under it
        before = deleted;
      } else {
        more = Target.call(session, schema, scope, existing, this::deleteSome, false);
      }
    }
  }

  /** Returns how many objects were deleted. */
  private long deleteOnReplicas(Clause<Condition> where) {
    String tenant = schema.tenant(scope);
    return Rpc.BATCH_DELETE.call(
        session,
        out -> {
          out.string(COLLECTION, schema.address()).message(FILTERS, Condition.proto(where));
          out.integer(CONSISTENCY, schema.consistencyLevel(scope));
          if (tenant != null) {
            out.string(TENANT, tenant);
          }
        },
        ObjectDeleter::deleted);
  }

  private static long deleted(ProtoIn in) throws IOException {
    long[] counts = new long[SUCCESSFUL + 1];
    in.message(
        field -> {
          if (field == FAILED || field == SUCCESSFUL) {
            counts[field] = in.integer();
          } else {
            in.skip();
          }
        });
    if (counts[FAILED] > 0) { // it may have stopped waiting for a replica that goes on
      throw new BackendException(
          Kind.TIMEOUT, counts[FAILED] + " objects were not deleted on enough replicas");
    }
    return counts[SUCCESSFUL];
  }

  /** Returns what a delete would report of the objects that any replica finds, and deletes none. */
  JsonElement dryRun(Clause<Condition> where) {
    return Target.call(
        session,
        schema,
        scope,
        Condition.amongExisting(where),
        sent ->
            session.send(
                request(sent, Map.of("output", "verbose", "dryRun", true))
                    .query("consistency_level", "ALL")
                    .readOnly(),
                in -> in.nextMember("results", JsonIn::tree)),
        JsonNull.INSTANCE);
  }

  private boolean deleteSome(Clause<Condition> where) {
    return session.send(
        request(where, Map.of("output", "minimal")),
        in -> mayHaveMore(in.nextMember("results", JsonIn::tree)));
  }

  private Request request(Clause<Condition> where, Map<String, ?> settings) {
    Map<String, Object> match = Map.of("class", schema.address(), "where", Condition.json(where));
    return Request.delete("v1", "batch", "objects")
        .query("tenant", schema.tenant(scope))
        .members(out -> out.field("match", match).fields(settings));
  }

  /** The number of matches is itself cut to the limit. */
  private static boolean mayHaveMore(JsonElement results) {
    if (Trees.number(results, "failed") > 0) {
      List<String> reasons =
          Trees.objects(results, "objects").stream()
              .flatMap(object -> Trees.objects(object, "errors", "error").stream())
              .map(error -> Trees.string(error, "message"))
              .toList();
      WeaviateErrors.throwIfOfWholeRequest(reasons);
      String why = reasons.isEmpty() ? "no reason was given" : reasons.get(0);
      throw new BackendException(Kind.REJECTED, "not all objects could be deleted: " + why);
    }
    return Trees.number(results, "successful") > 0
        && Trees.number(results, "matches") >= Trees.number(results, "limit");
  }
}
