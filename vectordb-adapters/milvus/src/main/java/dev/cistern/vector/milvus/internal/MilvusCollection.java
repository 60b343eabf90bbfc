package dev.cistern.vector.milvus.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Filter.Operator;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Batch;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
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
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The operations on one Milvus collection, in which each namespace is a partition. */
record MilvusCollection(CollectionInfo info, MilvusSchema schema, Entities entities)
    implements BackendCollection<Condition> {
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]{0,18}");
  private static final int SEARCHES_PER_REQUEST = 64;

  /** The most results of a search on Zilliz Cloud's free and serverless plans. */
  private static final int SMALL_PLAN_RESULTS = 1024;

  @Override
  public Traits traits() {
    Column text = schema.text();
    Traits.Builder traits =
        Traits.builder()
            .description(schema)
            .vectorField(schema.vector().name())
            .schemaMarks(schema.marks())
            .origin(schema.own() ? Traits.Origin.OWN : Traits.Origin.OTHER)
            .namespaces(schema.partitioned() ? Traits.Namespaces.NATIVE : Traits.Namespaces.NONE)
            .textField(text == null ? Reserved.TEXT : null)
            .textColumn(text == null ? null : text.name())
            .numbers(
                schema.dynamic() ? Traits.Numbers.WHOLE_AS_LONGS : Traits.Numbers.EXACT,
                field -> !schema.columns().containsKey(field))
            .readsBeforeWriting(!schema.otherVectors().isEmpty() || schema.containers().size() > 1)
            .batches(1000, 8L << 20)
            .searchesShareSettings(true)
            .maxSearches(SEARCHES_PER_REQUEST)
            .maxCandidates(SMALL_PLAN_RESULTS);
    return schema.id().isInteger()
        ? traits.onlyIds(MilvusCollection::isInt64, "64-bit integers in their plain form").build()
        : traits.keptIds(schema.id()::fits).build();
  }

  @Override
  public boolean knows(Field field) {
    return !schema.containers().isEmpty()
        || schema.columns().containsKey(field.path().split("\\.", 2)[0]);
  }

  @Override
  public void check(StoredRecord record) {
    entities.records().check(record);
  }

  @Override
  public void encode(Scope scope, StoredRecord record, JsonOut out) throws IOException {
    entities.records().write(record, out);
  }

  @Override
  public Map<String, String> upsert(Session session, Scope scope, Batch batch) {
    Request.Body rows = batch.asMember("data");
    JsonIn.Element<Integer> count = in -> in.nextMember("upsertCount", JsonIn::nextInt);
    Reply<Integer> reply = entities.write(session, "upsert", scope, rows, count);
    if (reply.lacksPartition()) {
      entities.createPartition(session, scope);
      reply = entities.write(session, "upsert", scope, rows, count);
    }
    if (reply.data() != batch.records().size()) {
      throw BackendException.badResponse(
          "the server wrote " + reply.data() + " of " + batch.records().size() + " records");
    }
    return Map.of();
  }

  @Override
  public List<Row> fetch(Session session, Scope scope, List<String> ids, Parts parts) {
    entities.checkConsistency(session, scope);
    return entities.fetch(session, scope, ids, parts);
  }

  @Override
  public void delete(Session session, Scope scope, List<String> ids) {
    deleteMatching(session, scope, schema.idIn(ids));
  }

  @Override
  public void deleteAmong(Session session, Scope scope, List<String> ids, Clause<Condition> where) {
    deleteMatching(session, scope, Expressions.all(schema.idIn(ids), Condition.text(where)));
  }

  @Override
  public FilterTranslator<Condition> filters(Session session, Scope scope, Purpose purpose) {
    Map<String, Boolean> known = new HashMap<>();
    // Two counts show that an expression which only a map can fail holds for every row.
    Predicate<JsonKey> counted =
        key ->
            known.computeIfAbsent(
                key.path(),
                path ->
                    entities.count(session, scope, key.isDecided())
                        == entities.count(session, scope, Expressions.ALL));
    return new MilvusFilters(schema, purpose == Purpose.SEARCH ? key -> false : counted);
  }

  @Override
  public void deleteWhere(Session session, Scope scope, Clause<Condition> where) {
    deleteMatching(session, scope, where.isEverything() ? schema.anyId() : Condition.text(where));
  }

  @Override
  public OptionalLong count(Session session, Scope scope, Clause<Condition> where) {
    entities.checkConsistency(session, scope);
    return OptionalLong.of(entities.count(session, scope, Condition.text(where)));
  }

  @Override
  public List<List<Row>> search(Session session, Scope scope, List<Search<Condition>> searches) {
    return new Searches(entities, session, scope).run(searches);
  }

  /**
   * Pages by primary key, as the vendor's iterators do, since offsets end at 16,384. A short page
   * is not the last: copies of a key count towards the limit before they are merged.
   */
  @Override
  public Page scan(
      Session session,
      Scope scope,
      Clause<Condition> where,
      @Nullable Object cursor,
      int pageSize,
      Parts parts) {
    entities.checkConsistency(session, scope);
    String last = (String) cursor;
    String after =
        last == null
            ? Expressions.ALL
            : Expressions.compare(schema.id().name(), Operator.GT, List.of(schema.idValue(last)));
    List<Row> rows =
        entities.query(
            session, scope, Expressions.all(Condition.text(where), after), pageSize, parts);
    for (Row row : rows) {
      if (last != null && compareIds(last, row.id()) >= 0) {
        throw BackendException.badResponse("rows came out of key order, so a scan would skip some");
      }
      last = row.id();
    }
    return new Page(rows, rows.isEmpty() ? null : last);
  }

  /** Unlike a scan, it may lag, so that a collection opens on a server that is too old for one. */
  @Override
  public List<Row> sample(
      Session session, Scope scope, Clause<Condition> where, int most, Parts parts) {
    return entities.query(session, scope, Condition.text(where), most, parts);
  }

  private void deleteMatching(Session session, Scope scope, String expression) {
    Request.Body filter = out -> out.field("filter", expression);
    Reply<?> reply = entities.write(session, "delete", scope, filter, JsonIn::tree);
    if (!reply.lacksPartition()) {
      reply.checkSuccess();
    }
  }

  private int compareIds(String a, String b) {
    return schema.id().isInteger()
        ? Long.compare(Long.parseLong(a), Long.parseLong(b))
        : Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8));
  }

  private static boolean isInt64(String id) {
    return INTEGER.matcher(id).matches() && new BigInteger(id).bitLength() < Long.SIZE;
  }
}
