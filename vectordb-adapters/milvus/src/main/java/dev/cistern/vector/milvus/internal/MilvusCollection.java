package dev.cistern.vector.milvus.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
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
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operations on one Milvus collection, in which each namespace is a partition. */
final class MilvusCollection implements BackendCollection {
  private static final Pattern INTEGER = Pattern.compile("0|-?[1-9][0-9]{0,18}");
  private static final int SEARCHES_PER_REQUEST = 64;

  private final CollectionInfo info;
  private final Entities entities;
  private final Layout layout;
  private final RowCodec codec;
  private final Expressions expressions;
  private final Searches searches;

  MilvusCollection(CollectionInfo info, Entities entities) {
    this.info = info;
    this.entities = entities;
    this.layout = entities.layout();
    this.codec = new RowCodec(layout, info.metric());
    this.expressions = new Expressions(layout);
    this.searches = new Searches(entities, expressions, codec);
  }

  @Override
  public CollectionInfo info() {
    return info;
  }

  @Override
  public Optional<String> vectorField() {
    return Optional.of(layout.vector());
  }

  @Override
  public Object description() {
    return List.of(info, layout);
  }

  @Override
  public Traits traits() {
    Traits.Builder traits =
        Traits.builder()
            .namespaces(layout.partitioned() ? Traits.Namespaces.NATIVE : Traits.Namespaces.NONE)
            .textField(layout.textKey())
            .batches(1000, 8L << 20)
            .maxSearches(SEARCHES_PER_REQUEST);
    return layout.id().isInteger()
        ? traits.onlyIds(MilvusCollection::isInt64, "64-bit integers in their plain form").build()
        : traits.keptIds(layout.id()::fits).build();
  }

  @Override
  public void check(StoredRecord record) {
    if (!layout.id().isInteger() && !layout.id().fits(record.id())) {
      throw BackendException.unsupported(
          "the ids of this collection have at most " + layout.id().size() + " bytes");
    }
    codec.check(record);
  }

  @Override
  public void encode(Scope scope, StoredRecord record, JsonOut out) throws IOException {
    codec.write(record, out);
  }

  @Override
  public Map<String, String> upsert(Session session, Scope scope, Batch batch) {
    Request.Body rows =
        out -> {
          batch.writeTo(out.beginArray("data"));
          out.endArray();
        };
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
  public List<Row> fetch(Session session, Scope scope, List<String> ids) {
    // Not entities/get, which pastes ids into an expression without escaping them. Other clients
    // can insert an id twice, and copies count towards the limit, so it is the highest allowed.
    return query(session, scope, expressions.idIn(ids), 16_383);
  }

  @Override
  public void delete(Session session, Scope scope, List<String> ids) {
    deleteMatching(session, scope, expressions.idIn(ids));
  }

  @Override
  public void deleteWhere(Session session, Scope scope, Filter filter) {
    String expression = expressions.of(filter);
    if (!expression.equals(Expressions.NONE)) {
      deleteMatching(
          session, scope, expression.equals(Expressions.ALL) ? expressions.anyId() : expression);
    }
  }

  @Override
  public long count(Session session, Scope scope, Filter filter) {
    // A limit of 0 turns off the default one, which older releases refuse beside a count.
    Request.Body count = out -> out.field("outputFields", List.of("count(*)")).field("limit", 0);
    JsonIn.Element<Long> row = in -> in.nextMember("count(*)", JsonIn::nextLong);
    List<Long> rows =
        entities.query(session, scope, expressions.of(filter), count, row).orElse(List.of(0L));
    if (rows.size() != 1) {
      throw BackendException.badResponse("a count came back as " + rows.size() + " rows");
    }
    return rows.get(0);
  }

  @Override
  public List<Row> search(Session session, Scope scope, Search search) {
    return searches.one(session, scope, search);
  }

  @Override
  public List<List<Row>> searchAll(Session session, Scope scope, List<Search> batch) {
    return searches.all(session, scope, batch);
  }

  /**
   * Pages by primary key, as the vendor's iterators do, since offsets end at 16,384. A short page
   * is not the last: copies of a key count towards the limit before they are merged.
   */
  @Override
  public Page scan(
      Session session, Scope scope, Filter filter, @Nullable Object cursor, int pageSize) {
    String last = (String) cursor;
    String after = last == null ? Expressions.ALL : expressions.idAfter(last);
    String expression = Expressions.all(Stream.of(expressions.of(filter), after));
    List<Row> rows = query(session, scope, expression, pageSize);
    for (Row row : rows) {
      if (last != null && compareIds(last, row.id()) >= 0) {
        throw BackendException.badResponse("rows came out of key order, so a scan would skip some");
      }
      last = row.id();
    }
    return new Page(rows, rows.isEmpty() ? null : last);
  }

  private List<Row> query(Session session, Scope scope, String expression, int limit) {
    Request.Body members =
        out -> out.field("limit", limit).field("outputFields", layout.outputFields(true));
    return entities
        .query(session, scope, expression, members, in -> codec.read(in, false))
        .orElse(List.of());
  }

  private void deleteMatching(Session session, Scope scope, String expression) {
    Request.Body filter = out -> out.field("filter", expression);
    Reply<?> reply = entities.write(session, "delete", scope, filter, JsonIn::tree);
    if (!reply.lacksPartition()) {
      reply.checkSuccess();
    }
  }

  private int compareIds(String a, String b) {
    return layout.id().isInteger()
        ? Long.compare(Long.parseLong(a), Long.parseLong(b))
        : Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8));
  }

  private static boolean isInt64(String id) {
    return INTEGER.matcher(id).matches() && new BigInteger(id).bitLength() < Long.SIZE;
  }
}
