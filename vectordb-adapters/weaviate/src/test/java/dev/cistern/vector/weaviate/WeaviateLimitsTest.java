package dev.cistern.vector.weaviate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.wiremock.RecordedServer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A server with {@code QUERY_MAXIMUM_RESULTS=20}, {@code GRPC_MAX_MESSAGE_SIZE=20000}, {@code
 * MAXIMUM_ALLOWED_COLLECTIONS_COUNT=1}, {@code AUTOSCHEMA_ENABLED=false}, and {@code hfresh} as
 * both {@code DEFAULT_VECTOR_INDEX} and {@code ALLOWED_VECTOR_INDEX_TYPES}.
 */
class WeaviateLimitsTest extends WeaviateFixture {
  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("weaviate", "limits");

  @Override
  RecordedServer server() {
    return SERVER;
  }

  @Test
  void deletesGoOnPastTheMostThatOneRequestTakes() {
    VectorCollection docs = own();
    docs.upsert(numbered(100));

    docs.delete(numbered(45).stream().map(VectorRecord::id).toList());
    assertThat(docs.count()).isEqualTo(55);
    docs.deleteWhere(Filter.lt("n", 98));
    assertThat(docs.count()).isEqualTo(2);
  }

  @Test
  void pagesAndFetchesShrinkToTheMostResults() {
    VectorCollection docs = own();
    List<VectorRecord> records = numbered(45);
    docs.upsert(records);

    assertThat(docs.scan()).containsExactlyElementsOf(records);
    assertThat(docs.fetch(records.stream().map(VectorRecord::id).toList())).isEqualTo(records);
  }

  @Test
  void aBatchAboveTheMessageLimitIsHalved() {
    VectorCollection docs = own();
    docs.upsert(numbered(4).stream().map(record -> record.withText("x".repeat(8000))).toList());

    assertThat(docs.count()).isEqualTo(4);
  }

  @Test
  void pagesAndFetchesShrinkToTheLargestReply() {
    VectorCollection docs = own();
    List<VectorRecord> records =
        numbered(6).stream().map(record -> record.withText("x".repeat(8000))).toList();
    docs.upsert(records);

    assertThat(docs.scan()).containsExactlyElementsOf(records);
    assertThat(docs.fetch(records.stream().map(VectorRecord::id).toList())).isEqualTo(records);
  }

  @Test
  void aSearchThatCannotWidenTestsEveryCandidate() {
    VectorCollection docs = own();
    docs.upsert(numbered(45));
    docs.upsert(new VectorRecord("far", new float[] {99, 1}, Map.of("file", Map.of("n", 1))));

    assertThat(docs.search(Query.nearest(V, 1).where(Filter.eq("file.n", 1))))
        .extracting(Match::id)
        .containsExactly("far");
  }

  @Test
  void aFilterOrALimitThatIsTooLargeNamesTheServersLimit() {
    VectorCollection docs = own();
    docs.upsert(numbered(1));
    Filter large = Filter.in("n", IntStream.range(0, 9000).boxed().toList());

    assertThatThrownBy(() -> docs.count(large))
        .isInstanceOf(RequestRejectedException.class)
        .hasMessageContaining("20000");
    assertThatThrownBy(() -> docs.search(Query.nearest(V, 21)))
        .isInstanceOf(RequestRejectedException.class)
        .hasMessageContaining("QUERY_MAXIMUM_RESULTS");
  }

  @Test
  void withoutTheAutoSchemaAMapKeepsItsFirstKeys() {
    VectorCollection docs = own();
    VectorRecord first = new VectorRecord(uuid(0), V, Map.of("file", Map.of("name", "a")));
    docs.upsert(first);
    VectorRecord more = new VectorRecord("more", V, Map.of("file", Map.of("size", 1)));

    assertThatThrownBy(() -> docs.upsert(List.of(new VectorRecord("plain", V), more)))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll("\"file\"", "AUTOSCHEMA_ENABLED");
    assertThat(docs.scan()).containsExactly(first);
  }

  @Test
  void aQuotaIsNotRetried() {
    own();

    assertThatThrownBy(() -> store.createCollection("second", 2, Metric.COSINE))
        .isInstanceOf(RequestRejectedException.class)
        .hasMessageNotContaining("attempts");
  }

  @Test
  void saysSoIfNoAllowedIndexHasTheMetric() {
    assertThatThrownBy(() -> store.createCollection("docs", 2, Metric.DOT_PRODUCT))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining("DOT_PRODUCT");
  }
}
