package dev.cistern.vector.weaviate;

import dev.cistern.vector.VectorStore;
import dev.cistern.vector.testkit.OtherClient;
import dev.cistern.vector.testkit.VectorStoreContract;
import dev.cistern.vector.wiremock.RecordedServer;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The contract, on the replies of a real Weaviate 1.39.0. */
class WeaviateContractTest extends VectorStoreContract {
  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("weaviate");

  private int collections;

  @BeforeEach
  void restartNames() {
    collections = 0;
  }

  @Override
  protected VectorStore openStore() {
    return Weaviate.builder(SERVER.url())
        .apiKey(RecordedServer.KEY)
        .refreshInterval(RecordedServer.NEVER)
        .parallelism(1)
        .build();
  }

  @Override
  protected String newCollectionName() {
    return "contract" + collections++;
  }

  @Override
  protected Optional<OtherClient> otherClient() {
    return Optional.of(new RestClient(store()));
  }

  @Test
  @Disabled("its writes race to add properties, so no two runs send the same requests")
  @Override
  protected void worksAsynchronously() {
    super.worksAsynchronously();
  }
}
