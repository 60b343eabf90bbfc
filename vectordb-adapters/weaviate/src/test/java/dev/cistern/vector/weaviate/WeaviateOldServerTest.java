package dev.cistern.vector.weaviate;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.wiremock.RecordedServer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Weaviate 1.38.2, the last without gRPC on the REST port. */
class WeaviateOldServerTest extends WeaviateFixture {
  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("weaviate", "old");

  @Override
  RecordedServer server() {
    return SERVER;
  }

  @Test
  void readsAndWritesNameTheVersionNeeded() {
    VectorCollection docs = own();

    for (Runnable call : List.<Runnable>of(() -> docs.count(), () -> docs.upsert(numbered(1)))) {
      assertThatThrownBy(call::run)
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContaining("Weaviate 1.38.3 or newer");
    }
  }
}
