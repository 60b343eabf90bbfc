package dev.cistern.vector.milvus;

import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;

import dev.cistern.vector.VectorStore;
import dev.cistern.vector.testkit.OtherClient;
import dev.cistern.vector.testkit.VectorStoreContract;
import dev.cistern.vector.wiremock.VendorMock;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The contract on a model of Milvus. It shows that the translations fit together; only {@link
 * MilvusServerTest} can show that the model is true.
 */
class MilvusModelTest extends VectorStoreContract {
  @RegisterExtension static final VendorMock MOCK = VendorMock.withoutSchema();

  private boolean dynamic;

  @BeforeEach
  void startEmpty() {
    dynamic = false;
    MOCK.answer(any(anyUrl()), new MilvusModel(true)::answer);
  }

  @Test
  void soAreDynamicFieldsOnAnOlderRelease() {
    dynamic = true;
    MOCK.answer(any(anyUrl()), new MilvusModel(false)::answer);

    otherClientsRecordsAreFilteredAsShownAndKeptAsStored();
  }

  @Override
  protected VectorStore openStore() {
    return Milvus.builder(MOCK.url()).build();
  }

  @Override
  protected Optional<OtherClient> otherClient() {
    return Optional.of(new RawMilvus(store(), dynamic));
  }
}
