package dev.cistern.vector.pinecone.internal;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Batch;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Lists;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Purpose;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.Selection;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.StoredRecord;
import dev.cistern.vector.spi.Traits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The operations on the records of one index, which go to its own host. */
record PineconeCollection(
    PineconeSchema index,
    CollectionInfo info,
    DataPlane plane,
    Reads reads,
    MetricWatch metricWatch)
    implements BackendCollection<Condition> {
  static final String DEFAULT_NAMESPACE = "__default__";

  private static final Pattern NAMESPACE = Pattern.compile("[\\x01-\\x7f]+");

  /** 2 MB, less room for the namespace. */
  private static final int MAX_BATCH_BYTES = 2_000_000 - 2000;

  static PineconeCollection of(PineconeSchema index, DataPlane plane, LongSupplier ticker) {
    CollectionInfo info = index.info();
    Reads reads =
        new Reads(plane, new PineconeRecords(info.metric()), info.dimension().orElseThrow());
    return new PineconeCollection(
        index, info, plane, reads, new MetricWatch(plane, info.metric(), ticker));
  }

  @Override
  public Traits traits() {
    return Traits.builder()
        .description(List.of(plane.host(), index.isPodBased(), index.filterableFields()))
        .host(plane.host())
        .keptIds(Ids::isKept)
        .namespaces(Traits.Namespaces.NATIVE)
        .origin(Traits.Origin.OTHER) // an index does not say who made it
        .textField(Reserved.TEXT)
        .numbers(Traits.Numbers.AS_DOUBLES, field -> true)
        .rereads(false) // that would put the control plane in the way of every call
        .readsBeforeWriting(info.metric() == Metric.DOT_PRODUCT) // which allows sparse values
        .batches(DataPlane.MAX_RECORDS, MAX_BATCH_BYTES)
        .maxRecordBytes(MAX_BATCH_BYTES)
        .maxIds(DataPlane.MAX_RECORDS)
        .build();
  }

  @Override
  public List<String> someNamespaces(Session session) {
    return plane.statistics(session, null, Clause.everything()).someNamespaces();
  }

  @Override
  public void checkNamespace(String namespace) {
    if (namespace.equals(DEFAULT_NAMESPACE)) {
      throw BackendException.unsupported(
          namespace + " is Pinecone's name for the default namespace");
    }
    if (!NAMESPACE.matcher(namespace).matches()) {
      throw BackendException.unsupported("a namespace's name must be ASCII without U+0000");
    }
  }

  @Override
  public void check(StoredRecord record) {
    PineconeRecords.check(record);
  }

  @Override
  public void encode(Scope scope, StoredRecord record, JsonOut out) throws IOException {
    PineconeRecords.write(record, out);
  }

  @Override
  public Map<String, String> upsert(Session session, Scope scope, Batch batch) {

    Request request = plane.post(scope, batch.asMember("vectors"), "vectors", "upsert");
    Map<String, Object> reply =
        DataPlane.sendPatiently(session, request, JsonIn::nextFields)
            .orElseThrow(() -> new BackendException(Kind.REJECTED, "the namespace was not found"));
    int sent = batch.records().size();
    if (reply.get("upsertedCount") instanceof Long taken && taken != sent) {
      throw BackendException.badResponse("the server took " + taken + " of " + sent + " records");
    }
    deleteStored(session, scope, Ids.mappedPlaces(batch.records().stream().map(StoredRecord::id)));
    return Map.of();
  }

  @Override
  public List<Row> fetch(Session session, Scope scope, List<String> ids, Parts parts) {
    Map<String, Row> found = reads.byId(session, scope, Ids.allPlaces(ids));
    List<Row> rows = new ArrayList<>();
    for (String id : ids) {
      // A record in the mapped place has not been replaced through this library, so it comes first.
      Row row = Ids.mappedPlace(id).map(found::get).orElse(found.get(id));
      if (row != null) {
        rows.add(new Row(id, 0, row.vector(), row.fields(), null, row.extras()));
      }
    }
    return rows;
  }

  @Override
  public void delete(Session session, Scope scope, List<String> ids) {
    deleteStored(session, scope, Ids.allPlaces(ids));
  }

  @Override
  public void deleteAmong(Session session, Scope scope, List<String> ids, Clause<Condition> where) {
    deleteStored(session, scope, ids);
  }

  @Override
  public FilterTranslator<Condition> filters(Session session, Scope scope, Purpose purpose) {
    return new PineconeFilters(index, plane, session, scope, purpose);
  }

  /**
   * Pinecone judges the records for an exact clause itself. Pods cannot list any for the core to
   * judge.
   */
  @Override
  public boolean catchUp(Session session, Scope scope, Selection<Condition> selection) {
    boolean needed = !selection.isExact() && !index.isPodBased();
    if (needed) {
      reads.catchUp(session, scope);
    }
    return needed;
  }

  @Override
  public void deleteWhere(Session session, Scope scope, Clause<Condition> where) {
    sendDelete(
        session,
        scope,
        where.isEverything() ? Map.of("deleteAll", true) : Condition.members(where));
  }

  @Override
  public OptionalLong count(Session session, Scope scope, Clause<Condition> where) {
    return where.isEverything() || index.isPodBased()
        ? OptionalLong.of(plane.count(session, scope, where))
        : OptionalLong.empty();
  }

  @Override
  public List<List<Row>> search(Session session, Scope scope, List<Search<Condition>> searches) {
    metricWatch.check(session);
    Clause<Condition> where = searches.get(0).where();
    List<Row> rows = reads.search(session, scope, searches.get(0));
    // A field that a namespace has stopped indexing looks absent: it finds nothing, or too much.
    if (scope.namespace() != null
        && !where.isEverything()
        && (rows.isEmpty() || Condition.keep(where, rows).size() < rows.size())) {
      PineconeFilters current = new PineconeFilters(index, plane, session, scope, Purpose.READ);
      current.refuseUnindexed(where);
    }
    return List.of(rows);
  }

  @Override
  public Page scan(
      Session session,
      Scope scope,
      Clause<Condition> where,
      @Nullable Object cursor,
      int pageSize,
      Parts parts) {
    if (index.isPodBased()) {
      throw BackendException.unsupported(
          "a pod-based index cannot list its records, as is needed for a scan and for a filter that"
              + " Pinecone cannot decide: a range of strings, an instant, or a negated range on"
              + " values that are not numbers");
    }
    return reads.page(session, scope, where, cursor, pageSize);
  }

  /** A query is one request, and pods take it too. Only with its values has it the sparse ones. */
  @Override
  public List<Row> sample(
      Session session, Scope scope, Clause<Condition> where, int most, Parts parts) {
    return reads.search(session, scope, new Search<>(reads.anyVector(), most, where, true));
  }

  private void deleteStored(Session session, Scope scope, List<String> ids) {
    for (List<String> part : Lists.split(ids, DataPlane.MAX_RECORDS)) {
      if (!index.isPodBased()) { // which has no limit on the rate of deletes
        plane.awaitTurnToDelete(session, part.size());
      }
      sendDelete(session, scope, Map.of("ids", part));
    }
  }

  private void sendDelete(Session session, Scope scope, Map<String, ?> selector) {
    Request request = plane.post(scope, out -> out.fields(selector), "vectors", "delete");
    DataPlane.sendPatiently(session, request, JsonIn::tree);
  }
}
