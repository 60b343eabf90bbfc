package dev.cistern.vector.milvus.internal;

import com.google.gson.JsonElement;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds and sends the requests about one collection, or about its database. */
record MilvusApi(@Nullable String database, @Nullable String collection) {
  private static final Duration LOAD_POLL = Duration.ofMillis(100);
  private static final Set<String> WRITES = Set.of("create", "drop", "upsert", "delete");

  MilvusApi on(String name) {
    return new MilvusApi(database, name);
  }

  /** Returns a request whose body has the names of the database and collection, then these. */
  Request request(String resource, String action, Request.Body members) {
    Request request = Request.post("v2", "vectordb", resource, action);
    return (WRITES.contains(action) ? request : request.readOnly())
        .header("Accept-Type-Allow-Int64", "true")
        .members(
            out -> {
              if (database != null) {
                out.field("dbName", database);
              }
              if (collection != null) {
                out.field("collectionName", collection);
              }
              members.write(out);
            });
  }

  Request request(String resource, String action) {
    return request(resource, action, out -> {});
  }

  /** Sends a request and returns its small {@code data}. */
  JsonElement send(Session session, Request request) {
    return send(session, request, JsonIn::tree).data();
  }

  <T> Reply<T> send(Session session, Request request, JsonIn.Element<T> data) {
    // Without this the server gives up after 30 s, whatever the caller allows.
    request.header("Request-Timeout", Long.toString(session.remaining().toSeconds() + 1));
    return session.send(request, in -> Reply.read(in, data));
  }

  /** Brings the collection into memory, without which Milvus reads nothing. */
  void load(Session session) {
    send(session, request("collections", "load"));
    awaitLoad(session);
  }

  void awaitLoad(Session session) {
    while (!isLoaded(session)) {
      session.pause(LOAD_POLL, "the collection to be loaded");
    }
  }

  private boolean isLoaded(Session session) {
    Request request = request("collections", "get_load_state");
    return send(session, request, in -> in.nextMember("loadState", JsonIn::nextString))
        .data()
        .equals("LoadStateLoaded");
  }
}
