package dev.cistern.vector.milvus;

import dev.cistern.vector.testkit.OtherClient;
import dev.cistern.vector.testkit.ServerContract;
import java.util.Optional;

/** The contract, on the server that {@code -Dcistern.it.url=milvus+http://...} names. */
class MilvusServerTest extends ServerContract {
  MilvusServerTest() {
    super("milvus");
  }

  @Override
  protected Optional<OtherClient> otherClient() {
    return Optional.of(new RawMilvus(store(), false));
  }
}
