package dev.cistern.vector.opensearch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Batch;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.StoredRecord;
import dev.cistern.vector.spi.Traits;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The operations on the documents of one index. */
final class Index implements BackendCollection {
  private static final int LONGEST_ID_BYTES = 512;

  // The Lucene engine explores only as many candidates as k, which is too few for a small limit.
  private static final int LEAST_CANDIDATES = 100;

  private final CollectionInfo info;
  private final Layout layout;
  private final boolean rescores;
  private final Replies replies;

  Index(CollectionInfo info, Layout layout, boolean rescores) {
    this.info = info;
    this.layout = layout;
    this.rescores = rescores;
    this.replies = new Replies(layout, info.metric());
  }

  @Override
  public CollectionInfo info() {
    return info;
  }

  @Override
  public Optional<String> vectorField() {
    return Optional.of(layout.vectorField());
  }

  @Override
  public Object description() {
    return Arrays.asList(info, layout.getClass(), layout.vectorField(), layout.writeAlias());
  }

  @Override
  public Traits traits() {
    return layout
        .traits(Traits.builder())
        .keptIds(id -> id.getBytes(UTF_8).length <= LONGEST_ID_BYTES)
        .batches(1000, 5L << 20)
        .maxRecordBytes(99L << 20)
        .maxSearches(50)
        .flushes(true)
        .build();
  }

  @Override
  public void check(StoredRecord record) {
    checkVector(record.vector());
  }

  @Override
  public void prepare(Session session, Scope scope, List<StoredRecord> records) {
    layout.prepare(session, records);
  }

  @Override
  public void encode(Scope scope, StoredRecord record, JsonOut out) throws IOException {
    action(out, "index", record.id());
    layout.writeSource(record, out);
    out.newline();
  }

  @Override
  public Map<String, String> upsert(Session session, Scope scope, Batch batch) {
    String alias = layout.writeAlias();
    Request request = bulk(requireNonNullElse(alias, info.name()), scope);
    Set<String> landed = new HashSet<>();
    try {
      return session.send(
          request.query("require_alias", alias == null ? null : "true").body(batch::writeTo),
          in -> Replies.bulkFailures(in, landed::add));
    } catch (BackendException e) {
      if (landed.isEmpty()) {
        throw e;
      }
      // Some shards took their documents while others stayed busy or down.
      return batch.records().stream()
          .map(StoredRecord::id)
          .filter(id -> !landed.contains(id))
          .collect(Collectors.toMap(id -> id, id -> e.getMessage()));
    }
  }

  @Override
  public void flush(Session session, Scope scope) {
    session.send(Request.post(info.name(), "_refresh"));
  }

  @Override
  public List<Row> fetch(Session session, Scope scope, List<String> ids) {
    List<String> unread = layout.unreadFields(true);
    return session.send(
        Request.post(info.name(), "_mget")
            .query("_source_excludes", unread.isEmpty() ? null : String.join(",", unread))
            .body(out -> out.value(Map.of("ids", ids))),
        replies::documents);
  }

  @Override
  public void delete(Session session, Scope scope, List<String> ids) {
    Request request =
        bulk(info.name(), scope)
            .body(
                out -> {
                  for (String id : ids) {
                    action(out, "delete", id);
                  }
                });
    Map<String, String> failures = session.send(request, in -> Replies.bulkFailures(in, id -> {}));
    if (!failures.isEmpty()) {
      throw new BackendException(
          BackendException.Kind.REJECTED, "some ids were not deleted: " + failures);
    }
  }

  @Override
  public void deleteWhere(Session session, Scope scope, Filter filter) {
    Map<String, ?> body = Map.of("query", query(session, filter));
    long conflicts;
    do {
      // It deletes what a search finds, which leaves out writes since the last refresh.
      flush(session, scope);
      conflicts =
          session.send(
              Request.post(info.name(), "_delete_by_query")
                  .query("conflicts", "proceed")
                  .query("refresh", Boolean.toString(scope.immediate()))
                  .body(out -> out.value(body)),
              Replies::deleteConflicts);
    } while (conflicts > 0);
  }

