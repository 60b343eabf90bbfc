package dev.cistern.vector.chroma.internal;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;

/** Sends the requests for one collection's records, which name it by its UUID. */
record Endpoint(Database database, Description description) {
  CollectionInfo info() {
    return description.info();
  }

  /** Posts an object, of which {@code members} writes the inside. */
  <T> T post(Session session, String operation, Request.Body members, Session.Parser<T> parser) {
    Request.Body body =
        out -> {
          members.write(out.beginObject());
          out.endObject();
        };
    return session.send(Request.post(path(operation)).body(body), parser);
  }

  /** Counts the records of all namespaces. */
  long count(Session session) {
    return session.send(Request.get(path("count")), in -> in.tree().getAsLong());
  }

  private String[] path(String operation) {
    return database.path("collections", description.id(), operation);
  }
}
