package dev.cistern.vector.chroma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.cistern.vector.Capability;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where a real Chroma, left to itself, would break the common rules. */
@OnRealChroma
class ChromaServerQuirksTest {
  private final String url = System.getProperty("cistern.it.url");
  private final String name = "quirks-" + UUID.randomUUID();
  private final VectorStore store = Chroma.builder(url).build();
  private final RawChroma raw = new RawChroma(store);

  @AfterEach
  void drop() {
    try (store) {
      store.dropCollection(name);
    }
  }

  @Test
  void numbersCompareByValueWhateverTheirTypeAndLength() {
    List<Number> numbers =
        new ArrayList<>(
            List.of(
                0L,
                1L,
                2L,
                -1L,
                -2L,
                0.0,
                -0.0,
                1.0,
                -1.0,
                0.5,
                -0.5,
                1.5,
                -1.5,
                0.3,
                0.1 + 0.2,
                Math.nextDown(1.0),
                Math.nextUp(1.0),
                1e14,
                Math.nextDown(1e14),
                99_999_999_999_999L,
                1L << 53,
                (1L << 53) + 1,
                0x1p53,
                0x1p53 - 1,
                Long.MAX_VALUE,
                Long.MIN_VALUE,
                0x1p63,
                1e300,
                -1e300,
                1e-300,
                Double.MAX_VALUE,
                Double.MIN_VALUE));
    new Random(1).doubles(8).forEach(numbers::add);
    List<VectorRecord> records = new ArrayList<>();
    numbers.forEach(number -> records.add(record(records.size(), Map.of("n", number))));
    for (int i = 0; i < numbers.size(); i += 2) {
      Number small = numbers.get(i) instanceof Long ? (Number) 1L : (Number) 0.5;
      records.add(record(records.size(), Map.of("n", List.of(numbers.get(i), small))));
    }
    records.add(record(records.size(), Map.of("n", "1")));
    records.add(record(records.size(), Map.of()));
    VectorCollection docs = filledWith(records);

    assertThat(docs.scan()).containsExactlyInAnyOrderElementsOf(records);
    for (Number operand : numbers) {
      for (Filter.Operator operator : Filter.Operator.values()) {
        Filter filter = new Filter.Compare("n", operator, operand);
        assertFinds(docs, records, filter);
        assertFinds(docs, records, Filter.not(filter));
      }
    }
    assertFinds(docs, records, Filter.in("n", 1.5, -0.5, 2, Long.MAX_VALUE));
    assertFinds(docs, records, Filter.notIn("n", 1.5, -0.5, 2, 0));
  }

  @Test
  void everyDoubleComesBackExactly() {
    Random random = new Random(2);
    List<VectorRecord> records =
        IntStream.range(0, 500)
            .mapToObj(
                i ->
                    record(
                        i,
                        Map.of(
                            "usual", random.nextDouble(),
                            "any", Double.longBitsToDouble(random.nextLong() >>> 2))))
            .toList();

    assertThat(filledWith(records).scan()).containsExactlyInAnyOrderElementsOf(records);
  }

