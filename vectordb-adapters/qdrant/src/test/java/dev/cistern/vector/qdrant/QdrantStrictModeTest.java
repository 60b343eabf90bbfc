package dev.cistern.vector.qdrant;

import static dev.cistern.vector.wiremock.Json.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Query;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.wiremock.RecordedServer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class QdrantStrictModeTest extends RecordedQdrant {
  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("qdrant");

  private static final List<VectorRecord> RECORDS = numbered(12);

  /** A little more than a rate of 240 a minute allows at once. */
  private static final List<VectorRecord> OVER_THE_RATE = numbered(242);

  QdrantStrictModeTest() {
    super(SERVER);
  }

  @Test
  void countsWithoutExactSearch() {
    docs().upsert(RECORDS);
    VectorCollection docs = strict("'search_allow_exact':false,'max_query_limit':5");

    assertThat(docs.count()).isEqualTo(12);
    assertReads(docs, RECORDS, Filter.gt("n", 3));
  }

  @Test
  void aLimitSetAfterOpeningIsFollowed() {
    VectorCollection docs = docs();
    strict("'upsert_max_batchsize':5");

    docs.upsert(RECORDS);

    assertThat(docs.scan()).isEqualTo(RECORDS);
  }

  @Test
  void batchesOfSearchesAreCutButTooManyResultsAreRefused() {
    docs().upsert(RECORDS);
    VectorCollection docs = strict("'search_max_batchsize':2,'max_query_limit':5");

    assertThat(
            docs.search(
                IntStream.rangeClosed(1, 5).mapToObj(n -> Query.nearest(VECTOR, n)).toList()))
        .map(List::size)
        .containsExactly(1, 2, 3, 4, 5);
    assertThatThrownBy(() -> docs.search(Query.nearest(VECTOR, 6)))
        .isInstanceOf(RequestRejectedException.class)
        .hasMessageContaining("6 > 5");
  }

  @Test
  void filtersWithTooManyConditionsAreFinishedByTheClient() {
    docs().upsert(RECORDS);
    VectorCollection docs = strict("'filter_max_conditions':3");
    Filter odd = Filter.in("n", 1, 3, 5, 7, 9);

    assertCalls(docs, RECORDS, odd);
    assertCalls(docs, RECORDS, Filter.not(odd));
    assertCalls(docs, RECORDS, Filter.or(odd, Filter.eq("a", 1), Filter.gt("n", 10)));
  }

  @Test
  void aFilterTooLargeToSendStaysInItsNamespace() {
    docs();
    VectorCollection blue = unshared().namespace("blue");
    blue.upsert(RECORDS);
    VectorCollection docs = strict("'filter_max_conditions':1");
    docs.upsert(RECORDS);

    docs.deleteWhere(Filter.gt("n", 1));

    assertThat(docs.count()).isEqualTo(2);
    assertThat(docs.namespace("blue").count()).isEqualTo(12);
  }

  @Test
  void longListsAreCut() {
    List<VectorRecord> records = holding(List.of("a", "b", "c", "d", 1L << 60, 1.5));
    docs().upsert(records);
    VectorCollection docs = strict("'condition_max_size':2");

    assertCalls(docs, records, Filter.in("n", "a", "b", "d", "e", "f"));
    assertCalls(docs, records, Filter.lte("n", 1L << 60));
  }

  @Test
  void anUpsertAboveTheWriteRateIsSplit() {
    docs().upsert(numbered(1)); // the server charges twice for a collection's first write
    VectorCollection docs = strict("'write_rate_limit':240");

    // In order, so that it is the small last batch that has to wait.
    try (VectorStore serial = builder(SERVER.url()).parallelism(1).build()) {
      serial.collection("docs").upsert(OVER_THE_RATE);
    }

    assertThat(docs.count()).isEqualTo(242);
  }

  @Test
  void aDeleteOfIdsAboveTheWriteRateIsSplit() {
    docs().upsert(OVER_THE_RATE);
    VectorCollection docs = strict("'write_rate_limit':240");

    docs.delete(ids(OVER_THE_RATE));

    assertThat(docs.count()).isZero();
  }

  @Test
  void aDeleteByFilterAboveTheWriteRateGoesByIds() {
    docs().upsert(numbered(100));
    VectorCollection docs = strict("'write_rate_limit':10");

    docs.deleteWhere(Filter.lt("n", 2)); // with no index, the server expects many matches

    assertThat(docs.count()).isEqualTo(98);
    assertThat(bodies(POINTS + "/delete").get(1).findValues("has_id"))
        .containsExactly(json("[0,1]"));
  }

  @Test
  void aFetchAboveTheReadRateIsSplit() {
    docs().upsert(OVER_THE_RATE);

    assertThat(strict("'read_rate_limit':240").fetch(ids(OVER_THE_RATE))).isEqualTo(OVER_THE_RATE);
  }

  @Test
  void aFullCollectionRefusesWritesWithTheReason() {
    docs().upsert(RECORDS);
    VectorCollection docs = strict("'max_points_count':5");

    // The server brings its estimate of the size up to date only once in a few dozen writes.
    assertThatThrownBy(() -> IntStream.range(0, 50).forEach(i -> docs.upsert(numbered(1))))
        .isInstanceOf(RequestRejectedException.class)
        .hasMessageContaining("Max points count limit of 5");
  }

  @Test
  void aFieldWithoutAnIndexIsRefusedBeforeAnythingIsDeleted() {
    docs().upsert(holding(List.of(1L, 2.5, 3L)));
    index("n", "'integer'");
    VectorCollection docs = strict("'unindexed_filtering_update':false");

    assertThatThrownBy(() -> docs.deleteWhere(Filter.or(Filter.gt("n", 2), Filter.eq("a", "x"))))
        .isInstanceOf(RequestRejectedException.class)
        .hasMessageContaining("Index required");
    assertThat(docs.count()).isEqualTo(3);
  }

  @Test
  void aCollectionThatDemandsIndexesFiltersOnThoseItHasButHasNoNamespaces() {
    List<VectorRecord> records = holding(List.of(1L, 2.5, 3.0, List.of(1L, 2.5)));
    docs().upsert(records);
    index("n", "'integer'");
    VectorCollection docs = strict(ONLY_INDEXED);

    assertCalls(docs, records, Filter.gt("n", 2));
    assertCalls(docs, records, Filter.notIn("n", 3, 4));
    assertThatThrownBy(() -> docs.namespace("a")).isInstanceOf(UnsupportedFeatureException.class);
  }

  @Test
  void aDottedNameNeedsAnIndexOnOneOfItsKeys() {
    Map<String, Object> inner = Map.of("a", "x");
    List<VectorRecord> records = holding(List.of(inner, List.of(inner), Map.of("a", "y"), "x"));
    docs().upsert(records);
    index("n.a", "'keyword'");
    VectorCollection docs = strict(ONLY_INDEXED);

    assertCalls(docs, records, Filter.eq("n.a", "x"));
    assertCalls(docs, records, Filter.ne("n.a", "x"));
    assertCalls(docs, records, Filter.gt("n.a", "x"));
  }

  @Test
  void aDeleteIsNotLeftHalfDoneWhereOnlyWritesNeedIndexes() {
    docs().upsert(holding(List.of("a", "b")));
    store.collection("docs").upsert(new VectorRecord("2", VECTOR, Map.of("m", "z")));
    index("n", "'keyword'");
    VectorCollection docs = strict("'unindexed_filtering_update':false");

    docs.deleteWhere(Filter.or(Filter.eq("n", "a"), Filter.gt("m", "x")));

    assertThat(docs.scan().map(VectorRecord::id)).containsExactly("1");
  }

  @Test
  void aSearchThatHasToWidenKeepsToTheLimitOnResults() {
    List<VectorRecord> records = holding(List.of("a", "b", "c", "d", "e", "f", "g"));
    docs().upsert(records);

    assertReads(strict("'max_query_limit':4"), records, Filter.gt("n", "d"));
  }

  @Test
  void aNamespaceIsRefusedWhereItsIndexesDoNotFit() {
    docs();
    strict("'max_payload_index_count':1");
    VectorCollection docs = unshared();

    assertThatThrownBy(() -> docs.namespace("a").upsert(RECORDS))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining("max_payload_index_count");
    assertThat(description().get("payload_schema")).isEmpty();
  }
}
