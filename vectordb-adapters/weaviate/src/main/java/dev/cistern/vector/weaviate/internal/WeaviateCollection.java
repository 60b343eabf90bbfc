package dev.cistern.vector.weaviate.internal;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Batch;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The operations on one Weaviate class, in which each namespace is a tenant. */
final class WeaviateCollection implements BackendCollection {
  private static final int CANDIDATES_PER_PAGE = 1000;
  private static final int CANDIDATE_GROWTH = 4;

  private final CollectionInfo info;
  private final ClassSchema opened;
  private final LiveSchema live;
  private final SchemaGrowth growth;
  private final ObjectWriter writer;

  private WeaviateCollection(CollectionInfo info, ClassSchema opened, FieldNames names) {
    this.info = info;
    this.opened = opened;
    this.live = new LiveSchema(opened, vectorField().map(names::withVector).orElse(names));
    this.growth = new SchemaGrowth(live, names.text().orElse(Reserved.TEXT));
    this.writer = new ObjectWriter(live, growth);
  }

  static BackendCollection open(Session session, String name, JsonObject json, FieldNames names) {
    ClassSchema schema = ClassSchema.of(json, ClassSchema.className(name), names);
    OptionalInt dimension = schema.dimension();
    if (dimension.isEmpty() && !schema.multiTenant()) {
      dimension = sampleDimension(session, schema);
    }
    return new WeaviateCollection(
        new CollectionInfo(name, dimension, schema.metric()), schema, names);
  }

  /** A class declares no dimension, but all its vectors have that of the first. */
  private static OptionalInt sampleDimension(Session session, ClassSchema schema) {
    Request request =
        Request.get("v1", "objects")
            .query("class", schema.name())
            .query("limit", "1")
            .query("include", "vector");
    String named = schema.vector();
    return Trees.objects(session.send(request), "objects").stream()
        .map(
            object ->
                named == null ? Trees.at(object, "vector") : Trees.at(object, "vectors", named))
        .mapToInt(vector -> vector instanceof JsonArray values ? values.size() : 0)
        .filter(length -> length > 0)
        .findFirst();
  }

  @Override
  public Object description() {
    return opened;
  }

  @Override
  public CollectionInfo info() {
    return info;
  }

  @Override
  public Optional<String> vectorField() {
    return Optional.ofNullable(opened.vector());
  }

  @Override
  public Traits traits() {
    return Traits.builder()
        .keptIds(Traits::isCanonicalUuid)
        .namespaces(live.get().multiTenant() ? Traits.Namespaces.NATIVE : Traits.Namespaces.NONE)
        .textField(growth.textKey())
        .flushes(!opened.replicated()) // a flush cannot make up for replicas that missed a write
        .build();
  }

  @Override
  public void prepare(Session session, Scope scope, List<StoredRecord> records) {
    growth.prepare(session, scope, records);
  }

  @Override
  public void encode(Scope scope, StoredRecord record, JsonOut out) throws IOException {
    out.raw(writer.encode(scope, record));
  }

  @Override
  public Map<String, String> upsert(Session session, Scope scope, Batch batch) {
    Map<String, String> refused = writer.upsert(session, scope, batch);
    if (scope.immediate() && refused.size() < batch.records().size()) {
      flush(session, scope);
    }
    return refused;
  }

  @Override
  public void flush(Session session, Scope scope) {
    new Indexing(session, live.get(), scope).awaitEarlierWrites();
  }

  @Override
  public List<Row> fetch(Session session, Scope scope, List<String> ids) {
    return planned(session, scope, Filter.ALL, (reader, plan) -> reader.byIds(ids));
  }

  @Override
  public void delete(Session session, Scope scope, List<String> ids) {
    new ObjectDeleter(session, live.get(), scope).delete(Where.idIn(ids));
  }