  @Test
  void anUpsertLeavesNothingOfTheOldRecord() {
    VectorCollection docs = filledWith(List.of());
    for (VectorRecord version :
        List.of(
            record(0, Map.of("a", 1, "b", List.of("x"), "c", Math.PI)).withText("first"),
            record(0, Map.of("b", "y")),
            record(0, Map.of("c", List.of(1, 9))),
            record(0, Map.of("c", List.of(Math.E, 0.5))),
            record(0, Map.of("c", 2.5)),
            record(0, Map.of()).withText(""),
            record(0, Map.of()))) {
      docs.upsert(version);

      assertThat(docs.scan()).containsExactly(version);
      assertFinds(docs, List.of(version), Filter.gt("c", 3));
      assertFinds(docs, List.of(version), Filter.lt("c", 2));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void ofTwoUpsertsOfOneIdOneWinsWhole(boolean sameStore) {
    VectorCollection docs = filledWith(List.of());
    try (VectorStore second = Chroma.builder(url).build()) {
      VectorCollection other = (sameStore ? store : second).collection(name);
      for (int i = 0; i < 20; i++) {
        VectorRecord one = new VectorRecord("r", new float[] {1, 1}, Map.of("a" + i, 1), "text");
        VectorRecord two = new VectorRecord("r", new float[] {2, 2}, Map.of("b" + i, 2));

        CompletableFuture.allOf(docs.upsertAsync(List.of(one)), other.upsertAsync(List.of(two)))
            .join();

        assertThat(docs.fetch("r").orElseThrow()).isIn(one, two);
      }
    }
  }

  @Test
  void aTextWithNulsIsRefusedBeforeAnyWrite() {
    VectorCollection docs = filledWith(List.of());
    VectorRecord nuls = record(1, Map.of()).withText("a " + "\0".repeat(12_000) + " b");

    assertThatThrownBy(() -> docs.upsert(List.of(record(0, Map.of()), nuls)))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll("\"r1\"", "U+0000");
    assertThat(docs.count()).isZero();
  }

  @Test
  void aCosineVectorDoesNotComeBackAsWrittenAndTheCapabilitiesSaySo() {
    VectorCollection docs = store.createCollection(name, 2, Metric.COSINE);
    docs.upsert(numbered(50));

    assertThat(docs.scan()).anyMatch(record -> record.vector()[1] != 1);
    assertThat(store.capabilities().supports(Capability.UNNORMALISED_VECTORS)).isFalse();
  }

  @Test
  void pagesAndListsOfIdsShrinkToFitAReply() {
    String text = "word ".repeat(400);
    List<VectorRecord> records =
        IntStream.range(0, 100)
            .mapToObj(
                i ->
                    new VectorRecord(i + "x".repeat(400), new float[] {1, 1}, Map.of("n", i), text))
            .toList();
    filledWith(List.of());

    try (VectorStore small = Chroma.builder(url).maxResponseBytes(16_384).build()) {
      VectorCollection docs = small.collection(name);
      docs.upsert(records);
      docs.upsert(records);

      assertThat(docs.scan()).containsExactlyElementsOf(records);
      assertThat(docs.fetch(records.stream().map(VectorRecord::id).toList())).isEqualTo(records);
      assertThat(docs.count(Filter.gte("n", 10))).isEqualTo(90);
      docs.deleteWhere(Filter.not(Filter.lt("n", 10)));
      assertThat(docs.count()).isEqualTo(10);
    }
  }

  @Test
  void newRecordsDoNotInheritTheListsOfADroppedCollection() {
    filledWith(List.of(record(0, Map.of("a", List.of("x"), "b", List.of("x"), "c", List.of("x")))));
    raw.drop(name);
    VectorRecord record = record(1, Map.of("b", 1, "c", List.of("y")));

    VectorCollection docs = filledWith(List.of(record));

    assertThat(docs.scan()).containsExactly(record);
    assertThat(docs.count(Filter.or(Filter.eq("a", "x"), Filter.eq("b", "x")))).isZero();
  }

  @Test
  void aFilterThatTheClientFinishesFindsRecordsFarFromTheQuery() {
    List<VectorRecord> records = new ArrayList<>(numbered(400));
    records.add(record(400, Map.of()));
    VectorCollection docs = filledWith(records);
    Filter far = Filter.not(Filter.lt("n", 398));

    assertThat(docs.search(Query.nearest(new float[] {0, 1}, 5).where(far)))
        .extracting(Match::id)
        .containsExactly("r398", "r399", "r400");
    docs.deleteWhere(far);
    assertThat(docs.count()).isEqualTo(398);
  }

  @Test
  void filtersMayBeLargerThanAStatementOfTheServersDatabase() {
    List<VectorRecord> records =
        IntStream.range(0, 20).mapToObj(i -> record(i, Map.of("n", i, "s", "v" + i))).toList();
    VectorCollection docs = filledWith(records);
    Filter deep = Filter.eq("n", 0);
    for (int i = 1; i < 80; i++) {
      deep = Filter.and(Filter.ne("s", "x" + i), Filter.or(Filter.eq("n", 2 * i), deep));
    }

    assertFinds(docs, records, deep);
    assertFinds(docs, records, Filter.in("n", LongStream.range(10, 20_000).boxed().toList()));
    assertFinds(docs, records, Filter.in("n", LongStream.range(10, 1010).boxed().toList()));
    assertFinds(docs, records, Filter.notIn("n", LongStream.range(10, 9000).boxed().toList()));
    assertFinds(docs, records, Filter.in("s", strings(2000)));
    assertFinds(docs, records, Filter.notIn("s", strings(20_000)));
  }

  @Test
  void aScanMissesNothingWhenWhatItReturnsIsDeleted() {
    List<VectorRecord> records = numbered(35);
    filledWith(records);
    try (VectorStore small = Chroma.builder(url).maxRecordsPerRequest(7).build()) {
      VectorCollection docs = small.collection(name);
      assertThat(docs.count(Filter.gte("n", 7))).isEqualTo(28);
      List<VectorRecord> seen = new ArrayList<>();

      docs.scan()
          .forEach(
              record -> {
                seen.add(record);
                docs.delete(record.id());
              });

      assertThat(seen).containsExactlyInAnyOrderElementsOf(records);
      assertThat(docs.count()).isZero();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "metadata": null                               | EUCLIDEAN   | -4.1231
          "metadata": {"hnsw:space": "cosine"}           | COSINE      | 0.6
          "configuration": {"hnsw": {"space": "ip"}}     | DOT_PRODUCT | 6
          """)
  void aCollectionOfAnotherClientIsScoredByItsOwnSpace(
      String setting, Metric metric, double score) {
    raw.create(name, setting);
    assertThat(store.describeCollection(name))
        .contains(new CollectionInfo(name, OptionalInt.empty(), metric));
    raw.call(name, "add", "{\"ids\":[\"a\"],\"embeddings\":[[3,4,0]],\"documents\":[\"hello\"]}");
    VectorCollection docs = store.collection(name);

    Match match = docs.search(Query.nearest(new float[] {2, 0, 0}, 1)).get(0);

    assertThat(docs.info().dimension()).hasValue(3);
    assertThat(match.score()).isBetween(score - 1e-4, score + 1e-4);
    assertThat(match.text()).contains("hello");
  }

  @Test
  void textCanLiveInAFieldOfAnotherClientsCollection() {
    raw.create(name, "\"metadata\": null");
    raw.call(
        name, "add", "{\"ids\":[\"a\"],\"embeddings\":[[1,1]],\"metadatas\":[{\"body\":\"x\"}]}");
    VectorCollection docs = store.collection(name, FieldNames.DEFAULT.withText("body"));

    docs.upsert(record(2, Map.of()).withText("y"));

    assertThat(docs.scan())
        .noneMatch(record -> record.metadata().containsKey("body"))
        .extracting(VectorRecord::id, record -> record.text().orElseThrow())
        .containsExactlyInAnyOrder(tuple("a", "x"), tuple("r2", "y"));
  }

  @Test
  void aHandleFollowsItsName() {
    VectorCollection docs = filledWith(numbered(3));
    store.dropCollection(name);
    filledWith(numbered(1));
    assertThat(docs.count()).isOne();

    store.dropCollection(name);
    store.createCollection(name, 2, Metric.COSINE);
    assertThat(docs.count()).isZero();
    assertThat(docs.info().metric()).isEqualTo(Metric.COSINE);
  }

  @Test
  void aDatabaseThatDoesNotExistIsNotAnEmptyOne() {
    try (VectorStore other = Chroma.builder(url).database("missing").build()) {
      assertThatThrownBy(other::listCollections)
          .isInstanceOf(RequestRejectedException.class)
          .hasMessageContaining("Database [missing] not found");
    }
  }

  private static void assertFinds(
      VectorCollection docs, List<VectorRecord> records, Filter filter) {
    List<String> expected =
        records.stream().filter(r -> filter.matches(r.metadata())).map(VectorRecord::id).toList();
    assertThat(docs.count(filter)).as(filter::toString).isEqualTo(expected.size());
    assertThat(docs.search(Query.nearest(new float[] {0, 1}, 100).where(filter)))
        .as(filter::toString)
        .extracting(Match::id)
        .isEqualTo(expected);
  }

  private VectorCollection filledWith(List<VectorRecord> records) {
    VectorCollection docs = store.createCollection(name, 2, Metric.EUCLIDEAN);
    docs.upsert(records);
    return docs;
  }

  private static List<String> strings(int count) {
    return IntStream.range(10, 10 + count).mapToObj(i -> "v" + i).toList();
  }

  private static List<VectorRecord> numbered(int count) {
    return IntStream.range(0, count).mapToObj(i -> record(i, Map.of("n", i))).toList();
  }

  /** Returns a record that lies {@code number} away from the vector (0, 1). */
  private static VectorRecord record(int number, Map<String, ?> metadata) {
    return new VectorRecord("r" + number, new float[] {(float) number, 1}, metadata);
  }
}
