package dev.cistern.vector.internal.calls;

import dev.cistern.vector.Filter;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.internal.records.Mapping;
import dev.cistern.vector.internal.records.Pushdown;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Lists;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Purpose;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Traits;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One namespace of a collection under one snapshot of its description: all that a call needs.
 *
 * @param <W> the backend's form of one condition
 */
record View<W>(BackendCollection<W> collection, Mapping mapping, Scope scope, Sharing sharing) {
  private static final int ASSUMED_DIMENSION = 1536;

  private static final int MOST_BYTES_PER_CHAR = 6;
  private static final int IDS_PER_PAGE = 10_000;

  List<VectorRecord> fetch(Session session, List<String> ids) {
    Map<String, String> stored = storedIds(ids);
    Map<String, Row> rows = rows(session, places(stored), Parts.WHOLE);
    Map<String, Row> found = new LinkedHashMap<>();
    stored.forEach(
        (id, storedId) -> find(rows, id, storedId).ifPresent(row -> found.put(row.id(), row)));
    return records(found.values().stream().filter(mapping::owns));
  }

  /** Returns every stored id under which records may lie, given the stored id of each user's id. */
  List<String> places(Map<String, String> storedIds) {
    Set<String> places = new LinkedHashSet<>(storedIds.values());
    storedIds.forEach((id, storedId) -> mapping.otherPlace(id, storedId).ifPresent(places::add));
    return List.copyOf(places);
  }

  /** Returns the row that a user's id means, among those read from its {@link #places}. */
  Optional<Row> find(Map<String, Row> rows, String id, String storedId) {
    return mapping
        .otherPlace(id, storedId)
        .map(rows::get)
        .or(() -> Optional.ofNullable(rows.get(storedId)));
  }

  /** Returns the rows that exist among any number of stored ids. */
  Map<String, Row> rows(Session session, List<String> ids, Parts parts) {

    Map<String, Row> rows = new HashMap<>();
    session
        .inPieces(
            Lists.split(ids, pageSize(parts)),
            some -> collection.fetch(session, scope, some, parts))
        .forEach(row -> rows.put(row.id(), row));
    return rows;
  }

  void delete(Session session, List<String> ids) {
    inRequests(session, places(storedIds(ids)), some -> collection.delete(session, scope, some));
  }

  /** Gives stored ids to a delete, as many at a time as fit. */
  void inRequests(Session session, List<String> ids, Consumer<List<String>> delete) {
    Traits traits = mapping.traits();
    session.inPieces(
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
    return someIds(session, Sampler.SIZE);
  }

  private List<String> someIds(Session session, int most) {
    Clause<W> all = pushdown(session, Purpose.READ).select(Filter.ALL, true).possible();
    return new Sampler<>(session, collection, most)
        .matching(scope, all, Parts.FIELDS).stream().map(Mapping::id).toList();
  }

  /** Returns ids of this namespace or, if it is empty, of any other that the key may read. */
  List<String> someIdsAnywhere(Session session, int most) {
    List<String> own = someIds(session, most);
    if (!own.isEmpty()) {
      return own;
    }
    try {
      Sampler<W> sampler = new Sampler<>(session, collection, most);
      return sampler.anywhere(Parts.FIELDS).stream().map(Mapping::id).toList();
    } catch (BackendException e) {
      if (e.kind() != BackendException.Kind.AUTHENTICATION) {
        throw e;
      }
      return own;
    }
  }

  /** Returns the ids of the records closest to an arbitrary vector, in any emulated namespace. */
  List<String> closestIds(Session session, int most) {
    OptionalInt dimension = mapping.info().dimension();
    if (dimension.isEmpty()) {
      return List.of();
    }
    float[] vector = new float[dimension.getAsInt()];
    vector[0] = 1;
    int limit = Math.min(most, mapping.traits().maxCandidates());
    Search<W> search = new Search<>(vector, limit, Clause.everything(), false);
    return collection.search(session, scope, List.of(search)).get(0).stream()
        .map(Mapping::id)
        .toList();
  }

  List<Row> sample(Session session, Clause<W> where) {
    return new Sampler<>(session, collection).matching(scope, where, Parts.FIELDS);
  }

  boolean knowsFieldsOf(Filter normal) {
    return Pushdown.storedFields(mapping, normal).allMatch(collection::knows);
  }

  boolean readsBeforeWriting() {
    return mapping.traits().readsBeforeWriting()
        || mapping.findings().layout().isShared()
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

  private Map<String, String> storedIds(List<String> ids) {
    Map<String, String> stored = new LinkedHashMap<>();
    ids.forEach(id -> stored.computeIfAbsent(Values.id(id), mapping::storedId));
    return stored;
  }
}