  @Override
  public void deleteWhere(Session session, Scope scope, Filter filter) {
    ClassSchema schema = live.get();
    Plan plan = Plan.of(filter, schema, true);
    if (plan.exact()) {
      new ObjectDeleter(session, schema, scope).delete(plan.amongExisting(filter));
    } else {
      forEachPage(
          session,
          scope,
          filter,
          rows -> delete(session, scope, rows.stream().map(Row::id).toList()));
    }
  }

  @Override
  public long count(Session session, Scope scope, Filter filter) {
    return planned(
        session,
        scope,
        filter,
        (reader, plan) -> {
          if (plan.exact()) {
            return reader.count(plan.amongExisting(filter));
          }
          long[] count = {0};
          forEachPage(session, scope, filter, rows -> count[0] += rows.size());
          return count[0];
        });
  }

  @Override
  public List<Row> search(Session session, Scope scope, Search search) {
    return planned(
        session, scope, search.filter(), (reader, plan) -> nearest(reader, plan, search));
  }

  @Override
  public Page scan(
      Session session, Scope scope, Filter filter, @Nullable Object cursor, int pageSize) {
    return page(session, scope, filter, (String) cursor, pageSize, true);
  }

  /** Asks for ever more candidates, until enough of them match or there are no more. */
  private static List<Row> nearest(ObjectReader reader, Plan plan, Search search) {
    int asked = plan.exact() ? search.limit() : more(search.limit());
    while (true) {
      List<Row> rows = reader.nearest(search.vector(), plan.where(), asked, search.withVectors());
      List<Row> matching = matching(rows, plan, search.filter());
      if (matching.size() >= search.limit() || rows.size() < asked) {
        return matching;
      }
      if (asked == WeaviateBackend.MAX_RESULTS) {
        throw BackendException.unsupported(
            "the server cannot run this filter exactly, and only "
                + matching.size()
                + " of its "
                + asked
                + " closest candidates match; filter on properties that this library made");
      }
      asked = more(asked);
    }
  }

  private static int more(int candidates) {
    return Math.min(candidates * CANDIDATE_GROWTH, WeaviateBackend.MAX_RESULTS);
  }

  private Page page(
      Session session,
      Scope scope,
      Filter filter,
      @Nullable String cursor,
      int size,
      boolean withVectors) {
    return planned(
        session,
        scope,
        filter,
        (reader, plan) -> {
          List<Row> rows = reader.page(plan.where(), cursor, size, withVectors);
          String last = rows.isEmpty() ? null : rows.get(rows.size() - 1).id();
          return new Page(matching(rows, plan, filter), last);
        });
  }

  private void forEachPage(Session session, Scope scope, Filter filter, Consumer<List<Row>> work) {
    String cursor = null;
    do {
      Page page = page(session, scope, filter, cursor, CANDIDATES_PER_PAGE, false);
      if (!page.rows().isEmpty()) {
        work.accept(page.rows());
      }
      cursor = (String) page.next();
    } while (cursor != null);
  }

  private static List<Row> matching(List<Row> rows, Plan plan, Filter filter) {
    return plan.exact() ? rows : rows.stream().filter(row -> filter.matches(row.fields())).toList();
  }

  /** Runs a read, and again if it shows that the schema has changed or the plan cannot work. */
  private <T> T planned(
      Session session, Scope scope, Filter filter, BiFunction<ObjectReader, Plan, T> read) {
    ClassSchema schema = live.get();
    Plan plan = Plan.of(filter, schema, true);
    if (!plan.knowsFields()) {
      schema = live.refresh(session);
      plan = Plan.of(filter, schema, true);
    }
    boolean useTokens = true;
    while (true) {
      try {
        return read.apply(new ObjectReader(session, schema, scope), plan);
      } catch (BackendException e) {
        ClassSchema used = schema;
        if (useTokens && Errors.hasOnlyStopWords(e)) {
          useTokens = false;
        } else if (ObjectReader.showsNewSchema(e)) {
          schema = live.refresh(session);
          if (schema.equals(used)) {
            throw e;
          }
        } else {
          throw e;
        }
        plan = Plan.of(filter, schema, useTokens);
      }
    }
  }
}
