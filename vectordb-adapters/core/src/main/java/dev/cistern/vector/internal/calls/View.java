package dev.cistern.vector.internal.calls;

import dev.cistern.vector.Filter;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.internal.http.Exchange;
import dev.cistern.vector.internal.records.Mapping;
import dev.cistern.vector.internal.records.Pushdown;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Lists;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Purpose;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Traits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One namespace of a collection under one snapshot of its description: all that a call needs.
 *
 * @param <W> the backend's form of a filter
 */
record View<W>(BackendCollection<W> collection, Mapping mapping, Scope scope, Sharing sharing) {
  private static final int ASSUMED_DIMENSION = 1536;
  private static final int PARAMETER_NAME_BYTES = 5;
  private static final int MOST_BYTES_PER_CHAR = 6;
  private static final int IDS_PER_PAGE = 10_000;

  List<VectorRecord> fetch(Session session, List<String> ids) {
    List<String> stored = storedIds(ids);
    Map<String, Row> rows = rows(session, stored, Parts.WHOLE);
    return records(stored.stream().map(rows::get).filter(Objects::nonNull).filter(mapping::owns));
  }

  /** Returns the rows that exist among any number of stored ids. */
  Map<String, Row> rows(Session session, List<String> ids, Parts parts) {
    List<List<String>> pieces =
        Lists.split(
            ids,
            pageSize(parts),
            mapping.traits().maxFetchIdBytes(),
            id -> PARAMETER_NAME_BYTES + Exchange.escape(id).length());
    Map<String, Row> rows = new HashMap<>();
    Sizes.sendShrinking(session, pieces, some -> collection.fetch(session, scope, some, parts))
        .forEach(row -> rows.put(row.id(), row));
    return rows;
  }

  void delete(Session session, List<String> ids) {
    inRequests(session, storedIds(ids), some -> collection.delete(session, scope, some));
  }

  /** Gives stored ids to a delete, as many at a time as fit. */
  void inRequests(Session session, List<String> ids, Consumer<List<String>> delete) {
    Traits traits = mapping.traits();
    Sizes.sendShrinking(
        session,
        Lists.split(
            ids,
            traits.maxIds(),
            traits.maxBatchBytes(),
            id -> (long) MOST_BYTES_PER_CHAR * id.length()),
        some -> {
          delete.accept(some);
          return List.of();
        });
  }

  Pushdown<W> pushdown(Session session, Purpose purpose) {
    return new Pushdown<>(mapping, collection.filters(session, scope, purpose), purpose);
  }

  /** Returns the namespace's records that match a filter in normal form. */
  Selected<W> select(Session session, Filter normal, Purpose purpose) {
    Pushdown<W> pushdown = pushdown(session, purpose);
    return new Selected<>(session, this, normal, pushdown, pushdown.select(normal, true));
  }

  Searches<W> searches(Session session) {
    return new Searches<>(session, this);
  }

  List<String> someIds(Session session) {
    W all = pushdown(session, Purpose.READ).select(Filter.ALL, true).possible();
    return sample(session, all).stream().map(Mapping::id).toList();
  }

  /** Returns some rows that meet a clause, as many as a reply can hold. */
  List<Row> sample(Session session, W where) {
    for (int size = Sampler.SIZE; ; ) {
      try {
        return collection.sample(session, scope, where, size, Parts.FIELDS);
      } catch (BackendException e) {
        size = Sizes.halved(size, e);
      }
    }
  }

  boolean knowsFieldsOf(Filter normal) {
    return Pushdown.storedFields(mapping, normal).allMatch(collection::knows);
  }

  boolean readsBeforeWriting() {
    return mapping.traits().readsBeforeWriting()
        || mapping.findings().layout().isShared()
        || mapping.findings().sawExtras()
        || sharing.sawPartialRecord;
  }

  List<VectorRecord> records(Stream<Row> rows) {
    return rows.map(row -> mapping.record(row, () -> sharing.sawPartialRecord = true)).toList();
  }

  /** Returns how many records to ask for at once. */
  int pageSize(Parts parts) {
    int most = mapping.traits().maxIds();
    return switch (parts) {
      case IDS -> IDS_PER_PAGE;
      case FIELDS, REPLACED -> most;
      case WHOLE -> {
        int dimension = mapping.info().dimension().orElse(ASSUMED_DIMENSION);
        yield (int)
            Math.max(1, Math.min(Sizes.COMFORTABLE_BYTES / Sizes.vectorBytes(dimension), most));
      }
    };
  }

  private List<String> storedIds(List<String> ids) {
    return ids.stream().map(Values::id).map(mapping::storedId).distinct().toList();
  }
}
