package dev.cistern.vector.qdrant;

import dev.cistern.vector.testkit.OtherClient;
import dev.cistern.vector.testkit.ServerContract;
import java.util.Optional;

/** The contract on the server that {@code -Dcistern.it.url} names, if any. */
class QdrantServerTest extends ServerContract {
  QdrantServerTest() {
    super("qdrant");
  }

  @Override
  protected Optional<OtherClient> otherClient() {
    return Optional.of(new RawQdrant(store()));
  }
}
