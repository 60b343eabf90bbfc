package dev.cistern.vector.opensearch.internal;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Lists;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Session;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads documents by id or by a clause. The server's own call by id looks on one shard only and
 * ignores an alias's filter, so where either matters the ids are searched for.
 */
final class Reads {
  private final OpenSearchSchema schema;
  private final OpenSearchRecords records;
  private final Replies replies;
  private final String name;
  private final boolean storesVector;

  Reads(OpenSearchSchema schema, OpenSearchRecords records, CollectionInfo info) {
    this.schema = schema;
    this.records = records;
    this.replies = new Replies(records, info.metric());
    this.name = info.name();
    this.storesVector = schema.keepsInSource(schema.vector().name());
  }

  List<Row> fetch(Session session, List<String> ids, Parts parts) {
    if (schema.isFiltered()) {
      return find(session, ids, parts);
    }
    Map<String, Map<String, String>> places = new LinkedHashMap<>();
    if (!schema.needsRouting()) {
      ids.forEach(id -> places.put(id, Map.of("_id", id)));
    }
    // A search tells where they are, but only a get is sure to have the latest write.
    for (Row row : schema.mayBeRouted() ? find(session, ids, Parts.IDS) : List.<Row>of()) {
      String routing = Document.of(row).routing;
      if (routing != null) {
        places.put(row.id(), Map.of("_id", row.id(), "routing", routing));
      }
    }
    if (places.isEmpty()) {
      return List.of();
    }
    List<String> unread = unreadFields(parts);
    return session.send(
        Request.post(name, "_mget")
            .readOnly()
            .query("_source_excludes", unread.isEmpty() ? null : String.join(",", unread))
            .body(out -> out.value(Map.of("docs", places.values()))),
        in -> replies.documents(in, parts));
  }

  /** Searches for ids, and refuses one that several documents have. */
  List<Row> find(Session session, List<String> ids, Parts parts) {
    List<Row> rows = new ArrayList<>();
    for (List<String> some : Lists.split(ids, Math.max(1, schema.window() - 1))) {
      rows.addAll(sample(session, name, Condition.ids(some), some.size() + 1, parts));
    }
    Set<String> seen = new HashSet<>();
    for (Row row : rows) {
      if (!seen.add(row.id())) {
        throw BackendException.unsupported(
            "several documents have the id \""
                + row.id()
                + "\", under different routing values;"
                + " deleting the id deletes them all");
      }
    }
    return rows;
  }

  /** It does not sort, as sorting by {@code _id} has the server load every id into its heap. */
  List<Row> sample(Session session, String target, Clause<Condition> where, int most, Parts parts) {
    int size = Math.min(most, schema.window());
    return hits(session, target, body(size, Condition.query(where).json(), parts), parts).rows();
  }

  Page scan(
      Session session,
      Clause<Condition> where,
      @Nullable Object cursor,
      int pageSize,
      Parts parts) {
    int size = Math.min(pageSize, schema.window());
    Map<String, Object> body = body(size, Condition.query(where).json(), parts);
    body.put("sort", List.of(schema.hasOwnLayout() ? OwnRecords.KEY : "_id"));
    if (cursor != null) {
      body.put("search_after", List.of(cursor));
    }
    List<Row> rows = hits(session, name, body, parts).rows();
    if (rows.size() < size) {
      return new Page(rows, null);
    }
    // Other shards may have the last id too, so the next page starts with it.
    String last = rows.get(size - 1).id();
    if (schema.mayBeRouted() && !rows.get(0).id().equals(last)) {
      rows = rows.stream().filter(row -> !row.id().equals(last)).toList();
    }
    return new Page(rows, rows.get(rows.size() - 1).id());
  }

  long count(Session session, Clause<Condition> where) {
    Map<String, ?> body =
        Map.of("size", 0, "track_total_hits", true, "query", Condition.query(where).json());
    return hits(session, name, body, Parts.IDS).total();
  }

  /** Runs searches in one request. */
  List<Replies.Hits> search(Session session, List<Map<String, ?>> bodies) {
    if (bodies.size() == 1) {
      return List.of(hits(session, name, bodies.get(0), Parts.WHOLE));
    }
    Request request =
        Request.post(name, "_msearch")
            .readOnly()
            .header("Content-Type", "application/x-ndjson")
            .body(
                out -> {
                  for (Map<String, ?> body : bodies) {
                    out.value(Map.of()).newline().value(body).newline();
                  }
                });
    JsonIn.Element<Replies.Hits> one = in -> replies.hits(in, Parts.WHOLE);
    return session.send(request, in -> in.nextMember("responses", all -> all.nextList(one)));
  }

  Map<String, Object> body(int size, Map<String, ?> query, Parts parts) {
    Map<String, Object> body = new LinkedHashMap<>();
    body.put("size", size);
    body.put("track_total_hits", false);
    body.put("_source", parts == Parts.IDS ? false : Map.of("excludes", unreadFields(parts)));
    body.put("query", query);
    return body;
  }

  private List<String> unreadFields(Parts parts) {
    if (parts == Parts.WHOLE && !storesVector) {
      throw BackendException.unsupported(
          "the index leaves the vector "
              + schema.vector().name()
              + " out of _source, so it cannot be read back");
    }
    return records.unreadFields(parts);
  }

  private Replies.Hits hits(Session session, String target, Map<String, ?> body, Parts parts) {
    return session.send(
        Request.post(target, "_search")
            .readOnly()
            .query("allow_partial_search_results", "false")
            .body(out -> out.value(body)),
        in -> replies.hits(in, parts));
  }
}
