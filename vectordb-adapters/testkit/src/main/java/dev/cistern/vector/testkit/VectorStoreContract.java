package dev.cistern.vector.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cistern.vector.Capability;
import dev.cistern.vector.CollectionExistsException;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.CollectionNotFoundException;
import dev.cistern.vector.Filter;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStoreException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/**
 * What every {@link VectorStore} must do. Extend it and implement {@link #openStore}.
 *
 * <p>Where the store lacks a {@link Capability}, the suite expects a refusal or skips the test. It
 * makes collections with random names, drops them after each test, and touches no others. Searches
 * use sets so small that an approximate index finds the exact answer. {@code -Dcistern.it.seed}
 * changes the random data.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@SuppressWarnings("NullAway.Init") // JUnit sets the fields through the life-cycle methods
public abstract class VectorStoreContract {
  private static final int DIMENSION = RandomData.DIMENSION;
  private static final Duration LAG = Duration.ofSeconds(30);
  private static final List<String> AWKWARD_TEXT =
      List.of(
          "team",
          "team_blue",
          "Team",
          "the",
          "O'Brien",
          "say \"hi\"",
          "C:\\new\\table",
          "two\nlines",
          "\" or id != \"",
          "a/b?c=d&e#f%20+",
          "{x} $y *",
          "naïve 日本語 😀 𠮷");

  private final List<String> created = new ArrayList<>();
  private VectorStore store;
  private RandomData data;

  /** For subclasses. */
  protected VectorStoreContract() {}

  /** Returns the store to test. It is asked once, and closed after the last test. */
  protected abstract VectorStore openStore();

  /** Returns a new name that the backend accepts for a collection. */
  protected String newCollectionName() {
    return "contract" + Long.toHexString(ThreadLocalRandom.current().nextLong());
  }

  /** Returns raw access to the same server. Without it, the test of others' records is skipped. */
  protected Optional<OtherClient> otherClient() {
    return Optional.empty();
  }

  /** Returns the store under test, for a subclass's own tests. */
  protected final VectorStore store() {
    return store;
  }

  /** Returns a new collection of 8 dimensions, which is dropped after the test. */
  protected final VectorCollection newCollection(Metric metric) {
    String name = newCollectionName();
    created.add(name);
    return store.createCollection(name, DIMENSION, metric);
  }

  @BeforeAll
  final void connect() {
    store = openStore();
  }

  @BeforeEach
  final void seed() {
    data = new RandomData(Long.getLong("cistern.it.seed", 1), store.capabilities());
  }

  @AfterEach
  final void dropCollections() {
    List<String> names = List.copyOf(created);
    created.clear();
    names.forEach(store::dropCollection);
  }

  @AfterAll
  final void disconnect() {
    if (store != null) {
      store.close();
    }
  }

  /** Covers create, list, describe, open and drop. */
  @Test
  protected void managesCollections() {
    String name = newCollection(Metric.DOT_PRODUCT).name();

    assertThat(store.listCollections()).contains(name);
    CollectionInfo info = store.describeCollection(name).orElseThrow();
    assertThat(info.metric()).isEqualTo(Metric.DOT_PRODUCT);
    assertThat(info.dimension().orElse(DIMENSION)).isEqualTo(DIMENSION);
    assertThat(store.ensureCollection(name, DIMENSION, Metric.DOT_PRODUCT).count()).isZero();
    assertThatThrownBy(() -> store.createCollection(name, DIMENSION, Metric.DOT_PRODUCT))
        .isInstanceOf(CollectionExistsException.class);
    assertThatThrownBy(() -> store.ensureCollection(name, DIMENSION, Metric.COSINE))
        .isInstanceOf(CollectionExistsException.class);

    store.dropCollection(name);
    eventually(() -> assertThat(store.describeCollection(name)).isEmpty());
    assertThat(store.listCollections()).doesNotContain(name);
    assertThatThrownBy(() -> store.collection(name))
        .isInstanceOf(CollectionNotFoundException.class);
  }

  /** A server that creates collections on demand must not do so behind the user's back. */
  @Test
  protected void writingToADroppedCollectionFails() {
    VectorCollection docs = newCollection(Metric.EUCLIDEAN);
    docs.upsert(data.records(1));
    store.dropCollection(docs.name());

    assertThatThrownBy(() -> docs.upsert(data.records(1))).isInstanceOf(VectorStoreException.class);
    eventually(() -> assertThat(store.describeCollection(docs.name())).isEmpty());
  }

  /** An open collection follows its name to one with another dimension and metric. */
  @Test
  protected void followsACollectionThatIsMadeAgain() {
    VectorCollection docs = newCollection(Metric.COSINE);
    docs.upsert(data.records(1));
    store.dropCollection(docs.name());
    eventually(() -> assertThat(store.describeCollection(docs.name())).isEmpty());
    VectorCollection again = store.createCollection(docs.name(), 2, Metric.EUCLIDEAN);
    again.upsert(new VectorRecord("far", new float[] {3, 4}));

    docs.upsert(new VectorRecord("near", new float[] {0, 1}));
    eventually(
        () -> {
          List<Match> matches = docs.search(Query.nearest(new float[] {3, 1}, 2));
          assertThat(matches).hasSize(2);
          assertThat(matches).allSatisfy(it -> assertThat(it.score()).isCloseTo(-3, within(1e-3)));
        });
    assertThat(docs.info().metric()).isEqualTo(Metric.EUCLIDEAN);
  }

  /** Nothing fails for want of records. */
  @Test
  protected void readsAnEmptyCollection() {
    VectorCollection docs = newCollection(Metric.COSINE);
    docs.upsert(List.of());
    docs.delete("absent");
    docs.deleteAll();

    assertThat(docs.search(Query.nearest(data.vector(), 3))).isEmpty();
    assertThat(docs.fetch("absent")).isEmpty();
    assertThat(docs.scan()).isEmpty();
    assertThat(docs.count()).isZero();
  }

  /** Vectors, text and metadata come back exactly, with their types. */
  @Test
  protected void recordsRoundTrip() {
    VectorCollection docs = newCollection(Metric.EUCLIDEAN);
    List<VectorRecord> records = new ArrayList<>(data.records(20));
    records.add(new VectorRecord("bare", data.vector()));
    records.add(
        new VectorRecord(
            "edges",
            new float[] {0, 1, -1, 1e-7f, 0.1f, 123456.79f, 1e9f, 3.1415927f},
            Map.of("big", (1L << 53) - 1, "tiny", 1e-7, "round", 5.0, "texts", AWKWARD_TEXT),
            String.join(" ", AWKWARD_TEXT)));
    docs.upsert(records);
    Collections.reverse(records);
    List<String> ids = new ArrayList<>(ids(records));
    ids.addAll(List.of("absent", "bare"));

    eventually(() -> assertThat(docs.fetch(ids)).containsExactlyElementsOf(records));
    assertThat(store.collection(docs.name()).scan()).containsExactlyInAnyOrderElementsOf(records);
  }

  /** What the backend would change is refused instead. */
  @Test
  protected void keepsOrRefusesDifficultMetadata() {
    VectorCollection docs = newCollection(Metric.EUCLIDEAN);
    long wide = 9007199254740993L;
    keepsOrRefuses(docs, Capability.EMPTY_LISTS, "none", List.of());
    if (keepsOrRefuses(docs, Capability.FULL_RANGE_LONGS, "wide", wide)) {
      assertFinds(docs, Filter.eq("wide", wide), List.of("wide"));
      assertFinds(docs, Filter.eq("wide", wide - 1), List.of());
    }
    keepsOrRefuses(docs, Capability.NESTED_METADATA, "nested", Map.of("a", Map.of("b", 1L)));
    keepsOrRefuses(docs, Capability.NUMBER_AND_BOOLEAN_LISTS, "wholes", List.of(1L, 2L));
    keepsOrRefuses(docs, Capability.NUMBER_AND_BOOLEAN_LISTS, "reals", List.of(1.0, 0.1 + 0.2));
    keepsOrRefuses(docs, Capability.MIXED_LISTS, "mixed", List.of(1L, 2.0, "x", List.of(true)));
    keepsOrRefuses(
        docs, Capability.INSTANTS, "when", Instant.parse("2031-04-17T10:00:00.123456789Z"));
    for (String field : List.of("with space", "a.b", "Upper", "it's", "größe")) {
      if (keepsOrRefuses(docs, Capability.ANY_FIELD_NAME, field, "x")) {
        assertFinds(docs, Filter.eq(field, "x"), List.of(field));
      }
    }
  }

  /** Ids that a backend would refuse, change or confuse with each other. */
  @Test
  protected void anyIdComesBackUnchanged() {
    VectorCollection docs = newCollection(Metric.EUCLIDEAN);
    String uuid = "3f2504e0-4f89-41d3-9a0c-0305e82c3301";
    List<String> ids = new ArrayList<>(AWKWARD_TEXT);
    ids.addAll(List.of("42", "042", "-1", "9007199254740993", "18446744073709551615", "doc-1"));
    ids.addAll(List.of(uuid, uuid.toUpperCase(Locale.ROOT), " ", "..", "x".repeat(700)));
    List<VectorRecord> records = ids.stream().map(data::record).toList();
    docs.upsert(records);

    assertFinds(docs, Filter.ALL, ids);
    assertThat(docs.fetch(ids)).containsExactlyElementsOf(records);
    docs.delete(List.of("\" or id != \"", "042", uuid));
    ids.removeAll(List.of("\" or id != \"", "042", uuid));
    assertFinds(docs, Filter.ALL, ids);
    docs.delete(ids);
    assertFinds(docs, Filter.ALL, List.of());
  }

  /** Nothing of the old record stays, and of repeated ids the last wins. */
  @Test
  protected void upsertReplacesTheWholeRecord() {
    VectorCollection docs = newCollection(Metric.EUCLIDEAN);
    docs.upsert(new VectorRecord("a", data.vector(), Map.of("old", 1, "kept", "x"), "old text"));
    VectorRecord last = new VectorRecord("a", data.vector(), Map.of("kept", "z"));
    docs.upsert(List.of(new VectorRecord("a", data.vector(), Map.of("between", true)), last));

    eventually(() -> assertThat(docs.scan()).containsExactly(last));
    assertFinds(docs, Filter.eq("old", 1), List.of());
  }

  /** Higher is closer, by the metric that the collection really has. */
  @Test
  protected void scoresFollowTheMetric() {
    for (Metric metric : Metric.values()) {
      VectorCollection docs = store.collection(newCollection(metric).name());
      List<VectorRecord> records = data.records(12);
      docs.upsert(records);
      assertFinds(docs, Filter.ALL, ids(records));
      Query query = Query.nearest(data.vector(), 12);

      List<Match> matches = docs.search(query);
      assertThat(matchIds(matches))
          .as("%s", metric)
          .isEqualTo(BruteForce.nearest(records, metric, query));
      for (Match match : matches) {
        VectorRecord record = records.get(ids(records).indexOf(match.id()));
        double score = BruteForce.score(metric, query.vector(), record.vector());
        assertThat(match.score()).as("%s", metric).isCloseTo(score, within(1e-3));
        assertThat(match.metadata()).isEqualTo(record.metadata());
        assertThat(match.text()).isEqualTo(record.text());
        assertThat(match.vector()).isEmpty();
      }
      double between = (matches.get(2).score() + matches.get(3).score()) / 2;
      assertThat(matchIds(docs.search(query.minScore(between))))
          .isEqualTo(matchIds(matches.subList(0, 3)));
      if (metric != Metric.COSINE || supports(Capability.UNNORMALISED_VECTORS)) {
        Match best = docs.search(query.withVectors()).get(0);
        float[] written = records.get(ids(records).indexOf(best.id())).vector();
        assertThat(best.vector().orElseThrow()).containsExactly(written, within(1e-5f));
      }
    }
  }

  /** Random filters give the brute-force answer in search, count, scan and delete. */
  @Test
  protected void filtersAgreeWithBruteForce() {
    VectorCollection docs = newCollection(Metric.EUCLIDEAN);
    List<VectorRecord> records = new ArrayList<>(data.records(40));
    docs.upsert(records);
    assertFinds(docs, Filter.ALL, ids(records));

    for (int i = 0; i < 80; i++) {
      Filter filter = data.filter(i % 4);
      assertFinds(docs, filter, BruteForce.matching(records, filter));
      Query query = Query.nearest(data.vector(), 3).where(filter);
      assertThat(matchIds(docs.search(query)))
          .as("%s", filter)
          .isEqualTo(BruteForce.nearest(records, Metric.EUCLIDEAN, query));
    }
    assertFinds(docs, Filter.eq("unknown", 1), List.of());
    assertFinds(docs, Filter.ne("unknown", "x"), ids(records));
    for (int i = 0; i < 6; i++) {
      Filter filter = Filter.and(data.filter(1), Filter.gte("whole", 3 - i));
      try {
        docs.deleteWhere(filter);
        records.removeIf(record -> filter.matches(record.metadata()));
      } catch (InvalidInputException refusal) { // "file" holds only maps, which nothing equals
        assertThat(refusal).hasMessageContaining("no record has the field \"file\"");
      }
      assertFinds(docs, Filter.ALL, ids(records));
    }
  }

  /** Strings match exactly: not by word, not by case, and never as syntax. */
  @Test
  protected void filterValuesStayText() {
    VectorCollection docs = newCollection(Metric.EUCLIDEAN);
    List<String> left = new ArrayList<>(AWKWARD_TEXT);
    docs.upsert(
        left.stream().map(it -> new VectorRecord(it, data.vector(), Map.of("owner", it))).toList());

    for (String text : AWKWARD_TEXT) {
      assertFinds(docs, Filter.eq("owner", text), List.of(text));
      docs.deleteWhere(Filter.in("owner", text, "nobody"));
      left.remove(text);
      assertFinds(docs, Filter.ALL, left);
    }
  }

  /** Only deleteAll deletes everything. */
  @Test
  protected void emptyDeletesDeleteNothing() {
    VectorCollection docs = newCollection(Metric.EUCLIDEAN);
    List<VectorRecord> records = data.records(5);
    docs.upsert(records);

    docs.delete(List.of());
    docs.deleteWhere(Filter.or());
    docs.deleteWhere(Filter.in("word"));
    for (Filter all : List.of(Filter.and(), Filter.notIn("word"), Filter.not(Filter.or()))) {
      assertThatThrownBy(() -> docs.deleteWhere(all)).isInstanceOf(InvalidInputException.class);
    }
    assertFinds(docs, Filter.ALL, ids(records));
    assertFinds(docs, Filter.or(), List.of());
    docs.deleteAll();
    assertFinds(docs, Filter.ALL, List.of());
  }

  /** A misspelt name under a negation would match every record. */
  @Test
  protected void aDeleteThatNegatesAFieldNoRecordHasIsRefused() {
    VectorCollection docs = newCollection(Metric.EUCLIDEAN);
    docs.deleteWhere(Filter.ne("tenant", "acme")); // with no records there is nothing to lose
    List<String> tenants = List.of("acme", "globex");
    docs.upsert(
        tenants.stream()
            .map(it -> new VectorRecord(it, data.vector(), Map.of("tenant", it)))
            .toList());
    assertFinds(docs, Filter.ALL, tenants);
    Filter misspelt = Filter.ne("tennant", "acme");
    for (Filter filter :
        List.of(
            misspelt,
            Filter.notIn("tennant", "acme", "initech"),
            Filter.and(Filter.in("tenant", tenants), misspelt),
            Filter.not(Filter.and(Filter.eq("tenant", "acme"), Filter.eq("tennant", "acme"))))) {
      assertThatThrownBy(() -> docs.deleteWhere(filter))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("tennant");
    }
    assertFinds(docs, Filter.ALL, tenants);
    docs.deleteWhere(Filter.ne("tenant", "acme"));
    assertFinds(docs, Filter.ALL, List.of("acme"));
  }

  /** Filters built in a loop are longer and deeper than a server takes, and are answered. */
  @Test
  protected void largeFiltersAreAnswered() {
    VectorCollection docs = newCollection(Metric.EUCLIDEAN);
    List<VectorRecord> records =
        IntStream.of(1, 598, 1999, 2000)
            .mapToObj(n -> new VectorRecord("r" + n, data.vector(), Map.of("n", n, "s", "s" + n)))
            .toList();
    docs.upsert(records);
    Filter chain = Filter.NONE;
    Filter pairs = Filter.NONE;
    Filter ladder = Filter.eq("n", 1999);
    for (int n = 0; n < 2000; n++) {
      chain = Filter.or(chain, Filter.eq("s", "s" + n));
      pairs =
          n < 600
              ? Filter.or(pairs, Filter.and(Filter.eq("n", n), Filter.eq("s", "s" + n)))
              : pairs;
      ladder =
          n < 45 ? Filter.or(Filter.and(ladder, Filter.gt("n", n)), Filter.eq("n", n)) : ladder;
    }
    assertFinds(docs, chain, List.of("r1", "r598", "r1999"));
    assertFinds(docs, pairs, List.of("r1", "r598"));
    assertFinds(docs, ladder, List.of("r1999"));
    docs.deleteWhere(pairs);
    assertFinds(docs, Filter.ALL, List.of("r1999", "r2000"));
  }

  /**
   * For records that raw requests wrote, every filter agrees with brute force over what a fetch
   * shows, and upserting what was fetched changes nothing on the server.
   */
  @Test
  protected void otherClientsRecordsAreFilteredAsShownAndKeptAsStored() {
    OtherClient other = otherClient().orElse(null);
    assumeTrue(other != null, "the test gives no way to write as another client");
    RawData raw = new RawData(Long.getLong("cistern.it.seed", 1), other, store.capabilities());
    String name = newCollectionName();
    created.add(name);
    other.create(name, DIMENSION);
    List<OtherClient.RawRecord> written = raw.records(30, data::vector);
    other.write(name, written);
    VectorCollection docs = store.collection(name);
    List<String> ids = written.stream().map(OtherClient.RawRecord::id).toList();
    assertFinds(docs, Filter.ALL, ids);

    List<VectorRecord> shown = new ArrayList<>(docs.fetch(ids));
    for (int i = 0; i < 80; i++) {
      Filter filter = raw.filter(shown, i % 3);
      assertFinds(docs, filter, BruteForce.matching(shown, filter));
    }

    Map<String, ?> stored = other.dump(name);
    docs.upsert(shown);
    eventually(() -> assertThat(other.dump(name)).isEqualTo(stored));

    // A change to one field leaves the others as they were, so undoing it restores everything.
    docs.upsert(shown.stream().map(record -> RawData.withField(record, "added", "x")).toList());
    assertFinds(docs, Filter.eq("added", "x"), ids);
    docs.upsert(shown);
    eventually(() -> assertThat(other.dump(name)).isEqualTo(stored));

    for (int i = 0; i < 6 && !shown.isEmpty(); i++) {
      Filter filter = Filter.and(raw.filter(shown, 1), raw.filter(shown, 0));
      try {
        docs.deleteWhere(filter);
        shown.removeIf(record -> filter.matches(record.metadata()));
      } catch (InvalidInputException refusal) {
        assertThat(refusal).hasMessageContaining("matches every record");
      }
      assertFinds(docs, Filter.ALL, ids(shown));
    }
  }

  /** The same ids in three namespaces, the default one among them, are different records. */
  @Test
  protected void namespacesAreIsolated() {
    assumeTrue(supports(Capability.NAMESPACES), "the backend has no namespaces");
    VectorCollection docs = newCollection(Metric.EUCLIDEAN);
    Map<VectorCollection, List<VectorRecord>> views = new LinkedHashMap<>();
    VectorCollection team = docs.namespace("team");
    VectorCollection blue = docs.namespace("team_blue");
    List.of(docs, team, blue).forEach(view -> views.put(view, data.records(6)));
    views.forEach(VectorCollection::upsert);

    views.forEach(
        (view, records) -> {
          assertFinds(view, Filter.ALL, ids(records));
          assertThat(view.fetch(ids(records))).isEqualTo(records);
          Query query = Query.nearest(data.vector(), 3);
          assertThat(matchIds(view.search(query)))
              .isEqualTo(BruteForce.nearest(records, Metric.EUCLIDEAN, query));
        });
    assertFinds(docs.namespace("unused"), Filter.ALL, List.of());
    docs.namespace("unused").deleteAll();
    team.delete("r0");
    blue.deleteWhere(Filter.ne("word", "nothing"));
    assertFinds(blue, Filter.ALL, List.of());
    assertFinds(docs, Filter.ALL, List.of("r0", "r1", "r2", "r3", "r4", "r5"));
    docs.deleteAll();
    assertFinds(docs, Filter.ALL, List.of());
    assertFinds(team, Filter.ALL, List.of("r1", "r2", "r3", "r4", "r5"));
  }

  /** Each query of a batch keeps its own limit, filter and place. */
  @Test
  protected void batchSearchEqualsSingleSearches() {
    VectorCollection docs = newCollection(Metric.EUCLIDEAN);
    List<VectorRecord> records = data.records(20);
    docs.upsert(records);
    assertFinds(docs, Filter.ALL, ids(records));
    List<Query> queries = new ArrayList<>();
    for (Filter filter :
        List.of(
            Filter.ALL, Filter.ALL, Filter.NONE, Filter.eq("word", "nothing"), data.filter(1))) {
      queries.add(Query.nearest(data.vector(), 2).where(filter));
      queries.add(Query.nearest(data.vector(), 5).where(filter));
    }

    assertThat(docs.search(queries).stream().map(VectorStoreContract::matchIds))
        .isEqualTo(
            queries.stream().map(it -> BruteForce.nearest(records, Metric.EUCLIDEAN, it)).toList());
  }

  /** More records than one request or one page holds. */
  @Test
  protected void noDefaultLimitCutsAResult() {
    VectorCollection docs = newCollection(Metric.EUCLIDEAN);
    List<VectorRecord> records =
        IntStream.range(0, 1300)
            .mapToObj(i -> new VectorRecord("r" + i, data.vector(), Map.of("n", i * 7 % 1300)))
            .toList();
    List<Long> progress = new ArrayList<>();

    assertThat(docs.load(records.iterator(), report -> progress.add(report.records())))
        .isEqualTo(1300);
    assertThat(progress).isSorted().endsWith(1300L);
    eventually(() -> assertThat(docs.count()).isEqualTo(1300));
    assertThat(docs.scan().map(VectorRecord::id).sorted())
        .isEqualTo(ids(records).stream().sorted().toList());
    assertThat(docs.fetch(ids(records))).isEqualTo(records);
    assertThat(docs.search(Query.nearest(data.vector(), 150))).hasSize(150);
    for (Filter most : List.of(Filter.gte("n", 100), Filter.lt("n", 1200), Filter.ne("n", 7))) {
      List<String> matching = BruteForce.matching(records, most);
      if (supports(Capability.FILTERED_SCAN)) {
        assertThat(docs.scan(most).map(VectorRecord::id).sorted())
            .as("scan %s", most)
            .isEqualTo(matching.stream().sorted().toList());
      }
      if (supports(Capability.FILTERED_COUNT)) {
        assertThat(docs.count(most)).as("count %s", most).isEqualTo(matching.size());
      }
    }

    docs.deleteWhere(Filter.notIn("n", 0, 7));
    eventually(() -> assertThat(ids(docs.scan().toList())).containsExactlyInAnyOrder("r0", "r1"));
  }

  /** One bad record stops the whole upsert before anything is sent. */
  @Test
  protected void badRecordsAreNamedAndNothingIsWritten() {
    VectorCollection docs = newCollection(Metric.EUCLIDEAN);
    for (VectorRecord bad :
        List.of(
            new VectorRecord("culprit", new float[] {1, 2}),
            new VectorRecord("culprit", data.vector(), Map.of("cistern_id", "r0")))) {
      List<VectorRecord> records = new ArrayList<>(data.records(9));
      records.add(bad);
      assertThatThrownBy(() -> docs.upsert(records))
          .isInstanceOf(InvalidInputException.class)
          .hasMessageContaining("culprit");
    }
    assertFinds(docs, Filter.ALL, List.of());
  }

  /** The asynchronous forms give the same answers, and fail through their futures. */
  @Test
  protected void worksAsynchronously() {
    VectorCollection docs = store.collectionAsync(newCollection(Metric.EUCLIDEAN).name()).join();
    List<VectorRecord> records = data.records(8);
    CompletableFuture.allOf(
            records.stream()
                .map(it -> docs.upsertAsync(List.of(it)))
                .toArray(CompletableFuture<?>[]::new))
        .join();
    assertFinds(docs, Filter.ALL, ids(records));
    Query query = Query.nearest(data.vector(), 4);

    assertThat(docs.searchAsync(query).join()).isEqualTo(docs.search(query));
    assertThat(docs.searchAsync(List.of(query)).join()).containsExactly(docs.search(query));
    assertThat(docs.fetchAsync(ids(records)).join()).isEqualTo(records);
    docs.deleteAsync(List.of("r0")).join();
    eventually(() -> assertThat(docs.countAsync().join()).isEqualTo(7));
    assertThatThrownBy(docs.deleteWhereAsync(Filter.ALL)::join)
        .hasCauseInstanceOf(InvalidInputException.class);
    docs.deleteAllAsync().join();
    assertFinds(docs, Filter.ALL, List.of());
  }

  /** Warm-up really connects, and the probe passes. */
  @Test
  protected void reportsItsHealthAndPools() {
    store.warmUp(2).join();

    assertThat(store.checkHealth().isUp()).isTrue();
    assertThat(store.pools()).isNotEmpty().allMatch(pool -> pool.stats().created() > 0);
  }

  private boolean keepsOrRefuses(
      VectorCollection docs, Capability capability, String field, Object value) {
    VectorRecord record = new VectorRecord(field, data.vector(), Map.of(field, value));
    try {
      docs.upsert(record);
    } catch (UnsupportedFeatureException refusal) {
      assertThat(supports(capability)).as("%s: %s", capability, refusal.getMessage()).isFalse();
      assertThat(refusal).hasMessageContaining(field);
      return false;
    }
    eventually(() -> assertThat(docs.fetch(field)).contains(record));
    return true;
  }

  /** Checks that search, scan and count all see exactly these records. */
  private void assertFinds(VectorCollection docs, Filter filter, List<String> ids) {
    boolean unfiltered = filter.equals(Filter.ALL);
    String label = isShallow(filter, 10) ? filter.toString() : "a large filter";
    Query query = Query.nearest(data.vector(), 50).where(filter);
    eventually(
        () -> {
          assertThat(matchIds(docs.search(query)))
              .as("search %s", label)
              .containsExactlyInAnyOrderElementsOf(ids);
          if (unfiltered || supports(Capability.FILTERED_SCAN)) {
            assertThat(ids(docs.scan(filter).toList()))
                .as("scan %s", label)
                .containsExactlyInAnyOrderElementsOf(ids);
          }
          if (unfiltered || supports(Capability.FILTERED_COUNT)) {
            assertThat(docs.count(filter)).as("count %s", label).isEqualTo(ids.size());
          }
        });
  }

  private static boolean isShallow(Filter filter, int depth) {
    return !(filter instanceof Filter.Or or)
        || (depth > 0 && or.operands().stream().allMatch(part -> isShallow(part, depth - 1)));
  }

  /** Checks once where the backend promises fresh reads, and otherwise until it has caught up. */
  private void eventually(Runnable check) {
    boolean fresh = supports(Capability.READ_YOUR_WRITES) && supports(Capability.EXACT_COUNTS);
    long deadline = System.nanoTime() + (fresh ? 0 : LAG.toNanos());
    while (true) {
      try {
        check.run();
        return;
      } catch (AssertionError e) {
        if (System.nanoTime() - deadline >= 0) {
          throw e;
        }
        LockSupport.parkNanos(Duration.ofMillis(250).toNanos());
      }
    }
  }

  private boolean supports(Capability capability) {
    return store.capabilities().supports(capability);
  }

  private static List<String> ids(List<VectorRecord> records) {
    return records.stream().map(VectorRecord::id).toList();
  }

  private static List<String> matchIds(List<Match> matches) {
    return matches.stream().map(Match::id).toList();
  }
}
