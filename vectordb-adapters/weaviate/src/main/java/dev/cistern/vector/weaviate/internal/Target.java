package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import java.time.Duration;
import java.util.function.Function;

/**
 * Runs a read or a delete whose class or tenant may not exist. A node that has just restarted says
 * so of those that it has yet to hear of, so that answer is checked with the cluster's leader.
 */
final class Target {
  private static final Duration POLL = Duration.ofMillis(200);

  private Target() {}

  /**
   * Returns {@code nothing} for a tenant that was never written to. If the server refuses a value
   * for being all stop words, the call is given a clause that lets more through.
   */
  static <T> T call(
      Session session,
      WeaviateSchema schema,
      Scope scope,
      Clause<Condition> where,
      Function<Clause<Condition>, T> call,
      T nothing) {
    while (true) {
      try {
        return call.apply(where);
      } catch (BackendException e) {
        if (WeaviateErrors.hasOnlyStopWords(e) && !Condition.withoutWords(where).equals(where)) {
          return call(session, schema, scope, Condition.withoutWords(where), call, nothing);
        }
        String tenant = schema.tenant(scope);
        if (tenant != null && WeaviateErrors.lacksTenant(e)) {
          if (!exists(session, Request.get("v1", "schema", schema.address(), "tenants", tenant))) {
            return nothing;
          }
        } else if (!WeaviateErrors.lacksClass(e.getMessage())
            || !exists(session, Request.get("v1", "schema", schema.address()))) {
          throw e;
        }
      }
      session.pause(POLL, "the node to catch up with the cluster's schema");
    }
  }

  private static boolean exists(Session session, Request request) {
    return WeaviateErrors.ifPermitted(() -> session.sendIfFound(request, JsonIn::tree).isPresent())
        .orElse(false); // such a key has only the node's word
  }
}
