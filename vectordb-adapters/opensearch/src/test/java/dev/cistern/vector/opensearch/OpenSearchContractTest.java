package dev.cistern.vector.opensearch;

import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStores;
import dev.cistern.vector.testkit.OtherClient;
import dev.cistern.vector.testkit.VectorStoreContract;
import java.util.Optional;

class OpenSearchContractTest extends VectorStoreContract {
  @Override
  protected VectorStore openStore() {
    return VectorStores.builder("opensearch+" + SharedNode.URL + "?replicas=0").build();
  }

  @Override
  protected Optional<OtherClient> otherClient() {
    return Optional.of(new RawClient(store()));
  }
}
