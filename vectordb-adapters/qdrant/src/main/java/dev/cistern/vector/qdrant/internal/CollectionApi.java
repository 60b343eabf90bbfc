package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Batch;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.Session;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Qdrant's requests on one collection. Each method sends one. */
record CollectionApi(Layout layout, Points points) {
  /** A search with the condition that is sent in place of its filter. */
  record Query(Search search, Condition where) {}

  void upsert(Session session, boolean wait, Batch batch) {
    Request.Body body =
        out -> {
          batch.writeTo(out.beginObject().beginArray("points"));
          out.endArray().endObject();
        };
    update(session, wait, Request.put("collections", layout.name(), "points").body(body));
  }

  void delete(Session session, boolean wait, List<String> ids) {
    Request.Body body = out -> PointIds.writeAll(ids, out.beginObject().name("points")).endObject();
    update(session, wait, post("delete", body));
  }

  void delete(Session session, boolean wait, Condition where) {
    update(
        session, wait, post("delete", out -> where.writeAsFilter(out.beginObject()).endObject()));
  }

  void index(Session session, String field, Request.Body schema) {
    Request.Body body =
        out -> {
          schema.write(out.beginObject().field("field_name", field).name("field_schema"));
          out.endObject();
        };
    update(session, true, Request.put("collections", layout.name(), "index").body(body));
  }

  List<Row> fetch(Session session, List<String> ids) {
    Request.Body body =
        out ->
            points.select(true, PointIds.writeAll(ids, out.beginObject().name("ids"))).endObject();
    Request request = Request.post("collections", layout.name(), "points").body(body);
    return result(session, request, points::readAll);
  }

  long count(Session session, Condition where) {
    return result(
        session,
        post("count", out -> begin(where, out).field("exact", true).endObject()),
        in -> in.nextMember("count", JsonIn::nextLong));
  }

  /** Returns each query's rows. */
  List<List<Row>> search(Session session, List<Query> queries) {
    if (queries.size() == 1) {
      Request request = post("query", out -> write(queries.get(0), out));
      return List.of(result(session, request, points::readMatches));
    }
    Request.Body body =
        out -> {
          out.beginObject().beginArray("searches");
          for (Query query : queries) {
            write(query, out);
          }
          out.endArray().endObject();
        };
    Request request =
        Request.post("collections", layout.name(), "points", "query", "batch").body(body);
    List<List<Row>> results = result(session, request, in -> in.nextList(points::readMatches));
    if (results.size() != queries.size()) {
      throw BackendException.badResponse(
          queries.size() + " searches got " + results.size() + " results");
    }
    return results;
  }

  /**
   * Returns a page of points, in the order of their ids.
   *
   * @param parts writes the members that say what to return of each point
   */
  Page scroll(
      Session session, Condition where, @Nullable Object offset, int limit, Request.Body parts) {
    Request.Body body =
        out -> {
          begin(where, out).field("limit", Math.min(limit, layout.strictMode().maxPage()));
          if (offset != null) {
            PointIds.write((String) offset, out.name("offset"));
          }
          parts.write(out);
          out.endObject();
        };
    return result(session, post("scroll", body), points::readPage);
  }

  private void write(Query query, JsonOut out) throws IOException {
    Search search = query.search();
    begin(query.where(), out).field("query", search.vector()).field("limit", search.limit());
    if (!points.vectorName().isEmpty()) {
      out.field("using", points.vectorName());
    }
    points.select(search.withVectors(), out).endObject();
  }

  private Request post(String action, Request.Body body) {
    return Request.post("collections", layout.name(), "points", action).body(body);
  }

  /** Opens a request's object, with the filter if there is one. */
  private static JsonOut begin(Condition where, JsonOut out) throws IOException {
    out.beginObject();
    return where.equals(Condition.ALL) ? out : where.writeAsFilter(out);
  }

  private static <T> T result(Session session, Request request, JsonIn.Element<T> result) {
    return session.send(request, in -> in.nextMember("result", result));
  }

  /** Sends a write. The server reports one that it has not applied in time as a success. */
  private void update(Session session, boolean wait, Request request) {
    request.query("wait", Boolean.toString(wait));
    // Unless one replica orders them, writes that race leave the copies of a point different.
    request.query("ordering", layout.replicated() ? "medium" : null);
    result(
        session,
        request,
        in -> {
          String status = in.nextMember("status", JsonIn::nextString);
          if (wait && !status.equals("completed")) {
            throw new BackendException(
                Kind.TIMEOUT, "the write is logged but not yet applied: its status is " + status);
          }
          return status;
        });
  }
}
