package dev.cistern.vector.chroma.internal;

import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import java.util.Arrays;
import java.util.Optional;

/** One database of one tenant, which is where Chroma keeps collections. */
record Database(String tenant, String name) {
  /** Returns the segments of a path below the database. */
  String[] path(String... below) {
    String[] base = {"api", "v2", "tenants", tenant, "databases", name};
    String[] path = Arrays.copyOf(base, base.length + below.length);
    System.arraycopy(below, 0, path, base.length, below.length);
    return path;
  }

  Optional<ChromaSchema> describe(Session session, String collection) {
    return session.sendIfFound(Request.get(path("collections", collection)), ChromaSchema::read);
  }
}
