package dev.cistern.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Traits;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ShardsTest {
  private static final float[] V = {1, 1};
  private static final List<VectorRecord> ONE_EACH =
      List.of(new VectorRecord("a", V), new VectorRecord("d", V));

  private final MemoryCollection first = new MemoryCollection();
  private final MemoryCollection second = new MemoryCollection();
  private final List<VectorStore> stores =
      List.of(
          first.store("memory"), second.store("memory"), new MemoryCollection().store("memory"));

  @AfterEach
  void close() {
    stores.forEach(VectorStore::close);
  }

  @Test
  void anotherOrderOrNumberIsNoticedBeforeAnyCallById() {
    List<VectorRecord> records =
        IntStream.range(0, 20).mapToObj(i -> new VectorRecord("r" + i, V)).toList();
    List<String> ids = records.stream().map(VectorRecord::id).toList();
    sharded(0, 1).namespace("team").upsert(records);

    for (VectorCollection wrong : List.of(sharded(1, 0), sharded(0, 1, 2))) {
      VectorCollection team = wrong.namespace("team");
      for (Runnable call :
          List.<Runnable>of(
              () -> team.upsert(records), () -> team.fetch(ids), () -> team.delete(ids))) {
        assertThatThrownBy(call::run)
            .isInstanceOf(InvalidInputException.class)
            .hasMessageContaining("same order");
      }
      assertThat(team.scan()).containsExactlyInAnyOrderElementsOf(records);
    }
    assertThat(sharded(0, 1).namespace("team").fetch("r0")).isPresent();
  }

  @Test
  void shardsThatAreMissingFromTheEndAreNoticed() {
    try (VectorStore fourth = new MemoryCollection().store("memory")) {
      List<VectorStore> all = Stream.concat(stores.stream(), Stream.of(fourth)).toList();
      VectorStores.sharded(all)
          .collection("docs")
          .upsert(IntStream.range(0, 90).mapToObj(i -> new VectorRecord("r" + i, V)).toList());

      VectorCollection fewer = sharded(0, 1);
      for (int attempt = 0; attempt < 2; attempt++) {
        assertThatThrownBy(() -> fewer.fetch("r0"))
            .isInstanceOf(InvalidInputException.class)
            .hasMessageContaining("over 4 shards, not 2");
      }
      assertThat(VectorStores.sharded(all).collection("docs").fetch("r0")).isPresent();
    }
  }

  @Test
  void aMoveToFewerShardsCanBeResumedAtAnyPoint() {
    VectorCollection old = sharded(0, 1);
    old.upsert(IntStream.range(0, 160).mapToObj(i -> new VectorRecord("r" + i, V)).toList());

    for (int moved = 0; moved < 160; moved += 20) {
      sharded(2).load(old.scan().skip(moved).limit(20).iterator());
    }

    assertThat(sharded(2).count()).isEqualTo(160);
  }

  /** Chroma and OpenSearch give their oldest records as a sample. */
  @Test
  void aShardWhoseOldestRecordsCameFromOneOfSeveralIsNotRefused() {
    List<VectorRecord> records =
        IntStream.range(0, 200).mapToObj(i -> new VectorRecord("r" + i, V)).toList();
    sharded(0, 1).upsert(records);
    first.sampled = Set.copyOf(first.rows.keySet())::contains;
    stores.get(0).collection("docs").upsert(records);

    assertThat(sharded(0).fetch("r199")).isPresent();
  }

  @Test
  void ensuringACollectionHasOneDeadlineOverAllShardsAndSteps() {
    CountDownLatch bothOpening = new CountDownLatch(2);
    List<Duration> left = new CopyOnWriteArrayList<>();
    first.onOpen =
        session -> {
          bothOpening.countDown();
          awaitAll(bothOpening, session);
          left.add(session.remaining());
          if (left.size() == 1) {
            throw new BackendException(Kind.NOT_FOUND, "not yet");
          }
        };
    first.onCreate = session -> left.add(session.remaining());
    second.onOpen = session -> bothOpening.countDown();

    VectorStores.sharded(stores).ensureCollection("docs", 2, Metric.EUCLIDEAN);

    assertThat(left).hasSize(3).isSortedAccordingTo(Comparator.reverseOrder());
  }

  private static void awaitAll(CountDownLatch latch, Session session) {
    do {
      session.pause(Duration.ofMillis(20), "the other shard");
    } while (latch.getCount() > 0);
  }

  @Test
  void aNegatedFieldNeedsToBeOnOneShardOnly() {
    VectorCollection docs = sharded(0, 1);
    docs.upsert(
        List.of(new VectorRecord("a", V, Map.of("tenant", "acme")), new VectorRecord("d", V)));
    assertThat(List.of(first.rows, second.rows)).allMatch(rows -> rows.size() == 1);

    for (Filter mistake : List.of(Filter.ne("tennant", "acme"), Filter.ALL)) {
      assertThatThrownBy(() -> docs.deleteWhere(mistake)).isInstanceOf(InvalidInputException.class);
    }
    assertThat(docs.count()).isEqualTo(2);
    docs.deleteWhere(Filter.ne("tenant", "acme"));
    assertThat(docs.scan()).map(VectorRecord::id).containsExactly("a");
  }

  @Test
  void aCallByIdNeedsOnlyItsOwnShard() {
    sharded(0, 1).upsert(ONE_EACH);
    VectorCollection docs = sharded(0, 1);
    stores.get(1).close();

    assertThat(docs.fetch("a")).isPresent();
  }

  @Test
  void anotherOrderIsNoticedInANamespaceThatIsStillEmpty() {
    sharded(0, 1).namespace("old").upsert(ONE_EACH);

    assertThatThrownBy(() -> sharded(1, 0).namespace("new").upsert(ONE_EACH))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("same order");
    sharded(0, 1).namespace("new").upsert(ONE_EACH);
  }

  @Test
  void aWriteThatMayStillLandOutranksARefusal() {
    VectorCollection docs = sharded(0, 1);
    docs.upsert(ONE_EACH);

    for (List<MemoryCollection> order : List.of(List.of(first, second), List.of(second, first))) {
      order.get(0).onRequest = failing(Kind.TIMEOUT);
      order.get(1).onRequest = failing(Kind.AUTHENTICATION);
      for (Runnable write :
          List.<Runnable>of(
              () -> docs.upsert(ONE_EACH), () -> docs.delete(List.of("a", "d")), docs::deleteAll)) {
        assertThatThrownBy(write::run).isInstanceOf(StoreTimeoutException.class);
      }
    }
  }

  @Test
  void theDeadlineOverBothStepsStillTellsWhatWasWritten() {
    CompletableFuture<Void> started = new CompletableFuture<>();
    CompletableFuture<Void> ended = new CompletableFuture<>();
    first.timeout = Duration.ofSeconds(1);
    second.timeout = Duration.ofSeconds(1);
    second.onRequest = request -> (request.equals("upsert") ? ended : started).join();

    try (VectorStore store =
        VectorStores.sharded(List.of(first.store("memory"), second.store("memory")))) {
      CompletableFuture<Void> upsert = store.collection("docs").upsertAsync(ONE_EACH);
      started.complete(null);

      assertThatThrownBy(upsert::join)
          .cause()
          .hasMessageContainingAll("1 were not confirmed", "the outcome is unknown")
          .isInstanceOfSatisfying(
              PartialWriteException.class,
              partial -> assertThat(partial.writtenIds()).containsExactly("a"));
    } finally {
      ended.complete(null);
    }
  }

  @Test
  void anIdThatWouldComeBackInAnotherSpellingIsRefused() {
    first.traits.keptIds(Traits::isCanonicalUuid);
    try (VectorStore store = VectorStores.sharded(List.of(first.store("qdrant")))) {
      VectorCollection docs = store.collection("docs", FieldNames.of(Framework.LANGCHAIN));

      assertThatThrownBy(() -> docs.upsert(new VectorRecord("9e107d9d372bb6826bd81d3542a419d6", V)))
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContaining("9e107d9d-372b-b682-6bd8-1d3542a419d6");
    }
  }

  @Test
  void theShardsAreProbedAtOnce() {
    CyclicBarrier both = new CyclicBarrier(2);
    InvocationHandler probe =
        (self, method, arguments) -> {
          if (method.getDeclaringClass() == Object.class) {
            return method.getName().equals("equals") ? self == arguments[0] : (Object) 0;
          }
          both.await(10, TimeUnit.SECONDS);
          return new Health(true, List.of());
        };
    Class<?>[] types = {VectorStore.class};
    List<VectorStore> shards =
        Stream.generate(
                () -> (VectorStore) Proxy.newProxyInstance(types[0].getClassLoader(), types, probe))
            .limit(2)
            .toList();

    assertThat(VectorStores.sharded(shards).checkHealth().isUp()).isTrue();
  }

  private static Consumer<String> failing(Kind kind) {
    return request -> {
      throw new BackendException(kind, "failed");
    };
  }

  private VectorCollection sharded(int... order) {
    return VectorStores.sharded(IntStream.of(order).mapToObj(stores::get).toList())
        .collection("docs");
  }
}
