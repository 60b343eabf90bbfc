package dev.cistern.vector.weaviate.internal;

import com.google.gson.JsonElement;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Deletes one tenant's objects, over REST. The gRPC method would need the permission to read as
 * well, and cannot say why a shard refused.
 */
record ObjectDeleter(Session session, ClassSchema schema, Scope scope) {
  /** Takes a request for each {@code QUERY_MAXIMUM_RESULTS} objects, 10,000 by default. */
  void delete(Where where) {
    if (where.equals(Where.NONE)) {
      return;
    }
    Where sent = where.equals(Where.ALL) ? Where.EXISTING : where;
    Map<String, Object> match = Map.of("class", schema.address(), "where", sent.json());
    Request request =
        Request.delete("v1", "batch", "objects")
            .query("tenant", schema.tenant(scope))
            .query("consistency_level", schema.writesToAll(scope) ? "ALL" : null)
            .body(out -> out.value(Map.of("match", match, "output", "minimal")));
    Supplier<Boolean> round =
        () -> session.send(request, in -> mayHaveMore(in.nextMember("results", JsonIn::tree)));
    for (boolean more = true; more; ) {
      more = Target.call(session, schema, scope, round, false);
    }
  }

  /** The number of matches is itself cut to the limit. */
  private static boolean mayHaveMore(JsonElement results) {
    if (Trees.number(results, "failed") > 0) {
      String why =
          Trees.objects(results, "objects").stream()
              .map(object -> Trees.messages(object, "errors", "error"))
              .findFirst()
              .orElse("no reason was given");
      Errors.throwIfOfWholeRequest(why);
      throw new BackendException(Kind.REJECTED, "not all objects could be deleted: " + why);
    }
    return Trees.number(results, "successful") > 0
        && Trees.number(results, "matches") >= Trees.number(results, "limit");
  }
}
