package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Batch;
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
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.StoredRecord;
import dev.cistern.vector.spi.Traits;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The requests on the points of one collection. */
final class QdrantCollection implements BackendCollection<Condition> {
  private final QdrantSchema schema;
  private final CollectionInfo info;
  private final QdrantRecords records;
  private final QdrantFilters filters;

  QdrantCollection(QdrantSchema schema) {
    this.schema = schema;
    this.info = schema.info();
    this.records = new QdrantRecords(schema.vector(), schema.otherVectors());
    this.filters = new QdrantFilters(schema);
  }

  /** Indexes the reserved fields that every call in a namespace filters on. */
  void indexNamespaces(Session session) {
    index(session, Reserved.NAMESPACE, Map.of("type", "keyword", "is_tenant", true));
    index(session, Reserved.SCOPED, "bool");
  }

  @Override
  public CollectionInfo info() {
    return info;
  }

  @Override
  public Object identity() {
    return List.of(info, schema.vector(), schema.own());
  }

  @Override
  public Object description() {
    return schema;
  }

  @Override
  public Optional<String> vectorField() {
    return Optional.of(schema.vector().name()).filter(name -> !name.isEmpty());
  }

  @Override
  public Traits traits() {
    return schema.traits();
  }

  @Override
  public Set<String> schemaMarks() {
    return schema.marks();
  }

  @Override
  public FilterTranslator<Condition> filters(Session session, Scope scope, Purpose purpose) {
    return filters;
  }

  @Override
  public void check(StoredRecord record) {
    checkWritable();
    schema.vector().check(record.vector());
    Payloads.check(record);
  }

  @Override
  public boolean prepare(Session session, Scope scope, List<StoredRecord> stored) {
    // The records of one call share a namespace.
    if (!stored.get(0).fields().containsKey(Reserved.NAMESPACE) || schema.namespacesIndexed()) {
      return false;
    }
    if (!schema.hasRoomForNamespaceIndexes()) {
      throw BackendException.unsupported(
          "namespaces need payload indexes on "
              + QdrantSchema.NAMESPACE_FIELDS
              + ", for which strict mode's max_payload_index_count leaves no room");
    }
    indexNamespaces(session);
    return true;
  }

  @Override
  public void encode(Scope scope, StoredRecord record, JsonOut out) throws IOException {
    records.write(record, out);
  }

  @Override
  public Map<String, String> upsert(Session session, Scope scope, Batch batch) {
    Request.Body body =
        out -> {
          batch.writeTo(out.beginObject().beginArray("points"));
          out.endArray().endObject();
        };
    update(
        session, scope.immediate(), Request.put("collections", info.name(), "points").body(body));
    return Map.of();
  }

  @Override
  public List<Row> fetch(Session session, Scope scope, List<String> ids, Parts parts) {
    Request.Body body =
        out ->
            records
                .select(parts, PointIds.writeAll(ids, out.beginObject().name("ids")))
                .endObject();
    Request request = Request.post("collections", info.name(), "points").body(body);
    return read(session, request, in -> records.readAll(in, parts));
  }

  @Override
  public void delete(Session session, Scope scope, List<String> ids) {
    delete(
        session,
        scope,
        out -> PointIds.writeAll(ids, out.beginObject().name("points")).endObject());
  }

  private void delete(Session session, Scope scope, Request.Body which) {
    checkWritable();
    update(session, scope.immediate(), post("delete", which));
  }

  @Override
  public void deleteAmong(Session session, Scope scope, List<String> ids, Condition where) {
    StrictMode strict = schema.strictMode();
    // A refusal now would leave the delete half done, and reading may have met laxer rules.
    if (where.size() >= strict.maxConditions()
        || (strict.writesNeedIndexes() && !strict.readsNeedIndexes())) {
      delete(session, scope, ids);
      return;
    }
    for (List<String> some : Lists.split(ids, strict.maxList())) {
      deleteWhere(session, scope, where.and(Condition.hasId(some)));
    }
  }

  @Override
  public void deleteWhere(Session session, Scope scope, Condition where) {
    delete(session, scope, out -> where.writeAsFilter(out.beginObject()).endObject());
  }

  @Override
  public OptionalLong count(Session session, Scope scope, Condition where) {
    if (!schema.strictMode().countsExactly()) {
      return OptionalLong.empty(); // the count that is left is an estimate
    }
    Request request = post("count", out -> begin(where, out).field("exact", true).endObject());
    return OptionalLong.of(read(session, request, in -> in.nextMember("count", JsonIn::nextLong)));
  }

  @Override
  public List<List<Row>> search(Session session, Scope scope, List<Search<Condition>> searches) {
    searches.forEach(search -> schema.vector().check(search.vector()));
    if (searches.size() == 1) {
      Request request = post("query", out -> write(searches.get(0), out));
      return List.of(read(session, request, records::readMatches));
    }
    Request.Body body =
        out -> {
          out.beginObject().beginArray("searches");
          for (Search<Condition> search : searches) {
            write(search, out);
          }
          out.endArray().endObject();
        };
    Request request =
        Request.post("collections", info.name(), "points", "query", "batch").body(body);
    return read(session, request, in -> in.nextList(records::readMatches));
  }

  @Override
  public Page scan(
      Session session,
      Scope scope,
      Condition where,
      @Nullable Object cursor,
      int pageSize,
      Parts parts) {
    Request.Body body =
        out -> {
          begin(where, out).field("limit", Math.min(pageSize, schema.strictMode().maxPage()));
          if (cursor != null) {
            PointIds.write((String) cursor, out.name("offset"));
          }
          records.select(parts, out).endObject();
        };
    return read(session, post("scroll", body), in -> records.readPage(in, parts));
  }

  private void index(Session session, String field, Object kind) {
    Request.Body body = out -> out.value(Map.of("field_name", field, "field_schema", kind));
    update(session, true, Request.put("collections", info.name(), "index").body(body));
  }

  private void write(Search<Condition> search, JsonOut out) throws IOException {
    begin(search.where(), out).field("query", search.vector()).field("limit", search.limit());
    if (!schema.vector().name().isEmpty()) {
      out.field("using", schema.vector().name());
    }
    records.select(search.withVectors() ? Parts.WHOLE : Parts.FIELDS, out).endObject();
  }

  private Request post(String action, Request.Body body) {
    return Request.post("collections", info.name(), "points", action).body(body);
  }

  /** Opens a request's object, with the filter if there is one. */
  private static JsonOut begin(Condition where, JsonOut out) throws IOException {
    out.beginObject();
    return where.equals(Condition.ALL) ? out : where.writeAsFilter(out);
  }

  private static <T> T read(Session session, Request request, JsonIn.Element<T> result) {
    return session.send(request.readOnly(), in -> in.nextMember("result", result));
  }

  /** Sends a write. The server reports one that it has not applied in time as a success. */
  private void update(Session session, boolean wait, Request request) {
    request.query("wait", Boolean.toString(wait));
    // Unless one replica orders them, writes that race leave the copies of a point different.
    request.query("ordering", schema.replicated() ? "medium" : null);
    session.send(
        request,
        in -> {
          String status =
              in.nextMember("result", result -> result.nextMember("status", JsonIn::nextString));
          if (wait && !status.equals("completed")) {
            throw new BackendException(
                Kind.TIMEOUT, "the write is logged but not yet applied: its status is " + status);
          }
          return status;
        });
  }

  private void checkWritable() {
    if (schema.needsShardKeys()) {
      throw BackendException.unsupported(
          "the collection has custom sharding, so each write must name a shard key, which only a"
              + " raw request can");
    }
  }
}
