package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.CollectionInfo;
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
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.StoredRecord;
import dev.cistern.vector.spi.Traits;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The requests on the points of one collection. */
record QdrantCollection(QdrantSchema schema, CollectionInfo info, QdrantRecords records)
    implements BackendCollection<Condition> {
  QdrantCollection(QdrantSchema schema) {
    this(schema, schema.info(), new QdrantRecords(schema.vector(), schema.otherVectors()));
  }

  /** Indexes the reserved fields that every call in a namespace filters on. */
  void indexNamespaces(Session session) {
    index(session, Reserved.NAMESPACE, Map.of("type", "keyword", "is_tenant", true));
    index(session, Reserved.SCOPED, "bool");
  }

  @Override
  public Traits traits() {
    return schema.traits();
  }

  @Override
  public FilterTranslator<Condition> filters(Session session, Scope scope, Purpose purpose) {
    // The core has just read the description for a delete, and a search cannot spare the request.
    Map<String, QdrantSchema> read = new HashMap<>();
    return new QdrantFilters(
        schema,
        purpose,
        () ->
            purpose == Purpose.READ
                ? read.computeIfAbsent(info.name(), it -> schema.withCurrentIndexes(session))
                : schema);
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
    Request request = Request.put("collections", info.name(), "points");
    update(session, scope.immediate(), request.members(batch.asMember("points")));
    return Map.of();
  }

  @Override
  public List<Row> fetch(Session session, Scope scope, List<String> ids, Parts parts) {
    Request request =
        Request.post("collections", info.name(), "points")
            .members(out -> records.select(parts, out.field("ids", PointIds.json(ids))));
    return read(session, request, in -> records.readAll(in, parts));
  }

  @Override
  public void delete(Session session, Scope scope, List<String> ids) {
    delete(session, scope, out -> out.field("points", PointIds.json(ids)));
  }

  private void delete(Session session, Scope scope, Request.Body which) {
    checkWritable();
    update(session, scope.immediate(), post("delete", which));
  }

  @Override
  public void deleteAmong(Session session, Scope scope, List<String> ids, Clause<Condition> where) {
    StrictMode strict = schema.strictMode();
    // A refusal now would leave the delete half done, and reading may have met laxer rules.
    if (where.sum(Condition::size) >= strict.maxConditions()
        || (strict.writesNeedIndexes() && !strict.readsNeedIndexes())) {
      delete(session, scope, ids);
      return;
    }
    for (List<String> some : Lists.split(ids, strict.maxList())) {
      deleteWhere(session, scope, where.and(Condition.hasId(some)));
    }
  }

  @Override
  public void deleteWhere(Session session, Scope scope, Clause<Condition> where) {
    delete(session, scope, out -> Condition.write(where, out));
  }

  @Override
  public OptionalLong count(Session session, Scope scope, Clause<Condition> where) {
    if (!schema.strictMode().countsExactly()) {
      return OptionalLong.empty(); // the count that is left is an estimate
    }
    Request request = post("count", out -> filter(where, out).field("exact", true));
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
          out.beginArray("searches");
          for (Search<Condition> search : searches) {
            write(search, out.beginObject()).endObject();
          }
          out.endArray();
        };
    Request request =
        Request.post("collections", info.name(), "points", "query", "batch").members(body);
    return read(session, request, in -> in.nextList(records::readMatches));
  }

  @Override
  public Page scan(
      Session session,
      Scope scope,
      Clause<Condition> where,
      @Nullable Object cursor,
      int pageSize,
      Parts parts) {
    Request.Body body =
        out -> {
          filter(where, out).field("limit", Math.min(pageSize, schema.strictMode().maxPage()));
          if (cursor != null) {
            out.field("offset", PointIds.json((String) cursor));
          }
          records.select(parts, out);
        };
    return read(session, post("scroll", body), in -> records.readPage(in, parts));
  }

  private void index(Session session, String field, Object kind) {
    Request.Body body = out -> out.value(Map.of("field_name", field, "field_schema", kind));
    update(session, true, Request.put("collections", info.name(), "index").body(body));
  }

  private JsonOut write(Search<Condition> search, JsonOut out) throws IOException {
    filter(search.where(), out).field("query", search.vector()).field("limit", search.limit());
    if (!schema.vector().name().isEmpty()) {
      out.field("using", schema.vector().name());
    }
    return records.select(search.withVectors() ? Parts.WHOLE : Parts.FIELDS, out);
  }

  private Request post(String action, Request.Body members) {
    return Request.post("collections", info.name(), "points", action).members(members);
  }

  /** Writes the filter, if there is one. */
  private static JsonOut filter(Clause<Condition> where, JsonOut out) throws IOException {
    return where.isEverything() ? out : Condition.write(where, out);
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
