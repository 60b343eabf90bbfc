package dev.cistern.vector;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.cistern.vector.spi.Backend;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Batch;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Decimals;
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
import dev.cistern.vector.spi.Selection;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.StoredRecord;
import dev.cistern.vector.spi.Traits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * An adapter with no server behind it, for testing what the core does around any adapter. It can be
 * made as vague about filters, and as short of room, as the interface allows.
 */
final class MemoryCollection
    implements BackendCollection<Predicate<Row>>, FilterTranslator<Predicate<Row>> {

  static final String KEY = "the-secret-key";

  final NavigableMap<String, Row> rows = new ConcurrentSkipListMap<>();
  final List<String> requests = new CopyOnWriteArrayList<>();
  final AtomicInteger translations = new AtomicInteger();
  final Traits.Builder traits = Traits.builder().textField(Reserved.TEXT);

  /** Decides how much of each comparison the server knows. Without it, the server knows all. */
  Random vagueness;

  Map<String, String> refusals = Map.of();
  boolean complements = true;
  boolean vagueInSearches;
  private volatile boolean vague;
  int mostInARequest = Integer.MAX_VALUE;
  Set<String> schemaMarks = Set.of();
  Predicate<String> sampled;
  Runnable afterFetch = () -> {};
  Consumer<Session> onOpen = session -> {};
  Consumer<Session> onCreate = session -> {};
  volatile Consumer<String> onRequest = request -> {};
  Duration timeout = Duration.ofSeconds(60);

  /** Returns a store that has this one collection under every name. */
  VectorStore store(String backend) {
    return new Builder(backend).apiKey(KEY).timeout(timeout).build();
  }

  /** Stores a row as another client would, from JSON that may have single quotes. */
  void put(String id, String json) {
    try {
      rows.put(id, new Row(id, 0, new float[] {1, 1}, JsonIn.of(json(json)).nextFields(), null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  JsonElement stored(String id) {
    return JsonParser.parseString(JsonOut.toString(out -> out.value(rows.get(id).fields())));
  }

  static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }

  @Override
  public CollectionInfo info() {
    return new CollectionInfo("docs", OptionalInt.of(2), Metric.EUCLIDEAN);
  }

  @Override
  public Traits traits() {
    return traits.schemaMarks(schemaMarks).build();
  }

  @Override
  public void encode(Scope scope, StoredRecord record, JsonOut out) throws IOException {
    out.value(record.fields());
  }

  @Override
  public Map<String, String> upsert(Session session, Scope scope, Batch batch) {
    take("upsert", batch.records().size());
    for (StoredRecord record : batch.records()) {
      rows.put(
          record.id(), new Row(record.id(), 0, record.vector(), record.fields(), record.text()));
    }
    return refusals;
  }

  @Override
  public List<Row> fetch(Session session, Scope scope, List<String> ids, Parts parts) {
    take("fetch", ids.size());
    List<Row> found =
        ids.stream().map(rows::get).filter(Objects::nonNull).map(row -> only(parts, row)).toList();
    afterFetch.run();
    return found;
  }

  @Override
  public void delete(Session session, Scope scope, List<String> ids) {
    take("delete", ids.size());
    ids.forEach(rows::remove);
  }

  @Override
  public FilterTranslator<Predicate<Row>> filters(Session session, Scope scope, Purpose purpose) {
    translations.incrementAndGet();
    if (vagueInSearches) {
      vague = purpose == Purpose.SEARCH;
    }
    return this;
  }

  @Override
  public void deleteWhere(Session session, Scope scope, Clause<Predicate<Row>> where) {
    take("deleteWhere", (int) meeting(rows, where).count());
    rows.values().removeIf(row -> meets(row, where));
  }

  @Override
  public OptionalLong count(Session session, Scope scope, Clause<Predicate<Row>> where) {
    take("count", 1);
    return complements ? OptionalLong.of(meeting(rows, where).count()) : OptionalLong.empty();
  }

  @Override
  public List<List<Row>> search(
      Session session, Scope scope, List<Search<Predicate<Row>>> searches) {
    take("search", searches.size());
    return searches.stream()
        .map(
            search ->
                meeting(rows, search.where())
                    .map(row -> row.scoredAgainst(search.vector(), Metric.EUCLIDEAN))
                    .sorted(Comparator.comparingDouble(Row::score).reversed())
                    .limit(search.limit())
                    .map(row -> only(search.withVectors() ? Parts.WHOLE : Parts.FIELDS, row))
                    .toList())
        .toList();
  }

  @Override
  public List<Row> sample(
      Session session, Scope scope, Clause<Predicate<Row>> where, int most, Parts parts) {
    Clause<Predicate<Row>> among =
        sampled == null ? where : where.and(Clause.of(row -> sampled.test(row.id())));
    return BackendCollection.super.sample(session, scope, among, most, parts);
  }

  @Override
  public Page scan(
      Session session,
      Scope scope,
      Clause<Predicate<Row>> where,
      Object cursor,
      int pageSize,
      Parts parts) {
    take("scan", pageSize);
    List<Row> page =
        meeting(cursor == null ? rows : rows.tailMap((String) cursor, false), where)
            .limit(pageSize)
            .map(row -> only(parts, row))
            .toList();
    return new Page(page, page.size() < pageSize ? null : page.get(pageSize - 1).id());
  }

  @Override
  public Selection<Predicate<Row>> equality(Comparison comparison) {
    return range(comparison);
  }

  @Override
  public Selection<Predicate<Row>> range(Comparison comparison) {
    if (vague) {
      return unknown();
    }
    if (comparison.values().stream()
        .anyMatch(it -> it instanceof Double real && !Decimals.isShort(real))) {
      return unknown(); // the stored value may be a stand-in
    }
    Filter filter =
        Filter.or(
            comparison.values().stream()
                .map(
                    value ->
                        new Filter.Compare(comparison.field().path(), comparison.operator(), value))
                .toList());
    Predicate<Row> exact = row -> filter.matches(row.fields()) != comparison.negated();
    Predicate<Row> some = row -> row.id().hashCode() % 2 == 0;
    return switch (vagueness == null ? 0 : vagueness.nextInt(4)) {
      case 0 -> Selection.exactly(Clause.of(exact));
      case 1 -> atMost(Clause.of(exact.or(some)));
      case 2 -> new Selection<>(Clause.of(exact.and(some)), Clause.of(exact.or(some.negate())));
      default -> unknown();
    };
  }

  @Override
  public Clause<Predicate<Row>> presence(Field field) {
    return Clause.everything();
  }

  @Override
  public Optional<Clause<Predicate<Row>>> complement(Clause<Predicate<Row>> clause) {
    return complements ? Optional.of(clause.not()) : Optional.empty();
  }

  private static Stream<Row> meeting(Map<String, Row> rows, Clause<Predicate<Row>> where) {
    assertThat(where.isNothing()).as("a clause that nothing meets is never sent").isFalse();
    return rows.values().stream().filter(row -> meets(row, where));
  }

  private static boolean meets(Row row, Clause<Predicate<Row>> where) {
    return where.holds(condition -> condition.test(row));
  }

  private static Row only(Parts parts, Row row) {
    return new Row(
        row.id(),
        row.score(),
        parts == Parts.WHOLE ? row.vector() : null,
        parts == Parts.IDS ? Map.of() : row.fields(),
        row.text(),
        row.extras());
  }

  private void take(String request, int size) {
    requests.add(request);
    onRequest.accept(request);
    if (size > mostInARequest) {
      throw new BackendException(BackendException.Kind.TOO_LARGE, "too large");
    }
  }

  private final class Builder extends VectorStoreBuilder<Builder> implements Backend {
    private final String name;

    Builder(String name) {
      super(name, "http://127.0.0.1:1"); // nothing is ever sent
      this.name = name;
    }

    @Override
    protected Backend backend(Map<String, String> options) {
      return this;
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public Capabilities capabilities() {
      return new Capabilities(EnumSet.allOf(Capability.class), 2, 10_000, List.of());
    }

    @Override
    public Request probe() {
      return Request.get();
    }

    @Override
    public BackendCollection<?> create(Session session, String name, int dimension, Metric metric) {
      onCreate.accept(session);
      throw new BackendException(BackendException.Kind.EXISTS, "it exists");
    }

    @Override
    public Optional<BackendCollection<?>> open(Session session, String name, FieldNames fields) {
      onOpen.accept(session);
      return Optional.of(MemoryCollection.this);
    }

    @Override
    public List<String> list(Session session) {
      return List.of("docs");
    }

    @Override
    public void drop(Session session, String name) {
      rows.clear();
    }
  }
}
