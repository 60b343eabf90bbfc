package dev.cistern.vector.opensearch.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Batch;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.JsonOut;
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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The operations on the documents of one index. */
final class OpenSearchCollection implements BackendCollection<Condition> {
  private static final int LONGEST_ID_BYTES = 512;

  private final OpenSearchSchema schema;
  private final CollectionInfo info;
  private final boolean own;
  private final OpenSearchRecords records;
  private final Reads reads;
  private final Nearest nearest;

  OpenSearchCollection(OpenSearchSchema schema) {
    this.schema = schema;
    this.info = schema.info();
    this.own = schema.hasOwnLayout();
    this.records = own ? new OwnRecords() : new MappedRecords(schema);
    this.reads = new Reads(schema, records, info);
    this.nearest = new Nearest(schema, reads, info.metric());
  }

  @Override
  public CollectionInfo info() {
    return info;
  }

  @Override
  public Traits traits() {
    return Traits.builder()
        .identity(List.of(schema.vector().name(), schema.setting("uuid")))
        .description(schema.json())
        .vectorField(schema.vector().name())
        .schemaMarks(own ? Set.of() : schema.marks())
        .origin(own ? Traits.Origin.OWN : Traits.Origin.OTHER_WITHOUT_NAMESPACES)
        .namespaces(own ? Traits.Namespaces.EMULATED : Traits.Namespaces.NONE)
        .textColumn(own ? OwnRecords.TEXT : null)
        .textField(own ? null : Reserved.TEXT)
        .readsBeforeWriting(!own || schema.isFiltered())
        .rereadsBeforeWriting(!own || schema.isFiltered())
        .keptIds(id -> id.getBytes(UTF_8).length <= LONGEST_ID_BYTES)
        .batches(1000, 5L << 20)
        .maxRecordBytes(99L << 20)
        .maxCandidates(schema.window())
        .maxSearches(50)
        .flushes(true)
        .build();
  }

  @Override
  public boolean knows(Field field) {
    if (own) {
      return true;
    }
    MappedField closest = schema.closest(field.path());
    return closest.name().equals(field.path()) || MappedFilters.hidesFields(closest);
  }

  @Override
  public FilterTranslator<Condition> filters(Session session, Scope scope, Purpose purpose) {
    return own ? new OwnFilters() : new MappedFilters(schema);
  }

  @Override
  public void check(StoredRecord record) {
    nearest.checkVector(record.vector());
  }

  @Override
  public boolean prepare(Session session, Scope scope, List<StoredRecord> written) {
    if (schema.isFiltered()) {
      new AliasFilter(schema, reads).check(session, written);
    }
    Map<String, ?> fields = own ? Map.of() : MappingCheck.fieldsToMap(schema, written);
    if (!fields.isEmpty()) {
      session.send(
          Request.put(info.name(), "_mapping")
              .body(out -> out.value(Map.of("properties", fields))));
    }
    return !fields.isEmpty();
  }

  @Override
  public void encode(Scope scope, StoredRecord record, JsonOut out) throws IOException {
    out.beginObject().beginObject("index").field("_id", record.id());
    Row old = record.old();
    if (old != null && Document.of(old).routing != null) {
      out.field("routing", Document.of(old).routing);
    }
    if (old != null && !own && old.fields().equals(record.fields())) {
      out.field("pipeline", "_none"); // these fields have been through the index's pipeline
    }
    out.endObject().endObject().newline();
    records.writeSource(record, out);
    out.newline();
  }

  @Override
  public Map<String, String> upsert(Session session, Scope scope, Batch batch) {
    Optional<String> alias = schema.writeAlias();
    Request request = bulk(alias.orElse(info.name()), scope);
    Set<String> landed = new HashSet<>();
    try {
      return session.send(
          request.query("require_alias", alias.isEmpty() ? null : "true").body(batch::writeTo),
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
    session.send(Request.post(info.name(), "_refresh").readOnly());
  }

  @Override
  public List<Row> fetch(Session session, Scope scope, List<String> ids, Parts parts) {
    if (parts == Parts.REPLACED
        && (schema.isFiltered() || (schema.mayBeRouted() && scope.immediate()))) {
      flush(session, scope); // for what other clients have only just written
    }
    return reads.fetch(session, ids, parts);
  }

  @Override
  public void delete(Session session, Scope scope, List<String> ids) {
    if (schema.isFiltered()
        || schema.mayBeRouted()) { // a delete by id would ignore the filter, and look on one shard
      flush(session, scope);
      deleteWhere(session, scope, Condition.ids(ids));
      return;
    }
    Request request =
        bulk(info.name(), scope)
            .body(
                out -> {
                  for (String id : ids) {
                    out.value(Map.of("delete", Map.of("_id", id))).newline();
                  }
                });
    Map<String, String> failures = session.send(request, in -> Replies.bulkFailures(in, id -> {}));
    if (!failures.isEmpty()) {
      throw new BackendException(Kind.REJECTED, "some ids were not deleted: " + failures);
    }
  }

  @Override
  public void deleteAmong(Session session, Scope scope, List<String> ids, Clause<Condition> where) {
    if (schema.mayBeRouted()) { // another document with one of these ids may not match
      var unused = reads.find(session, ids, Parts.IDS);
    }
    deleteWhere(session, scope, Condition.ids(ids).and(where));
  }

  @Override
  public boolean catchUp(Session session, Scope scope, Selection<Condition> selection) {
    flush(session, scope); // a search leaves out the writes since the last refresh
    return true;
  }

  @Override
  public void deleteWhere(Session session, Scope scope, Clause<Condition> where) {
    Request request =
        Request.post(info.name(), "_delete_by_query")
            .query("conflicts", "proceed")
            .query("refresh", Boolean.toString(scope.immediate()))
            .query("scroll_size", Integer.toString(Math.min(1000, schema.window())))
            .body(out -> out.value(Map.of("query", Condition.query(where).json())));
    while (session.send(request, Replies::deleteConflicts) > 0) {
      flush(session, scope); // to see what was rewritten meanwhile
    }
  }

  @Override
  public OptionalLong count(Session session, Scope scope, Clause<Condition> where) {
    return OptionalLong.of(reads.count(session, where));
  }

  @Override
  public List<List<Row>> search(Session session, Scope scope, List<Search<Condition>> searches) {
    return nearest.search(session, searches);
  }

  @Override
  public Page scan(
      Session session,
      Scope scope,
      Clause<Condition> where,
      @Nullable Object cursor,
      int pageSize,
      Parts parts) {
    return reads.scan(session, where, cursor, pageSize, parts);
  }

  @Override
  public List<Row> sample(
      Session session, Scope scope, Clause<Condition> where, int most, Parts parts) {
    return reads.sample(session, info.name(), where, most, parts);
  }

  private static Request bulk(String target, Scope scope) {
    return Request.post(target, "_bulk")
        .header("Content-Type", "application/x-ndjson")
        .query("refresh", Boolean.toString(scope.immediate()))
        .query("filter_path", "errors,items.*._id,items.*.status,items.*.error");
  }
}
