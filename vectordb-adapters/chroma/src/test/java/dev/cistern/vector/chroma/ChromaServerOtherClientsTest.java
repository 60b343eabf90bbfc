package dev.cistern.vector.chroma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.JsonOut;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Records that another client wrote by Chroma's own requests. */
@OnRealChroma
class ChromaServerOtherClientsTest extends RawChromaFixture {
  private static final float[] VECTOR = {1, 0};

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void listsOfNumbersAreFoundAndStayAsTheyAre(boolean own) {
    if (own) {
      store.createCollection(name, 2, Metric.EUCLIDEAN);
    } else {
      raw.create(name, 2);
    }
    add("a", "{pages: [1, 2, 3], 'file.name': x, flags: [true]}");
    add("b", "{pages: [2.0, 7.5]}");
    add("c", "{pages: 3}");
    VectorCollection docs = store.collection(name);
    Object stored = raw.dump(name);

    assertFinds(docs, Filter.eq("pages", 2), "a", "b");
    assertFinds(docs, Filter.ne("pages", 2), "c");
    assertFinds(docs, Filter.and(Filter.eq("file.name", "x"), Filter.eq("flags", true)), "a");
    docs.upsert(docs.scan().toList());

    assertThat(raw.dump(name)).isEqualTo(stored);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRangeReachesIntoListsAsSoonAsThereIsOne(boolean own) {
    raw.create(name, own ? "metadata: {cistern_dimension: 2}" : "metadata: null");
    add("low", "{n: 1}");
    add("high", "{n: 9}");
    VectorCollection docs = store.collection(name);
    assertFinds(docs, Filter.gt("n", 5), "high");

    add("list", "{n: [2, 6]}");

    assertFinds(docs, Filter.gt("n", 5), "high", "list");
    docs.deleteWhere(Filter.gt("n", 5));
    assertFinds(docs, Filter.ALL, "low");
  }

  @Test
  void aRangeReadsOnlyTheFewRecordsWithoutANumber() {
    store
        .createCollection(name, 2, Metric.EUCLIDEAN)
        .upsert(
            IntStream.range(0, 40)
                .mapToObj(i -> new VectorRecord("r" + i, VECTOR, Map.of("n", i)))
                .toList());
    add("gap", "{m: [50]}");
    add("word", "{n: fifty}");
    AtomicInteger read = new AtomicInteger();
    Interceptor counting =
        chain -> {
          Response reply = chain.proceed(chain.request());
          read.addAndGet(reply.peekBody(1 << 20).string().split("\"n\":", -1).length - 1);
          return reply;
        };
    OkHttpClient client = new OkHttpClient.Builder().addInterceptor(counting).build();
    try (VectorStore counted =
        Chroma.builder(System.getProperty("cistern.it.url")).httpClient(client).build()) {
      VectorCollection docs = counted.collection(name);
      read.set(0);

      assertThat(docs.count(Filter.gt("n", 38))).isOne();
      assertThat(read).hasValue(1);

      add("list", "{n: [2, 50]}");
      assertFinds(docs, Filter.gt("n", 38), "list", "r39");
    }
  }

  @Test
  void aFirstSearchFindsAnotherClientsListBehindManyCloserRecords() {
    VectorCollection docs = store.createCollection(name, 2, Metric.EUCLIDEAN);
    float[] query = {9, 9};
    docs.upsert(
        IntStream.range(0, 40)
            .mapToObj(i -> new VectorRecord("r" + i, query, Map.of("n", 1)))
            .toList());
    add("far", "{n: 50}");
    List<Filter> filters =
        List.of(Filter.gt("n", 5), Filter.in("n", IntStream.range(6, 99).boxed().toList()));

    for (String value : List.of("50", "[2, 50]")) {
      raw.call(name, "update", "{ids: [far], metadatas: [{n: " + value + "}]}");
      for (Filter filter : filters) {
        assertThat(docs.search(Query.nearest(query, 1).where(filter)))
            .map(Match::id)
            .containsExactly("far");
      }
    }
  }

  @Test
  void aDroppedCollectionPassesNoListsToAnotherClientsRecords() {
    store
        .createCollection(name, 2, Metric.EUCLIDEAN)
        .namespace("team")
        .upsert(new VectorRecord("a", VECTOR, Map.of("secret", List.of("x"))));
    store.dropCollection(name);

    raw.create(name, 2);
    add("theirs", "{n: 1}");

    assertThat(raw.dump(name).get("theirs").get(0)).isEqualTo(Map.of("n", 1L));
  }

  @Test
  void longDecimalsUrisAndADamagingTextOutliveAChangeOfAnotherField() {
    raw.create(name, 2);
    Map<String, Object> decimals = decimals(300);
    decimals.put("list", List.copyOf(decimals.values()));
    add("a", json(decimals));
    raw.call(name, "update", "{ids: [a], uris: ['file:a'], documents: ['a\\u0000b']}");
    VectorCollection docs = store.collection(name);
    Object stored = raw.dump(name);
    VectorRecord record = docs.fetch("a").orElseThrow();
    Map<String, Object> more = new HashMap<>(record.metadata());
    more.put("added", 1);

    docs.upsert(new VectorRecord("a", new float[] {0, 1}, more, record.text().orElseThrow()));
    assertThat(docs.count(Filter.eq("added", 1))).isOne();
    docs.upsert(record);

    assertThat(raw.dump(name)).isEqualTo(stored);
  }

  @Test
  void aLongDecimalInAFrameworksCollectionIsExactOrRefused() {
    raw.create(name, 2);
    Map<String, Object> decimals = decimals(3000);
    add("theirs", json(decimals));
    VectorCollection docs = store.collection(name);
    Map<String, Object> kept = new HashMap<>(decimals);
    kept.entrySet().retainAll(docs.fetch("theirs").orElseThrow().metadata().entrySet());
    Map<String, Object> accepted = new HashMap<>(decimals);
    accepted.values().removeIf(value -> !Decimals.survives((Double) value));

    docs.upsert(new VectorRecord("ours", VECTOR, accepted, "text"));

    assertThat(raw.dump(name).get("ours").get(0)).isEqualTo(accepted);
    // The few more that came back were changed twice, and by chance changed back.
    assertThat(accepted).hasSizeGreaterThan(kept.size() * 95 / 100);
    for (Object value : List.of(Math.nextDown(1.0), List.of(0.5, Math.nextDown(1.0)), -0.0)) {
      assertThatThrownBy(() -> docs.upsert(new VectorRecord("b", VECTOR, Map.of("x", value))))
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContainingAll("\"b\"", "field \"x", "14 digits");
    }
    assertThat(docs.count()).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aFetchedCosineVectorDoesNotMoveWhenItIsWrittenBack(boolean own) {
    raw.create(
        name,
        "configuration: {hnsw: {space: cosine}}"
            + (own ? ", metadata: {cistern_dimension: 32}" : ""));
    Random random = new Random(4);
    List<VectorRecord> records = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      float[] vector = new float[32];
      IntStream.range(0, 32).forEach(at -> vector[at] = (float) random.nextGaussian());
      records.add(new VectorRecord("r" + i, vector));
    }
    VectorCollection docs = store.collection(name);
    docs.upsert(records);
    List<VectorRecord> changed =
        docs.scan().map(it -> new VectorRecord(it.id(), it.vector(), Map.of("n", 1))).toList();

    try (VectorStore other = Chroma.builder(System.getProperty("cistern.it.url")).build()) {
      other.collection(name).upsert(changed);
    }

    assertThat(docs.scan()).containsExactlyInAnyOrderElementsOf(changed);
  }

  @Test
  void theDocumentStaysWhereTheTextLiesInAField() {
    raw.create(name, 2);
    add("a", "{body: old}");

    store
        .collection(name, FieldNames.DEFAULT.withText("body"))
        .upsert(new VectorRecord("a", VECTOR).withText("new"));

    assertThat(raw.dump(name).get("a")).startsWith(Map.of("body", "new"), "text");
  }

  private void add(String id, String metadata) {
    raw.call(
        name,
        "add",
        "{ids: ["
            + id
            + "], embeddings: [[1, 0]], documents: [text], metadatas: ["
            + metadata
            + "]}");
  }

  private static Map<String, Object> decimals(int count) {
    Random random = new Random(5);
    Map<String, Object> decimals = new HashMap<>();
    DoubleStream.concat(
            random.doubles(count / 2),
            random.longs(count / 2, 1, 0x7ffL << 52).mapToDouble(Double::longBitsToDouble))
        .forEach(value -> decimals.put("d" + decimals.size(), value));
    return decimals;
  }

  private static String json(Object value) {
    return JsonOut.toString(out -> out.value(value));
  }

  private static void assertFinds(VectorCollection docs, Filter filter, String... ids) {
    assertThat(docs.count(filter)).isEqualTo(ids.length);
    assertThat(docs.scan(filter).map(VectorRecord::id)).containsExactlyInAnyOrder(ids);
    assertThat(docs.search(Query.nearest(VECTOR, 9).where(filter)).stream().map(Match::id))
        .containsExactlyInAnyOrder(ids);
  }
}
