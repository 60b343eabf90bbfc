package dev.cistern.vector.chroma.internal;

import static dev.cistern.vector.chroma.internal.Columns.DOCUMENTS;
import static dev.cistern.vector.chroma.internal.Columns.EMBEDDINGS;
import static dev.cistern.vector.chroma.internal.Columns.METADATAS;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Batch;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.StoredRecord;
import dev.cistern.vector.spi.Traits;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The records of one Chroma collection. */
final class ChromaCollection implements BackendCollection {
  private static final Filter IN_A_NAMESPACE = Filter.eq(Reserved.SCOPED, true);

  // Chroma takes some 25 times longer to rewrite a record than to add one, so a full batch of
  // rewrites would outlast the read timeout, and be sent again.
  private static final int MAX_REWRITES = 125;

  private final Endpoint endpoint;
  private final Traits traits;
  private final Selector selector;
  private final Searcher searcher;
  private final boolean base64;

  ChromaCollection(Endpoint endpoint, Traits traits, Selector selector, boolean base64) {
    this.endpoint = endpoint;
    this.traits = traits;
    this.selector = selector;
    this.searcher = new Searcher(endpoint, selector);
    this.base64 = base64;
  }

  @Override
  public CollectionInfo info() {
    return endpoint.info();
  }

  @Override
  public Object description() {
    return endpoint.description();
  }

  @Override
  public Traits traits() {
    return traits;
  }

  @Override
  public void check(StoredRecord record) {
    record.fields().keySet().forEach(Layout::checkName);
  }

  /** Encodes the vector alone, because the rest depends on what the record replaces. */
  @Override
  public void encode(Scope scope, StoredRecord record, JsonOut out) throws IOException {
    if (base64) {
      out.base64(record.vector());
    } else {
      out.value(record.vector());
    }
  }

  @Override
  public long extraBytes(StoredRecord record) {
    return Layout.bytes(record);
  }

  @Override
  public Map<String, String> upsert(Session session, Scope scope, Batch batch) {
    List<StoredRecord> records = batch.records();
    List<String> ids = records.stream().map(StoredRecord::id).toList();
    boolean allHaveText = records.stream().allMatch(record -> record.text() != null);
    Map<String, Row> old = new HashMap<>();
    selector
        .stored(session, ids, allHaveText ? List.of(METADATAS) : List.of(METADATAS, DOCUMENTS))
        .forEach(row -> old.put(row.id(), row));
    if (old.size() > MAX_REWRITES) { // which has the batch halved
      throw new BackendException(BackendException.Kind.TOO_LARGE, "too many records to rewrite");
    }
    write(
        session,
        "upsert",
        out -> {
          batch.writeTo(out.field("ids", ids).beginArray(EMBEDDINGS));
          out.endArray().beginArray(METADATAS);
          for (StoredRecord record : records) {
            Layout.writeMetadata(record, old.get(record.id()), out);
          }
          out.endArray().beginArray(DOCUMENTS);
          for (StoredRecord record : records) {
            out.value(Layout.document(record, old.get(record.id())));
          }
          out.endArray();
        });
    removeInheritedLists(session, records.stream().filter(r -> !old.containsKey(r.id())).toList());
    return Map.of();
  }

  /**
   * A dropped collection leaves its lists in the server's database, and the next new records of any
   * collection take them on (chroma-core/chroma#7594).
   */
  private void removeInheritedLists(Session session, List<StoredRecord> added) {
    if (added.isEmpty()) {
      return;
    }
    Map<String, Map<String, Object>> written = new LinkedHashMap<>();
    added.forEach(record -> written.put(record.id(), record.fields()));
    Map<String, Map<String, @Nullable Object>> removals = new LinkedHashMap<>();
    for (Row row : selector.stored(session, List.copyOf(written.keySet()), List.of(METADATAS))) {
      Map<String, Object> own = written.getOrDefault(row.id(), row.fields());
      row.fields()
          .forEach(
              (name, value) -> {
                if (value instanceof List && !own.containsKey(name)) {
                  removals.computeIfAbsent(row.id(), id -> new HashMap<>()).put(name, null);
                }
              });
    }
    if (!removals.isEmpty()) {
      write(
          session,
          "update",
          out -> out.field("ids", removals.keySet()).field(METADATAS, removals.values()));
    }
  }

  @Override
  public List<Row> fetch(Session session, Scope scope, List<String> ids) {
    return selector.fetch(session, ids);
  }

  @Override
  public void delete(Session session, Scope scope, List<String> ids) {
    write(session, "delete", out -> out.field("ids", ids));
  }

  @Override
  public void deleteWhere(Session session, Scope scope, Filter filter) {
    Where where = new Where(filter);
    if (where.isExact()) {
      write(session, "delete", where::writeEvenIfEmpty);
    } else {
      for (List<String> ids : selector.matching(session, where)) {
        write(session, "delete", out -> where.writeTo(out.field("ids", ids)));
      }
    }
  }

  /** Chroma counts only whole collections, so anything else is counted by listing its ids. */
  @Override
  public long count(Session session, Scope scope, Filter filter) {
    if (filter.equals(Filter.not(IN_A_NAMESPACE))) {
      long all = endpoint.count(session);
      if (!selector.matchesAny(session, new Where(IN_A_NAMESPACE))) {
        return all;
      }
    }
    AtomicLong count = new AtomicLong();
    selector.forEachMatching(session, new Where(filter), ids -> count.addAndGet(ids.size()));
    return count.get();
  }

  @Override
  public List<Row> search(Session session, Scope scope, Search search) {
    return searcher.search(session, search);
  }

  @Override
  public List<List<Row>> searchAll(Session session, Scope scope, List<Search> searches) {
    return searcher.searchAll(session, searches);
  }

  @Override
  public Page scan(
      Session session, Scope scope, Filter filter, @Nullable Object cursor, int pageSize) {
    Scan scan = cursor == null ? Scan.start(session, selector, new Where(filter)) : (Scan) cursor;
    return scan.nextPage(session, pageSize);
  }

  /** Requires an object in reply, so that a proxy's page with status 200 is no success. */
  private void write(Session session, String operation, Request.Body members) {
    endpoint.post(session, operation, members, JsonIn::nextFields);
  }
}
