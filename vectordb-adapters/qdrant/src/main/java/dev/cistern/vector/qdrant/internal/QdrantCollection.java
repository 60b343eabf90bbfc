package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Filter;
import dev.cistern.vector.qdrant.internal.CollectionApi.Query;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Batch;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.StoredRecord;
import dev.cistern.vector.spi.Traits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The operations on the points of one collection. */
final class QdrantCollection implements BackendCollection {
  private final Layout layout;
  private final CollectionInfo info;
  private final CollectionApi api;
  private volatile boolean namespacesIndexed;

  QdrantCollection(Layout layout) {
    this.layout = layout;
    this.info = layout.info();
    this.api = new CollectionApi(layout, new Points(layout.vector().name(), info.metric()));
    this.namespacesIndexed = layout.namespacesIndexed();
  }

  /** Indexes the reserved fields that every call in a namespace filters on. */
  void indexNamespaces(Session session) {
    api.index(
        session,
        Reserved.NAMESPACE,
        out -> out.beginObject().field("type", "keyword").field("is_tenant", true).endObject());
    api.index(session, Reserved.SCOPED, out -> out.value("bool"));
    namespacesIndexed = true;
  }

  @Override
  public CollectionInfo info() {
    return info;
  }

  @Override
  public Optional<String> vectorField() {
    return Optional.of(layout.vector().name()).filter(name -> !name.isEmpty());
  }

  @Override
  public Object description() {
    return layout;
  }

  @Override
  public Traits traits() {
    return layout.traits();
  }

  @Override
  public void check(StoredRecord record) {
    checkWritable();
    layout.vector().check(record.vector());
  }

  @Override
  public void prepare(Session session, Scope scope, List<StoredRecord> records) {
    // The records of one call share a namespace.
    if (!namespacesIndexed && records.get(0).fields().containsKey(Reserved.NAMESPACE)) {
      if (!layout.hasRoomForNamespaceIndexes()) {
        throw BackendException.unsupported(
            "namespaces need payload indexes on "
                + Layout.NAMESPACE_FIELDS
                + ", for which strict mode's max_payload_index_count leaves no room");
      }
      indexNamespaces(session);
    }
  }

  @Override
  public void encode(Scope scope, StoredRecord record, JsonOut out) throws IOException {
    api.points().write(record, out);
  }

  @Override
  public Map<String, String> upsert(Session session, Scope scope, Batch batch) {
    api.upsert(session, scope.immediate(), batch);
    return Map.of();
  }

  @Override
  public List<Row> fetch(Session session, Scope scope, List<String> ids) {
    return Lists.sendHalving(ids, some -> api.fetch(session, some));
  }

  @Override
  public void delete(Session session, Scope scope, List<String> ids) {
    checkWritable();
    Lists.sendHalving(
        ids,
        some -> {
          api.delete(session, scope.immediate(), some);
          return some;
        });
  }

  @Override
  public void deleteWhere(Session session, Scope scope, Filter filter) {
    checkWritable();
    new FilteredCalls(api, session, filter).delete(scope.immediate());
  }

  @Override
  public long count(Session session, Scope scope, Filter filter) {
    return new FilteredCalls(api, session, filter).count();
  }

  @Override
  public List<Row> search(Session session, Scope scope, Search search) {
    return searchAll(session, scope, List.of(search)).get(0);
  }

  @Override
  public List<List<Row>> searchAll(Session session, Scope scope, List<Search> searches) {
    List<FilteredCalls> calls = new ArrayList<>(searches.size());
    List<Query> queries = new ArrayList<>(searches.size());
    for (Search search : searches) {
      layout.vector().check(search.vector());
      FilteredCalls call = new FilteredCalls(api, session, search.filter());
      calls.add(call);
      queries.add(call.firstQuery(search));
    }
    List<List<Row>> firstRows = Lists.sendHalving(queries, some -> api.search(session, some));
    List<List<Row>> results = new ArrayList<>(searches.size());
    for (int i = 0; i < searches.size(); i++) {
      results.add(calls.get(i).finish(searches.get(i), firstRows.get(i)));
    }
    return results;
  }

  @Override
  public Page scan(
      Session session, Scope scope, Filter filter, @Nullable Object cursor, int pageSize) {
    return new FilteredCalls(api, session, filter).scan(cursor, pageSize);
  }

  private void checkWritable() {
    if (layout.needsShardKeys()) {
      throw BackendException.unsupported(
          "the collection has custom sharding, so each write must name a shard key, which only a"
              + " raw request can");
    }
  }
}
