package dev.cistern.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Traits;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What the core does for a server that knows only part of a filter, or takes only so much. */
class FinishingTest {
  private static final Instant NOON = Instant.parse("2031-04-17T12:00:00Z");
  private static final List<Object> VALUES =
      List.of(
          1L,
          2L,
          1.5,
          0.1 + 0.2,
          "a",
          "b",
          NOON,
          NOON.plusNanos(1),
          NOON.plusSeconds(1),
          NOON.toString());

  private final MemoryCollection server = new MemoryCollection();
  private final VectorStore store = server.store("memory");
  private final Random random = new Random(7);

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void aScanTranslatesItsFilterOnce() {
    server.traits.maxIds(2);
    IntStream.range(0, 9).forEach(i -> server.put("r" + i, "{'n':1}"));

    assertThat(store.collection("docs").scan(Filter.eq("n", 1))).hasSize(9);
    assertThat(server.translations).hasValue(1);
  }

  @Test
  void aScanKeepsLittleOfTheHeapHoweverLargeItsRecords() {
    // One string, which the rows only seem to have a copy of each.
    String text = "x".repeat((int) (Runtime.getRuntime().maxMemory() / 2_000));
    for (int i = 0; i < 400; i++) {
      server.rows.put("r" + i, new Row("r" + i, 0, new float[] {1, 1}, Map.of(), text));
    }

    assertThat(store.collection("docs").scan().map(VectorRecord::id))
        .containsExactlyElementsOf(server.rows.keySet());
    assertThat(server.requests).hasSizeGreaterThan(400 * 16 / 1_000);
  }

