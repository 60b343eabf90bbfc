package dev.cistern.vector.weaviate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Metric;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.wiremock.RecordedServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A server with {@code QUERY_MAXIMUM_RESULTS=20}, {@code GRPC_MAX_MESSAGE_SIZE=20000}, {@code
 * MAXIMUM_ALLOWED_COLLECTIONS_COUNT=1}, and {@code hfresh} as both {@code DEFAULT_VECTOR_INDEX} and
 * {@code ALLOWED_VECTOR_INDEX_TYPES}.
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
