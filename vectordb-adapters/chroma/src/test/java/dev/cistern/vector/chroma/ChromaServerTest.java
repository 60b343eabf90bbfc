package dev.cistern.vector.chroma;

import dev.cistern.vector.testkit.OtherClient;
import dev.cistern.vector.testkit.ServerContract;
import java.util.Optional;

/** The contract suite, on the Chroma server that {@code -Dcistern.it.url} names. */
class ChromaServerTest extends ServerContract {
  ChromaServerTest() {
    super("chroma");
  }

  @Override
  protected Optional<OtherClient> otherClient() {
    return Optional.of(new RawChroma(store()));
  }
}
