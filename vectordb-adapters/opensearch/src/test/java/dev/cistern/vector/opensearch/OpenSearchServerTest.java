package dev.cistern.vector.opensearch;

import dev.cistern.vector.testkit.OtherClient;
import dev.cistern.vector.testkit.ServerContract;
import java.util.Optional;

class OpenSearchServerTest extends ServerContract {
  OpenSearchServerTest() {
    super("opensearch");
  }

  @Override
  protected Optional<OtherClient> otherClient() {
    return Optional.of(new RawClient(store()));
  }
}
