package dev.cistern.vector.pinecone;

import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;

import dev.cistern.vector.VectorStore;
import dev.cistern.vector.testkit.OtherClient;
import dev.cistern.vector.testkit.VectorStoreContract;
import dev.cistern.vector.wiremock.VendorApi;
import dev.cistern.vector.wiremock.VendorMock;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The contract on a model of Pinecone. It shows that the translations fit together and fit the API
 * description; only {@link PineconeServerTest} can show that the model is true.
 */
class PineconeModelTest extends VectorStoreContract {
  @RegisterExtension static final VendorMock MOCK = VendorMock.of(VendorApi.PINECONE);

  @BeforeEach
  void startEmpty() {
    MOCK.answer(any(anyUrl()), new PineconeModel()::answer);
  }

  @Override
  protected VectorStore openStore() {
    return MockedPinecone.builder().build();
  }

  @Override
  protected Optional<OtherClient> otherClient() {
    return Optional.of(new RawPinecone(store()));
  }
}
