package dev.cistern.vector.pinecone.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Batch;
import dev.cistern.vector.spi.JsonIn;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The operations on the records of one index, which go to its own host. */
final class PineconeCollection implements BackendCollection {
  static final String DEFAULT_NAMESPACE = "__default__";

  private static final Pattern NAMESPACE = Pattern.compile("[\\x01-\\x7f]+");

  /** 2 MB, less room for the namespace. */
  private static final int MAX_BATCH_BYTES = 2_000_000 - 2000;

  private final IndexModel index;
  private final CollectionInfo info;
  private final String textField;
  private final DataPlane plane;
  private final Selector selector;
  private final Records records;
  private final Searches searches;
  private final Deletes deletes;
  private final MetricWatch metricWatch;

  PineconeCollection(IndexModel index, DataPlane plane, String textField, LongSupplier ticker) {
    this.index = index;
    this.info = index.info();
    this.textField = textField;
    this.plane = plane;
    this.selector = new Selector(index, plane);
    Replies replies = new Replies(info.metric());
    this.records = new Records(plane, replies, info.dimension().orElseThrow());
    this.searches = new Searches(plane, replies, records);
    this.deletes = new Deletes(plane, records, !index.isPodBased());
    this.metricWatch = new MetricWatch(plane, info.metric(), ticker);
  }

  @Override
  public CollectionInfo info() {
    return info;
  }

  @Override
  public Object description() {
    return List.of(info, plane.host(), index.isPodBased(), index.filterableFields());
  }

  @Override
  public Traits traits() {
    return Traits.builder()
        .keptIds(Ids::isKept)
        .namespaces(Traits.Namespaces.NATIVE)
        .textField(textField)
        .numbersAsDoubles(true)
        .rereads(false) // that would put the control plane in the way of every call
        .batches(DataPlane.MAX_RECORDS, MAX_BATCH_BYTES)
        .maxRecordBytes(MAX_BATCH_BYTES)
        .maxIds(DataPlane.MAX_RECORDS)
        .build();
  }

  @Override
  public Optional<String> host() {
    return Optional.of(plane.host());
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
    record.fields().keySet().forEach(Expressions::checkName);
    if (isZero(record.vector())) {
      throw BackendException.unsupported("its vector is all zeros, which Pinecone refuses");
    }
    if (record.jsonBytesWithoutVector() > Records.MAX_METADATA_BYTES) {
      int bytes = JsonOut.toString(out -> out.value(record.fields())).getBytes(UTF_8).length;
      if (bytes > Records.MAX_METADATA_BYTES) {
        throw BackendException.invalid(
            "its metadata and text take "
                + bytes
                + " bytes, above the limit of "
                + Records.MAX_METADATA_BYTES);
      }
    }
  }

  private static boolean isZero(float[] vector) {
    for (float value : vector) {
      if (value != 0) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void encode(Scope scope, StoredRecord record, JsonOut out) throws IOException {
    out.beginObject().field("id", record.id()).field("values", record.vector());
    if (!record.fields().isEmpty()) {
      out.field("metadata", record.fields());
    }
    out.endObject();
  }

  @Override
  public Map<String, String> upsert(Session session, Scope scope, Batch batch) {
    Request.Body members =
        out -> {
          batch.writeTo(out.beginArray("vectors"));
          out.endArray();
        };
    Request request = plane.post(scope, members, "vectors", "upsert");
    Map<String, Object> reply =
        DataPlane.sendPatiently(session, request, JsonIn::nextFields)
            .orElseThrow(() -> new BackendException(Kind.REJECTED, "the namespace was not found"));
    int sent = batch.records().size();
    if (reply.get("upsertedCount") instanceof Long taken && taken != sent) {
      throw BackendException.badResponse("the server took " + taken + " of " + sent + " records");
    }
    deletes.byId(session, scope, Ids.mappedPlaces(batch.records().stream().map(StoredRecord::id)));
    return Map.of();
  }

  @Override
  public List<Row> fetch(Session session, Scope scope, List<String> ids) {
    Map<String, Row> found = records.byId(session, scope, Ids.allPlaces(ids));
    List<Row> rows = new ArrayList<>();
    for (String id : ids) {
      // A record in the mapped place has not been replaced through this library, so it comes first.
      Row row = Ids.mappedPlace(id).map(found::get).orElse(found.get(id));
      if (row != null) {
        rows.add(new Row(id, 0, row.vector(), row.fields(), null));
      }
    }
    return rows;
  }

  @Override
  public void delete(Session session, Scope scope, List<String> ids) {
    deletes.byId(session, scope, Ids.allPlaces(ids));
  }

  @Override
  public void deleteWhere(Session session, Scope scope, Filter filter) {
    deletes.matching(session, scope, selector.forDeleting(session, scope, filter));
  }

  @Override
  public long count(Session session, Scope scope, Filter filter) {
    Selection selection = selector.forReading(session, scope, filter);
    if (filter.equals(Filter.ALL) || index.isPodBased()) {
      return plane.count(session, scope, filter);
    }
    LongAdder count = new LongAdder();
    records.forEachPage(session, scope, selection, rows -> count.add(rows.size()));
    return count.sum();
  }

  @Override
  public List<Row> search(Session session, Scope scope, Search search) {
    metricWatch.check(session);
    Selection selection = selector.forReading(session, scope, search.filter());
    return searches.search(session, scope, search, selection);
  }

  @Override
  public Page scan(
      Session session, Scope scope, Filter filter, @Nullable Object cursor, int pageSize) {
    if (index.isPodBased()) {
      throw BackendException.unsupported("a pod-based index cannot list its records");
    }
    Selection selection = selector.forReading(session, scope, filter);
    return records.page(session, scope, selection, cursor, pageSize);
  }
}
