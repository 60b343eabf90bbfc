package dev.cistern.vector.weaviate;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.client.WireMock;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Metric;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.Visibility;
import dev.cistern.vector.wiremock.RecordedServer;
import dev.cistern.vector.wiremock.VendorApi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A server with {@code DISABLE_GRAPHQL=true}, {@code ASYNC_INDEXING=true} and {@code
 * DEFAULT_VECTOR_INDEX=hfresh}, as is usual in Weaviate's cloud.
 */
class WeaviateCloudDefaultsTest extends WeaviateFixture {
  @RegisterExtension
  static final RecordedServer SERVER = RecordedServer.of(VendorApi.WEAVIATE, "cloud");

  @Override
  RecordedServer server() {
    return SERVER;
  }

  @Test
  void aSearchFindsWhatWasJustWrittenUnderEachMetric() {
    for (Metric metric : Metric.values()) {
      VectorCollection docs = store.createCollection(metric.name(), 2, metric);
      docs.upsert(numbered(3));
      assertFinds(docs, Filter.ALL, 0, 1, 2);
    }
  }

  @Test
  void aSearchFindsWhatWasJustLoaded() {
    VectorCollection docs = own();
    docs.load(numbered(3).iterator());
    assertFinds(docs, Filter.ALL, 0, 1, 2);
  }

  @Test
  void aWriteEndsAlthoughOtherWritersKeepTheShardIndexing() {
    VectorCollection docs = store.createCollection("docs", 2, Metric.DOT_PRODUCT);
    SERVER
        .mock()
        .stubFor(
            WireMock.get(WireMock.urlPathMatching(".*/shards"))
                .willReturn(
                    WireMock.okJson("[{\"name\":\"cistern_default\",\"status\":\"INDEXING\"}]")));

    docs.upsert(numbered(2));
    assertFinds(docs, Filter.ALL, 0, 1);
    docs.load(numbered(4).iterator());
    assertFinds(docs, Filter.ALL, 0, 1, 2, 3);
  }

  @Test
  void anEventualWriteDoesNotWaitForTheIndex() {
    own().withVisibility(Visibility.EVENTUAL).upsert(numbered(3));

    assertThat(store.collection("docs").count()).isEqualTo(3);
    assertThat(
            SERVER.mock().requests(WireMock.getRequestedFor(WireMock.urlPathMatching(".*/shards"))))
        .isEmpty();
  }
}
