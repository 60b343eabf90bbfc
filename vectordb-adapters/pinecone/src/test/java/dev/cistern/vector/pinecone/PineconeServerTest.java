package dev.cistern.vector.pinecone;

import dev.cistern.vector.testkit.OtherClient;
import dev.cistern.vector.testkit.ServerContract;
import java.util.Optional;

/** The contract on the server that {@code -Dcistern.it.url} names, if any. */
class PineconeServerTest extends ServerContract {
  PineconeServerTest() {
    super("pinecone");
  }

  @Override
  protected Optional<OtherClient> otherClient() {
    return Optional.of(new RawPinecone(store()));
  }
}
