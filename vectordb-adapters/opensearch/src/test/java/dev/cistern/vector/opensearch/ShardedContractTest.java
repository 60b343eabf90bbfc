package dev.cistern.vector.opensearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Metric;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStores;
import dev.cistern.vector.testkit.EmbeddedOpenSearch;
import dev.cistern.vector.testkit.VectorStoreContract;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

@EnabledIfSystemProperty(
    named = "cistern.slow",
    matches = "true",
    disabledReason = "starts two servers; .ci/steps/opensearch.sh runs it")
class ShardedContractTest extends VectorStoreContract {
  private EmbeddedOpenSearch second;

  @Override
  protected VectorStore openStore() {
    second = EmbeddedOpenSearch.start();
    return VectorStores.sharded(
        List.of(
            OpenSearch.builder(SharedNode.URL).build(), OpenSearch.builder(second.url()).build()));
  }

  @Test
  void shardsListedInAnotherOrderAreNoticedByCallsById() {
    VectorCollection docs = newCollection(Metric.EUCLIDEAN);
    List<VectorRecord> records =
        IntStream.range(0, 8).mapToObj(i -> new VectorRecord("r" + i, new float[8])).toList();
    docs.upsert(records);

    try (VectorStore swapped =
        VectorStores.sharded(
            List.of(
                OpenSearch.builder(second.url()).build(),
                OpenSearch.builder(SharedNode.URL).build()))) {
      VectorCollection wrong = swapped.collection(docs.name());
      for (Runnable call :
          List.<Runnable>of(
              () -> wrong.fetch("r0"), () -> wrong.upsert(records), () -> wrong.delete("r0"))) {
        assertThatThrownBy(call::run)
            .isInstanceOf(InvalidInputException.class)
            .hasMessageContaining("same order");
      }
    }
    assertThat(docs.scan()).containsExactlyInAnyOrderElementsOf(records);
  }

  @AfterAll
  void stopSecondNode() {
    second.close();
  }
}
