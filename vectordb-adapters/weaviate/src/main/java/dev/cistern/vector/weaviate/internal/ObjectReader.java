package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Vectors;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads one tenant's objects, under one version of the schema. */
record ObjectReader(Session session, WeaviateSchema schema, Scope scope) {
  // SearchRequest and AggregateRequest
  private static final int COLLECTION = 1;
  private static final int TENANT = 10;
  private static final int FILTERS = 40;

  // SearchRequest
  private static final int CONSISTENCY = 11;
  private static final int PROPERTIES = 20;
  private static final int METADATA = 21;
  private static final int LIMIT = 30;
  private static final int AFTER = 33;
  private static final int SORT_BY = 34;
  private static final int NEAR_VECTOR = 43;
  private static final int USES_127_API = 102;

  // MetadataRequest
  private static final int WITH_ID = 1;
  private static final int WITH_VECTOR = 2;
  private static final int WITH_DISTANCE = 5;
  private static final int WITH_AGREEMENT = 9;
  private static final int WITH_NAMED_VECTOR = 10;

  // SortBy
  private static final int ASCENDING = 1;
  private static final int PATH = 2;

  // NearVector, with its Targets
  private static final int TARGETS = 6;
  private static final int TARGET_NAME = 1;
  private static final int VECTORS = 9;

  // AggregateRequest
  private static final int WITH_COUNT = 20;

  // SearchReply; AggregateReply and its result
  private static final int RESULTS = 2;
  private static final int SINGLE_RESULT = 2;
  private static final int COUNT = 1;

  List<Row> nearest(Search<Condition> search) {
    Consumer<ProtoOut> near =
        out -> {
          out.message(VECTORS, StoredVector.of(Vectors.UNNAMED, search.vector())::write);
          if (!schema.vector().equals(Vectors.UNNAMED)) {
            out.message(TARGETS, targets -> targets.string(TARGET_NAME, schema.vector()));
          }
        };
    Parts parts = search.withVectors() ? Parts.WHOLE : Parts.FIELDS;
    return rows(search.where(), search.limit(), parts, true, out -> out.message(NEAR_VECTOR, near));
  }

  /**
   * A search gives what one replica has, at any consistency level, and a replica that has just come
   * back lacks recent writes. Only REST, which takes a request for each object, gives what a quorum
   * has. It alone also gives references as they are stored.
   */
  List<Row> byIds(List<String> ids, Parts parts) {
    if (schema.writesToAll(scope)) {
      return oneByOne(ids, parts);
    }
    List<Row> rows = rows(Condition.idIn(ids), ids.size(), parts, false, out -> {});
    return parts == Parts.REPLACED && schema.properties().hidesValues()
        ? oneByOne(rows.stream().map(Row::id).toList(), parts)
        : rows;
  }

  /** Returns the first objects, in the order of their ids, after the cursor. */
  List<Row> page(Clause<Condition> where, @Nullable String cursor, int limit, Parts parts) {
    if (where.isEverything()) {
      // With no cursor, no filter and no sort, the server also starts at the least id.
      return rows(
          where, limit, parts, false, out -> out.string(AFTER, cursor == null ? "" : cursor));
    }
    // The server's own cursor takes no filter. The test of the id is there on the first page too,
    // because the server cuts a lone comparison to the limit before it sorts.
    return rows(
        where.and(
            cursor == null ? Condition.EXISTING : Condition.id(Condition.Operator.GT, cursor)),
        limit,
        parts,
        false,
        out -> sortBy("_id", true, out));
  }

  /**
   * Returns the object with the least or the greatest value of a property among those of a clause.
   */
  List<Row> extreme(Clause<Condition> where, Property property, boolean least) {
    // With a second key the server sorts the objects themselves, and not by its index.
    return rows(
        where,
        1,
        Parts.FIELDS,
        false,
        out -> out.each(List.of(property.name(), "_id"), (each, key) -> sortBy(key, least, each)));
  }

  private static void sortBy(String key, boolean ascending, ProtoOut out) {
    out.message(SORT_BY, sort -> sort.bool(ASCENDING, ascending).string(PATH, key));
  }