  @Test
  @Timeout(value = 10, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aLongListOfValuesIsQuickAndComparesByValue() {
    List<Object> listed = new ArrayList<>(List.of(-0.0, 0.5, 0x1p63, -0x1p63, "7", true, NOON));
    LongStream.range(100, 300_000).forEach(listed::add);
    Filter in = Filter.in("n", listed);

    for (Object hit :
        List.of(
            0L, 0.0, 0.5, 0.5f, 0x1p63, Long.MIN_VALUE, 101, "7", true, NOON, List.of(1, 100))) {
      assertThat(in.matches(Map.of("n", hit))).as("%s", hit).isTrue();
    }
    for (Object miss : List.of(7L, 100.5, Long.MAX_VALUE, "100", false, NOON.toString())) {
      assertThat(in.matches(Map.of("n", miss))).as("%s", miss).isFalse();
    }
    assertThat(LongStream.range(100, 300_000)).allMatch(n -> in.matches(Map.of("n", (double) n)));
  }

  @Test
  void everyCallAgreesWithBruteForceHoweverVagueTheServer() {
    server.vagueness = new Random(1);
    server.traits.maxCandidates(20).maxIds(7).numbers(Traits.Numbers.BLURRED, field -> true);
    VectorCollection docs = store.collection("docs");
    docs.namespace("other").upsert(records(20));
    for (int round = 0; round < 400; round++) {
      server.complements = round % 2 == 0;
      VectorCollection view = round % 3 == 0 ? docs.namespace("team") : docs;
      List<VectorRecord> all = records(40);
      view.upsert(all);
      Filter filter = filter(round % 4);
      List<VectorRecord> matching =
          all.stream().filter(it -> filter.matches(it.metadata())).toList();

      assertThat(view.count(filter)).as("%s", filter).isEqualTo(matching.size());
      assertThat(view.scan(filter)).as("%s", filter).containsExactlyInAnyOrderElementsOf(matching);
      assertThat(view.search(Query.nearest(new float[] {-1, 0}, 3).where(filter).withVectors()))
          .as("%s", filter)
          .map(it -> new VectorRecord(it.id(), it.vector().orElseThrow(), it.metadata()))
          .isEqualTo(matching.stream().limit(3).toList());
      if (matching.size() < all.size()) {
        view.deleteWhere(filter);
        assertThat(view.scan())
            .as("%s", filter)
            .hasSize(all.size() - matching.size())
            .noneMatch(matching::contains);
      }
    }
    assertThat(docs.namespace("other").count()).isEqualTo(20);
  }

  @Test
  void whatTheServerKnowsIsOneRequest() {
    VectorCollection docs = store.collection("docs");
    docs.upsert(records(10));
    Filter filter = Filter.and(Filter.eq("x", "a"), Filter.gt("y.z", 1));
    docs.search(Query.nearest(new float[] {0, 0}, 3).where(filter));
    docs.count(filter);
    docs.deleteWhere(filter);

    assertThat(server.requests).containsExactly("upsert", "search", "count", "deleteWhere");
  }

  @Test
  void searchesThatFindTooFewAskForAnExactClauseAndGoTogetherAgain() {
    server.vagueInSearches = true;
    server.traits.maxSearches(10);
    VectorCollection docs = store.collection("docs");
    docs.upsert(
        IntStream.range(0, 200)
            .mapToObj(i -> new VectorRecord("r" + i, new float[] {i, 0}, Map.of("n", i)))
            .toList());
    server.requests.clear();
    Query query = Query.nearest(new float[] {0, 0}, 1).where(Filter.gte("n", 150));

    assertThat(docs.search(Collections.nCopies(8, query)))
        .map(matches -> matches.get(0).id())
        .containsOnly("r150");
    assertThat(server.requests).containsExactly("search", "search", "search");
  }

  @Test
  void everyRequestShrinksToFit() {
    server.mostInARequest = 3;
    server.traits.maxSearches(40);
    VectorCollection docs = store.collection("docs");
    List<VectorRecord> all = records(40);
    List<String> ids = all.stream().map(VectorRecord::id).toList();
    docs.upsert(all);

    assertThat(docs.fetch(ids)).isEqualTo(all);
    assertThat(docs.scan()).containsExactlyInAnyOrderElementsOf(all);
    assertThat(docs.search(all.stream().map(it -> Query.nearest(it.vector(), 1)).toList()))
        .map(matches -> matches.get(0).id())
        .isEqualTo(ids);
    docs.delete(ids.subList(0, 20));
    assertThat(docs.count()).isEqualTo(20);
    docs.deleteAll();
    assertThat(server.rows).isEmpty();
  }

  @Test
  void searchesThatMustBeAlikeAreGroupedAndKeepTheirPlaces() {
    server.traits.maxSearches(10).searchesShareSettings(true);
    VectorCollection docs = store.collection("docs");
    docs.upsert(records(5));
    server.requests.clear();
    List<Integer> limits = List.of(1, 2, 1, 2, 1);

    assertThat(
            docs.search(limits.stream().map(it -> Query.nearest(new float[] {0, 0}, it)).toList()))
        .map(List::size)
        .isEqualTo(limits);
    assertThat(server.requests).containsExactly("search", "search");
  }

  @Test
  void theReasonForOneRecordShowsNoKey() {
    server.refusals = Map.of("r0", "not allowed for " + MemoryCollection.KEY);

    assertThatThrownBy(() -> store.collection("docs").upsert(records(2)))
        .isInstanceOf(PartialWriteException.class)
        .hasMessageEndingWith("not allowed for ***");
  }

  /** Returns records whose distance from the origin grows with their place. */
  private List<VectorRecord> records(int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i -> {
              Map<String, Object> metadata =
                  new TreeMap<>(Map.of("x", value(), "y", Map.of("z", value())));
              metadata.keySet().removeIf(field -> i > 0 && random.nextInt(4) == 0);
              return new VectorRecord("r" + i, new float[] {i, 0}, metadata);
            })
        .toList();
  }

  private Filter filter(int depth) {
    String field = random.nextBoolean() ? "x" : "y.z";
    return switch (random.nextInt(depth == 0 ? 2 : 6)) {
      case 0 -> Filter.in(field, value(), value());
      case 1 ->
          new Filter.Compare(
              field, List.of(Filter.Operator.values()).get(random.nextInt(5)), value());
      case 2 -> Filter.and(filter(depth - 1), filter(depth - 1));
      case 3 -> Filter.or(filter(depth - 1), filter(depth - 1));
      default -> Filter.not(filter(depth - 1));
    };
  }

  private Object value() {
    return VALUES.get(random.nextInt(VALUES.size()));
  }
}
