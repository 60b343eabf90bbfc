package dev.cistern.vector.qdrant;

import dev.cistern.vector.VectorStore;
import dev.cistern.vector.testkit.OtherClient;
import dev.cistern.vector.testkit.VectorStoreContract;
import dev.cistern.vector.wiremock.RecordedServer;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The contract on a real server's recorded replies. */
class QdrantContractTest extends VectorStoreContract {
  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("qdrant");

  private int collections;

  @BeforeEach
  void nameCollectionsAfresh() {
    collections = 0;
  }

  @Override
  protected String newCollectionName() {
    return "contract" + collections++;
  }

  @Override
  protected VectorStore openStore() {
    return RecordedQdrant.builder(SERVER.url()).build();
  }

  @Override
  protected Optional<OtherClient> otherClient() {
    return Optional.of(new RawQdrant(store()));
  }
}
