package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Runs a read or a delete whose class or tenant may not exist. A node that has just restarted says
 * so of those that it has yet to hear of, so that answer is checked with the cluster's leader.
 */
final class Target {
  private static final Duration POLL = Duration.ofMillis(200);

  private Target() {}

  /** Returns {@code nothing} for a tenant that was never written to. */
  static <T> T call(Session session, ClassSchema schema, Scope scope, Supplier<T> call, T nothing) {
    while (true) {
      try {
        return call.get();
      } catch (BackendException e) {
        String tenant = schema.tenant(scope);
        if (tenant != null && Errors.lacksTenant(e)) {
          if (!exists(session, Request.get("v1", "schema", schema.address(), "tenants", tenant))) {
            return nothing;
          }
        } else if (!Errors.lacksClass(e.getMessage())
            || !exists(session, Request.get("v1", "schema", schema.address()))) {
          throw e;
        }
      }
      session.pause(POLL, "the node to catch up with the cluster's schema");
    }
  }

  private static boolean exists(Session session, Request request) {
    try {
      return session.sendIfFound(request, JsonIn::tree).isPresent();
    } catch (BackendException e) {
      if (e.status() != 403) {
        throw e;
      }
      return false; // this key has only the node's word
    }
  }
}
