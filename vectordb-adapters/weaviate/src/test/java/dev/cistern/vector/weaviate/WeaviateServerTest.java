package dev.cistern.vector.weaviate;

import dev.cistern.vector.testkit.OtherClient;
import dev.cistern.vector.testkit.ServerContract;
import java.util.Optional;

/** The contract, on the server that {@code -Dcistern.it.url=weaviate+http://...} names. */
class WeaviateServerTest extends ServerContract {
  WeaviateServerTest() {
    super("weaviate");
  }

  @Override
  protected Optional<OtherClient> otherClient() {
    return Optional.of(new RestClient(store()));
  }
}
