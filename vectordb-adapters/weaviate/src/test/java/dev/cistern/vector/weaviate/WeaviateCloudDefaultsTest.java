package dev.cistern.vector.weaviate;

import static dev.cistern.vector.wiremock.Json.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.client.WireMock;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Metric;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.Visibility;
import dev.cistern.vector.wiremock.RecordedServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A server with {@code DISABLE_GRAPHQL=true}, {@code ASYNC_INDEXING=true} and {@code
 * DEFAULT_VECTOR_INDEX=hfresh}, as is usual in Weaviate's cloud.
 */
class WeaviateCloudDefaultsTest extends WeaviateFixture {
  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("weaviate", "cloud");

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
  void aSearchFindsWhatWasJustLoadedIntoSeveralShards() {
    raw(
        "POST",
        "/v1/schema",
        "{'class':'Docs','shardingConfig':{'desiredCount':3},'vectorIndexType':'hnsw'}");
    VectorCollection docs = store.collection("docs");

    docs.load(numbered(9).iterator());
    assertFinds(docs, Filter.ALL, 0, 1, 2, 3, 4, 5, 6, 7, 8);
  }

  @Test
  void aWriteEndsAlthoughOtherWritersKeepTheQueueFromEmptying() {
    VectorCollection docs = own();
    String nodes = "/v1/nodes/Docs";
    List<Integer> lengths = List.of(10, 14, 8, 12, 7, 9);
    for (int i = 0; i < lengths.size(); i++) {
      String reply = "{'nodes':[{'name':'a','shards':[{'name':'b','vectorQueueLength':%s}]}]}";
      SERVER
          .mock()
          .stubFor(
              WireMock.get(WireMock.urlPathEqualTo(nodes))
                  .inScenario("busy")
                  .whenScenarioStateIs(i == 0 ? "Started" : "poll " + i)
                  .willSetStateTo("poll " + (i + 1))
                  .willReturn(WireMock.okJson(json(reply.formatted(lengths.get(i))).toString())));
    }

    docs.upsert(numbered(2));
    assertThat(SERVER.mock().requests(WireMock.getRequestedFor(WireMock.urlPathEqualTo(nodes))))
        .as("polls until the queue has fallen by 10")
        .hasSize(5);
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
