package dev.cistern.vector.chroma.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Lists;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Session;
import java.util.ArrayList;
import java.util.List;

/**
 * Sends the requests for one collection's records, which name it by its UUID. Each body is an
 * object, of which the caller writes the members.
 */
record Endpoint(Database database, String id) {
  <T> T read(Session session, String operation, Request.Body members, Session.Parser<T> parser) {
    return session.send(post(operation, members).readOnly(), parser);
  }

  /** Requires an object in reply, so that a proxy's page with status 200 is no success. */
  void write(Session session, String operation, Request.Body members) {
    session.send(post(operation, members), JsonIn::nextFields);
  }

  /** Returns these columns of the records that the members select. */
  List<Row> get(Session session, List<String> columns, Request.Body members) {
    Request.Body all = out -> members.write(out.field("include", columns));
    return read(session, "get", all, in -> ChromaRecords.readGet(in, columns));
  }

  List<Row> get(Session session, List<String> columns, List<String> ids) {
    return get(session, columns, out -> out.field("ids", ids));
  }

  /** Lists the ids that meet a clause, oldest first, in as many replies as they need. */
  List<String> ids(Session session, Clause<Condition> where, long offset, int limit) {
    Request.Body members =
        out ->
            Condition.write(
                where,
                out.field("include", List.of()).field("offset", offset).field("limit", limit));
    try {
      return read(
          session,
          "get",
          members,
          in -> in.nextMember("ids", ids -> ids.nextList(JsonIn::nextString)));
    } catch (BackendException e) {
      int half = Lists.halved(limit, e);
      List<String> ids = new ArrayList<>(ids(session, where, offset, half));
      ids.addAll(ids.size() < half ? List.of() : ids(session, where, offset + half, limit - half));
      return ids;
    }
  }

  /** Counts the records of all namespaces. */
  long count(Session session) {
    return session.send(
        Request.get(database.path("collections", id, "count")), in -> in.tree().getAsLong());
  }

  private Request post(String operation, Request.Body members) {
    return Request.post(database.path("collections", id, operation)).members(members);
  }
}
