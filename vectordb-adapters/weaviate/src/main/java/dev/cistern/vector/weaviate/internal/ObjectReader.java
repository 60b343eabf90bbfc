package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one tenant's objects, under one version of the schema. */
record ObjectReader(Session session, ClassSchema schema, Scope scope) {
  // SearchRequest and AggregateRequest
  private static final int COLLECTION = 1;
  private static final int TENANT = 10;
  private static final int FILTERS = 40;

  // SearchRequest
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
  private static final int WITH_NAMED_VECTOR = 10;

  // SortBy
  private static final int ASCENDING = 1;
  private static final int PATH = 2;

  // NearVector, with its Targets and Vectors
  private static final int TARGETS = 6;
  private static final int TARGET_NAME = 1;
  private static final int VECTORS = 9;
  private static final int VECTOR_BYTES = 3;

  // AggregateRequest
  private static final int WITH_COUNT = 20;

  // SearchReply; AggregateReply and its result
  private static final int RESULTS = 2;
  private static final int SINGLE_RESULT = 2;
  private static final int COUNT = 1;

  private static final String OUTDATED = "the reply has a class or a property that is not known";

  /** Returns whether a read failed because the schema is no longer what it was. */
  static boolean showsNewSchema(BackendException failure) {
    return failure.getMessage().equals(OUTDATED);
  }

  List<Row> nearest(float[] vector, Where where, int limit, boolean withVectors) {
    return rows(where, limit, withVectors, true, near(vector));
  }

  private Consumer<ProtoOut> near(float[] vector) {
    String name = schema.vector();
    Consumer<ProtoOut> fields =
        out -> {
          out.message(VECTORS, each -> each.floats(VECTOR_BYTES, vector));
          if (name != null) {
            out.message(TARGETS, targets -> targets.string(TARGET_NAME, name));
          }
        };
    return out -> out.message(NEAR_VECTOR, fields);
  }

  List<Row> byIds(List<String> ids) {
    int half = ids.size() / 2;
    return orSmaller(
        ids.size(),
        () -> rows(Where.idIn(ids), ids.size(), true, false, out -> {}),
        () ->
            Stream.of(ids.subList(0, half), ids.subList(half, ids.size()))
                .flatMap(part -> byIds(part).stream())
                .toList());
  }

  /** Returns the first objects, in the order of their ids, after the cursor. */
  List<Row> page(Where where, @Nullable String cursor, int limit, boolean withVectors) {
    return orSmaller(
        limit,
        () -> wholePage(where, cursor, limit, withVectors),
        () -> page(where, cursor, limit / 2, withVectors));
  }

  /** A server may be set to give fewer results than usual. */
  private static List<Row> orSmaller(
      int limit, Supplier<List<Row>> whole, Supplier<List<Row>> smaller) {
    try {
      return whole.get();
    } catch (BackendException e) {
      if (limit == 1 || !Errors.asksForTooMany(e)) {
        throw e;
      }
      return smaller.get();
    }
  }

  private List<Row> wholePage(
      Where where, @Nullable String cursor, int limit, boolean withVectors) {
    if (where.equals(Where.ALL)) {
      // With no cursor, no filter and no sort, the server also starts at the least id.
      return rows(
          where, limit, withVectors, false, out -> out.string(AFTER, cursor == null ? "" : cursor));
    }
    // The server's own cursor takes no filter. The test of the id is there on the first page too,
    // because the server cuts a lone comparison to the limit before it sorts.
    return rows(
        Where.all(Stream.of(where, cursor == null ? Where.EXISTING : Where.idAfter(cursor))),
        limit,
        withVectors,
        false,
        out -> out.message(SORT_BY, sort -> sort.bool(ASCENDING, true).string(PATH, "_id")));
  }

  long count(Where where) {
    return call(
        Rpc.AGGREGATE,
        where,
        out -> out.bool(WITH_COUNT, true),
        in -> in.single(SINGLE_RESULT, result -> result.single(COUNT, ProtoIn::integer, 0L), 0L),
        0L);
  }

  private List<Row> rows(
      Where where, int limit, boolean withVectors, boolean scored, Consumer<ProtoOut> order) {
    List<SearchResult> results = results(where, limit, withVectors, scored, order);
    if (!results.stream().allMatch(SearchResult::fitsSchema)) {
      throw BackendException.badResponse(OUTDATED);
    }
    return results.stream().map(result -> result.toRow(scored)).toList();
  }

  /** A request that names no properties gets all but references and blobs. */
  private List<SearchResult> results(
      Where where, int limit, boolean withVectors, boolean scored, Consumer<ProtoOut> order) {
    String name = schema.vector();
    Consumer<ProtoOut> metadata =
        out -> {
          out.bool(WITH_ID, true).bool(WITH_DISTANCE, scored);
          if (withVectors && name != null) {
            out.string(WITH_NAMED_VECTOR, name);
          } else {
            out.bool(WITH_VECTOR, withVectors);
          }
        };
    return call(
        Rpc.SEARCH,
        where,
        order.andThen(
            out -> out.integer(LIMIT, limit).message(METADATA, metadata).bool(USES_127_API, true)),
        in -> in.repeated(RESULTS, result -> new SearchResult(result, schema)),
        List.of());
  }

  private <T> T call(
      Rpc method, Where where, Consumer<ProtoOut> fields, ProtoIn.Value<T> reply, T nothing) {
    if (where.equals(Where.NONE)) {
      return nothing;
    }
    String tenant = schema.tenant(scope);
    Consumer<ProtoOut> target =
        out -> {
          out.string(COLLECTION, schema.address());
          if (tenant != null) {
            out.string(TENANT, tenant);
          }
          if (!where.equals(Where.ALL)) {
            out.message(FILTERS, where::write);
          }
        };
    return Target.call(
        session, schema, scope, () -> method.call(session, fields.andThen(target), reply), nothing);
  }
}