  /** Reads objects from all replicas, and returns the ids of those on which these now agree. */
  Set<String> agreedAmong(List<String> ids) {
    Consumer<ProtoOut> fields =
        out ->
            out.integer(CONSISTENCY, schema.consistencyLevel(scope))
                .integer(LIMIT, ids.size())
                .message(METADATA, it -> it.bool(WITH_ID, true).bool(WITH_AGREEMENT, true))
                .message(PROPERTIES, none -> {})
                .bool(USES_127_API, true);
    ProtoIn.Value<List<FoundObject>> reply =
        in -> in.repeated(RESULTS, it -> new FoundObject(schema, false).read(it));
    return call(Rpc.SEARCH, Condition.idIn(ids), fields, reply, List.of()).stream()
        .filter(FoundObject::isAgreed)
        .map(it -> it.toRow(false).id())
        .collect(Collectors.toSet());
  }

  long count(Clause<Condition> where) {
    return call(
        Rpc.AGGREGATE,
        where.isEverything() ? where : Condition.amongExisting(where),
        out -> out.bool(WITH_COUNT, true),
        in -> in.single(SINGLE_RESULT, result -> result.single(COUNT, ProtoIn::integer, 0L), 0L),
        0L);
  }

  private List<Row> oneByOne(List<String> ids, Parts parts) {
    return session.inParallel(ids, id -> byId(id, parts, null)).stream()
        .flatMap(Optional::stream)
        .toList();
  }

  /** Reads an object from a quorum of its replicas, unless another consistency level is given. */
  Optional<Row> byId(String id, Parts parts, @Nullable String level) {
    Request request =
        Request.get("v1", "objects", schema.name(), id)
            .query("include", "vector")
            .query("consistency_level", level)
            .query("tenant", schema.tenant(scope));
    Session.Parser<Row> parser =
        in -> new FoundObject(schema, parts == Parts.REPLACED).read(in).toRow(false);
    return Target.call(
        session,
        schema,
        scope,
        Clause.everything(),
        all -> session.sendIfFound(request, parser),
        Optional.empty());
  }

  /** A request that says nothing of properties gets all but references and blobs. */
  private List<Row> rows(
      Clause<Condition> where, int limit, Parts parts, boolean scored, Consumer<ProtoOut> order) {
    Consumer<ProtoOut> metadata =
        out -> {
          out.bool(WITH_ID, true).bool(WITH_DISTANCE, scored);
          if (parts == Parts.WHOLE && !schema.vector().equals(Vectors.UNNAMED)) {
            out.string(WITH_NAMED_VECTOR, schema.vector());
          } else { // which gives all vectors
            out.bool(
                WITH_VECTOR,
                parts == Parts.WHOLE || (parts == Parts.REPLACED && schema.hasOtherVectors()));
          }
        };
    Consumer<ProtoOut> fields =
        out -> {
          order.accept(out);
          out.integer(LIMIT, limit).message(METADATA, metadata).bool(USES_127_API, true);
          if (parts == Parts.IDS) {
            out.message(PROPERTIES, none -> {});
          }
        };
    boolean mayBeWritten = !scored && parts != Parts.FIELDS;
    return call(
        Rpc.SEARCH,
        where,
        fields,
        in ->
            in.repeated(
                RESULTS, it -> new FoundObject(schema, mayBeWritten).read(it).toRow(scored)),
        List.of());
  }

  <T> T call(
      Rpc method,
      Clause<Condition> where,
      Consumer<ProtoOut> fields,
      ProtoIn.Value<T> reply,
      T nothing) {
    return Target.call(
        session,
        schema,
        scope,
        where,
        sent -> method.call(session, fields.andThen(out -> writeTarget(sent, out)), reply),
        nothing);
  }

  private void writeTarget(Clause<Condition> where, ProtoOut out) {
    out.string(COLLECTION, schema.address());
    String tenant = schema.tenant(scope);
    if (tenant != null) {
      out.string(TENANT, tenant);
    }
    if (!where.isEverything()) {
      out.message(FILTERS, Condition.proto(where));
    }
  }
}
