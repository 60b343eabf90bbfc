package dev.cistern.vector.chroma.internal;

import static dev.cistern.vector.chroma.internal.ChromaRecords.DISTANCES;
import static dev.cistern.vector.chroma.internal.ChromaRecords.DOCUMENTS;
import static dev.cistern.vector.chroma.internal.ChromaRecords.EMBEDDINGS;
import static dev.cistern.vector.chroma.internal.ChromaRecords.METADATAS;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Batch;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.FilterTranslator;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records of one Chroma collection.
 *
 * @param idsPerRequest how many ids one request may list
 * @param base64 whether the server takes vectors in that form
 */
record ChromaCollection(
    Endpoint endpoint, CollectionInfo info, Traits traits, int idsPerRequest, boolean base64)
    implements BackendCollection<Condition> {
  private static final Clause<Condition> SCOPED = Condition.test(Reserved.SCOPED, "$eq", true);
  private static final Clause<Condition> UNSCOPED = Condition.test(Reserved.SCOPED, "$ne", true);
  private static final List<String> FIELDS = List.of(METADATAS, DOCUMENTS);
  private static final List<String> WHOLE = List.of(METADATAS, DOCUMENTS, EMBEDDINGS);
  private static final List<String> MATCHES = List.of(DISTANCES, METADATAS, DOCUMENTS);
  private static final List<String> WHOLE_MATCHES =
      List.of(DISTANCES, METADATAS, DOCUMENTS, EMBEDDINGS);

  // Chroma takes some 25 times longer to rewrite a record than to add one, and a full batch of
  // rewrites would keep its other users waiting for many seconds.
  private static final int MAX_REWRITES = 125;

  private static final int IDS_TO_SIFT = 10_000;

  @Override
  public FilterTranslator<Condition> filters(Session session, Scope scope, Purpose purpose) {
    if (purpose == Purpose.SEARCH) {
      return new ChromaFilters(ChromaFilters.FEW_NUMBERS, field -> false);
    }
    Map<String, Boolean> known = new HashMap<>();
    return new ChromaFilters(
        ChromaFilters.MAX_NUMBERS_AS_ELEMENTS,
        field -> known.computeIfAbsent(field, it -> hasNoListIn(session, it)));
  }

  @Override
  public void check(StoredRecord record) {
    ChromaRecords.check(record);
  }

  /** Encodes the vector alone, because a request has an array for each part of its records. */
  @Override
  public void encode(Scope scope, StoredRecord record, JsonOut out) throws IOException {
    if (base64) {
      out.base64(record.vector());
    } else {
      out.value(record.vector());
    }
  }

  @Override
  public long extraBytes(StoredRecord record) {
    return record.jsonBytesWithoutVector();
  }

  /**
   * Writes records, reads them back, and once more writes those that are not whole. Chroma may have
   * merged one with another client's write, or given it a list that a dropped collection left in
   * its database (chroma-core/chroma#7594).
   */
  @Override
  public Map<String, String> upsert(Session session, Scope scope, Batch batch) {
    List<Replacement> writes = new ArrayList<>();
    for (int i = 0; i < batch.records().size(); i++) {
      if (!Replacement.isStored(batch.records().get(i))) {
        writes.add(new Replacement(batch.records().get(i), batch.encoded().get(i)));
      }
    }
    List<StoredRecord> records = writes.stream().map(it -> it.record).toList();
    if (records.isEmpty()) {
      return Map.of();
    }
    if (records.stream().filter(record -> record.old() != null).count() > MAX_REWRITES) {
      throw new BackendException(BackendException.Kind.TOO_LARGE, "too many records to rewrite");
    }
    send(session, writes);
    List<String> columns =
        writes.stream().anyMatch(Replacement::isPartial)
            ? columns(Parts.REPLACED)
            : records.stream().anyMatch(record -> record.text() == null)
                ? FIELDS
                : List.of(METADATAS);
    List<String> ids = records.stream().map(StoredRecord::id).toList();
    Map<String, Row> now = new HashMap<>();
    endpoint.get(session, columns, ids).forEach(it -> now.put(it.id(), it));
    List<Replacement> repairs =
        writes.stream()
            .map(it -> it.repair(now.get(it.record.id())))
            .filter(Objects::nonNull)
            .toList();
    Lists.split(repairs, MAX_REWRITES).forEach(some -> send(session, some));
    return Map.of();
  }

  /** Only an update can leave out the vector, and only it never makes a record from a part. */
  private void send(Session session, List<Replacement> writes) {
    for (boolean partial : List.of(false, true)) {
      List<Replacement> some = writes.stream().filter(it -> it.isPartial() == partial).toList();
      if (!some.isEmpty()) {
        endpoint.write(
            session, partial ? "update" : "upsert", out -> ChromaRecords.write(some, out));
      }
    }
  }

  @Override
  public List<Row> fetch(Session session, Scope scope, List<String> ids, Parts parts) {
    return endpoint.get(session, columns(parts), ids);
  }

  @Override
  public void delete(Session session, Scope scope, List<String> ids) {
    endpoint.write(session, "delete", out -> out.field("ids", ids));
  }

  @Override
  public void deleteAmong(Session session, Scope scope, List<String> ids, Clause<Condition> where) {
    endpoint.write(session, "delete", out -> Condition.write(where, out.field("ids", ids)));
  }

  @Override
  public void deleteWhere(Session session, Scope scope, Clause<Condition> where) {
    endpoint.write(session, "delete", out -> out.field("where", Condition.json(where)));
  }

  /** Chroma counts only whole collections, so anything else is counted by listing its ids. */
  @Override
  public OptionalLong count(Session session, Scope scope, Clause<Condition> where) {
    if (where.equals(UNSCOPED)) {
      long all = endpoint.count(session);
      if (endpoint.ids(session, SCOPED, 0, 1).isEmpty()) {
        return OptionalLong.of(all);
      }
    }
    Scan last = Scan.start(session, endpoint, where, idsPerRequest);
    return OptionalLong.of(last.offset() + last.left().size());
  }

  @Override
  public List<List<Row>> search(Session session, Scope scope, List<Search<Condition>> searches) {
    Search<Condition> first = searches.get(0);
    List<String> columns = first.withVectors() ? WHOLE_MATCHES : MATCHES;
    return endpoint.read(
        session,
        "query",
        out -> {
          out.beginArray("query_embeddings");
          for (Search<?> search : searches) {
            out.value(search.vector());
          }
          out.endArray().field("n_results", first.limit()).field("include", columns);
          Condition.write(first.where(), out);
        },
        in -> ChromaRecords.readQuery(in, columns, info.metric()));
  }

  @Override
  public Page scan(
      Session session,
      Scope scope,
      Clause<Condition> where,
      @Nullable Object cursor,
      int pageSize,
      Parts parts) {
    Scan scan =
        cursor == null ? Scan.start(session, endpoint, where, idsPerRequest) : (Scan) cursor;
    int size = Math.min(pageSize, traits.maxIds());
    return scan.nextPage(session, endpoint, size, ids -> fetch(session, scope, ids, parts));
  }

  @Override
  public List<Row> sample(
      Session session, Scope scope, Clause<Condition> where, int most, Parts parts) {
    int limit = Math.min(most, traits.maxIds());
    return endpoint.get(
        session, columns(parts), out -> Condition.write(where, out.field("limit", limit)));
  }

  /** Returns the ids of the records that have lists, page by page. */
  Iterator<List<String>> idsWithLists(Session session) {
    Predicate<Row> hasList = row -> row.fields().values().stream().anyMatch(List.class::isInstance);
    return pages(session, traits.maxIds(), ids -> metadata(session, ids))
        .map(rows -> rows.stream().filter(hasList).map(Row::id).toList())
        .filter(ids -> !ids.isEmpty())
        .iterator();
  }

  private List<String> columns(Parts parts) {
    return switch (parts) {
      case IDS -> List.of();
      case FIELDS -> FIELDS;
      case WHOLE -> WHOLE;
      // A cosine vector moves if it is written back, so an unchanged one has to be recognised.
      case REPLACED -> info.metric() == Metric.COSINE ? WHOLE : FIELDS;
    };
  }

  /**
   * Chroma has no test for a list, but a record with a number in a field has none there. So this
   * reads just the other records, and gives up if they are more than a tenth of all.
   */
  private boolean hasNoListIn(Session session, String field) {
    Clause<Condition> number =
        Condition.test(field, "$gte", 0L).or(Condition.test(field, "$lt", 0L));
    long all = endpoint.count(session);
    LongPredicate atLeast =
        count -> count > 0 && !endpoint.ids(session, number, count - 1, 1).isEmpty();
    if (atLeast.test(all) && endpoint.count(session) == all) {
      return true;
    }
    Function<List<String>, List<Row>> withoutANumber =
        ids -> {
          Set<String> others = new LinkedHashSet<>(ids);
          Request.Body numbers = out -> Condition.write(number, out.field("ids", ids));
          endpoint.get(session, List.of(), numbers).forEach(row -> others.remove(row.id()));
          return metadata(session, List.copyOf(others));
        };
    return atLeast.test(all - all / 10)
        && pages(
                session,
                Math.min(IDS_TO_SIFT, idsPerRequest),
                ids -> session.inPieces(List.of(ids), withoutANumber))
            .allMatch(
                rows -> rows.stream().noneMatch(row -> row.fields().get(field) instanceof List));
  }

  /** Returns what a function reads for each page of the ids of all namespaces. */
  private Stream<List<Row>> pages(
      Session session, int size, Function<List<String>, List<Row>> read) {
    Scan first = Scan.start(session, endpoint, Clause.everything(), idsPerRequest);
    return Stream.iterate(
            first.nextPage(session, endpoint, size, read),
            Objects::nonNull,
            page ->
                page.next() instanceof Scan next
                    ? next.nextPage(session, endpoint, size, read)
                    : null)
        .map(Page::rows);
  }

  private List<Row> metadata(Session session, List<String> ids) {
    return session.inPieces(
        Lists.split(ids, traits.maxIds()), some -> endpoint.get(session, List.of(METADATAS), some));
  }
}
