package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import java.io.IOException;
import java.util.List;

/** Deletes one tenant's objects. */
record ObjectDeleter(Session session, ClassSchema schema, Scope scope) {
  // BatchDeleteRequest
  private static final int COLLECTION = 1;
  private static final int FILTERS = 2;
  private static final int CONSISTENCY = 5;
  private static final int TENANT = 6;

  // BatchDeleteReply, and each object in it
  private static final int FAILED = 2;
  private static final int DELETED = 4;
  private static final int OBJECTS = 5;
  private static final int OBJECT_ERROR = 3;

  void delete(List<String> ids) {
    delete(Where.idIn(ids), ids.size());
  }

  void delete(Where where) {
    if (!where.equals(Where.NONE)) {
      delete(where.equals(Where.ALL) ? Where.EXISTING : where, Long.MAX_VALUE);
    }
  }

  /**
   * One request deletes up to the server's {@code QUERY_MAXIMUM_RESULTS}, and does not say whether
   * that cut it short. So this goes on until a request deletes nothing, or less than the one
   * before.
   */
  private void delete(Where where, long most) {
    long before = 0;
    for (long left = most; left > 0; left -= before) {
      long deleted =
          Target.call(
              session,
              schema,
              scope,
              () -> Rpc.BATCH_DELETE.call(session, out -> write(where, out), Outcome::deleted),
              0L);
      if (deleted == 0 || deleted < before) {
        return;
      }
      before = deleted;
    }
  }

  private void write(Where where, ProtoOut out) {
    out.string(COLLECTION, schema.address()).message(FILTERS, where::write);
    out.integer(CONSISTENCY, schema.writeLevel(scope));
    String tenant = schema.tenant(scope);
    if (tenant != null) {
      out.string(TENANT, tenant);
    }
  }

  private static final class Outcome {
    private long deleted;
    private long failed;
    private String error = "";

    static long deleted(ProtoIn in) throws IOException {
      Outcome outcome = new Outcome();
      in.message(field -> outcome.read(in, field));
      if (outcome.failed > 0) {
        // Without a reason it is taken for a replica's failure, as the filter itself was accepted.
        boolean passing = outcome.error.isEmpty() || Errors.isOutage(outcome.error);
        throw new BackendException(
            passing ? Kind.UNAVAILABLE : Kind.REJECTED,
            outcome.failed + " objects could not be deleted " + outcome.error);
      }
      return outcome.deleted;
    }

    private void read(ProtoIn in, int field) throws IOException {
      switch (field) {
        case DELETED -> deleted = in.integer();
        case FAILED -> failed = in.integer();
        case OBJECTS -> error = in.single(OBJECT_ERROR, ProtoIn::string, error);
        default -> in.skip();
      }
    }
  }
}
