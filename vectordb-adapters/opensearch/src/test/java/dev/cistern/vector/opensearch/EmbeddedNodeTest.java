package dev.cistern.vector.opensearch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.Health;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EmbeddedNodeTest {
  private final String url = SharedNode.URL;

  @ParameterizedTest
  @ValueSource(strings = {"faiss", "nmslib"})
  void anIndexOfANativeEngineIsWrittenAndSearched(String engine) {
    String index =
        """
        {"settings":{"index.knn":true,"index.knn.advanced.approximate_threshold":0},
         "mappings":{"properties":{"v":{"type":"knn_vector","dimension":2,
          "method":{"name":"hnsw","engine":"%s","space_type":"l2"}}}}}"""
            .formatted(engine);
    try (VectorStore store = OpenSearch.builder(url).timeout(Duration.ofSeconds(20)).build()) {
      assertThat(store.request(RawRequest.put(engine, index)).status()).isEqualTo(200);
      VectorCollection docs = store.collection(engine);

      docs.upsert(
          List.of(
              new VectorRecord("far", new float[] {9, 9}),
              new VectorRecord("near", new float[] {1, 2})));

      assertThat(docs.search(Query.nearest(new float[] {1, 1}, 2)))
          .extracting(Match::id)
          .containsExactly("near", "far");
      store.dropCollection(engine);
    }
  }

  @Test
  void aUrlWithAnIndexInItIsDown() {
    try (VectorStore store = OpenSearch.builder(url).build();
        VectorStore wrong = OpenSearch.builder(url + "/version").build()) {
      store.createCollection("version", 2, Metric.COSINE);

      Health health = wrong.checkHealth();

      assertThat(health.nodes().get(0).problem().orElseThrow())
          .contains("no collection in its path");
      assertThat(store.checkHealth().isUp()).isTrue();
      store.dropCollection("version");
    }
  }
}