  @Override
  public long count(Session session, Scope scope, Filter filter) {
    Map<String, ?> body =
        Map.of("size", 0, "track_total_hits", true, "query", query(session, filter));
    return session.send(searchRequest().body(out -> out.value(body)), replies::hits).total();
  }

  @Override
  public List<Row> search(Session session, Scope scope, Search search) {
    Map<String, ?> body = searchBody(session, search);
    return scored(
        search, session.send(searchRequest().body(out -> out.value(body)), replies::hits));
  }

  @Override
  public List<List<Row>> searchAll(Session session, Scope scope, List<Search> searches) {
    Request request =
        Request.post(info.name(), "_msearch")
            .header("Content-Type", "application/x-ndjson")
            .body(
                out -> {
                  for (Search search : searches) {
                    out.value(Map.of()).newline().value(searchBody(session, search)).newline();
                  }
                });
    List<Replies.Hits> results =
        session.send(request, in -> in.nextMember("responses", all -> all.nextList(replies::hits)));
    return IntStream.range(0, results.size())
        .mapToObj(i -> scored(searches.get(i), results.get(i)))
        .toList();
  }

  @Override
  public Page scan(
      Session session, Scope scope, Filter filter, @Nullable Object cursor, int pageSize) {
    Map<String, Object> body = body(pageSize, query(session, filter), true);
    body.put("sort", List.of(layout.sortField()));
    if (cursor != null) {
      body.put("search_after", List.of(cursor));
    }
    List<Row> rows =
        session.send(searchRequest().body(out -> out.value(body)), replies::hits).rows();
    return new Page(rows, rows.size() < pageSize ? null : rows.get(rows.size() - 1).id());
  }

  private Map<String, ?> searchBody(Session session, Search search) {
    checkVector(search.vector());
    Map<String, Object> knn = new LinkedHashMap<>();
    knn.put("vector", search.vector());
    knn.put("k", Math.max(search.limit(), LEAST_CANDIDATES));
    if (!search.filter().equals(Filter.ALL)) {
      knn.put("filter", query(session, search.filter()));
    }
    Map<String, ?> query = Map.of("knn", Map.of(layout.vectorField(), knn));
    return body(search.limit(), query, search.withVectors() || rescores);
  }

  private Map<String, Object> body(int size, Map<String, ?> query, boolean withVectors) {
    Map<String, Object> body = new LinkedHashMap<>();
    body.put("size", size);
    body.put("track_total_hits", false);
    body.put("_source", Map.of("excludes", layout.unreadFields(withVectors)));
    body.put("query", query);
    return body;
  }

  private Map<String, ?> query(Session session, Filter filter) {
    layout.prepare(session, filter);
    return layout.query(filter);
  }

  private List<Row> scored(Search search, Replies.Hits hits) {
    if (!rescores) {
      return hits.rows();
    }
    return hits.rows().stream()
        .map(
            row ->
                new Row(
                    row.id(),
                    cosine(search.vector(), row.vector()),
                    row.vector(),
                    row.fields(),
                    row.text()))
        .toList();
  }

  private static double cosine(float[] query, float @Nullable [] stored) {
    if (stored == null) {
      throw BackendException.unsupported(
          "cosine scores of this engine need the vectors in _source");
    }
    return dot(query, stored) / Math.sqrt(dot(query, query) * dot(stored, stored));
  }

  private static double dot(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (double) a[i] * b[i];
    }
    return sum;
  }

  private void checkVector(float[] vector) {
    if (info.metric() == Metric.COSINE) {
      for (float value : vector) {
        if (value != 0) {
          return;
        }
      }
      throw BackendException.unsupported("a vector of zeros has no cosine");
    }
  }

  private Request searchRequest() {
    return Request.post(info.name(), "_search").query("allow_partial_search_results", "false");
  }

  private static Request bulk(String target, Scope scope) {
    return Request.post(target, "_bulk")
        .header("Content-Type", "application/x-ndjson")
        .query("refresh", Boolean.toString(scope.immediate()))
        .query("filter_path", "errors,items.*._id,items.*.status,items.*.error");
  }

  private static void action(JsonOut out, String action, String id) throws IOException {
    out.beginObject().beginObject(action).field("_id", id).endObject().endObject().newline();
  }
}
