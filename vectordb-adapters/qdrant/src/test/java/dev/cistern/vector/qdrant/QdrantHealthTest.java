package dev.cistern.vector.qdrant;

import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.VectorStore;
import dev.cistern.vector.wiremock.VendorMock;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QdrantHealthTest {
  @RegisterExtension static final VendorMock MOCK = VendorMock.withoutSchema();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | {"result":{"collections":[]}} | true
          200 | {"result":{"status":"green"}} | false
          403 | {"status":{"error":"Forbidden: Global access is required"}} | true
          403 | ExpiredSignature | false
          200 | <html>Sign in</html> | false
          200 | {"login":"required"} | false
          403 | {"message":"Forbidden"} | false
          """)
  void onlyTheServersOwnAnswerToAKnownKeyIsUp(int status, String body, boolean up) {
    MOCK.stubFor(any(anyUrl()).willReturn(status(status).withBody(body)));

    try (VectorStore store = Qdrant.builder(MOCK.url()).apiKey("the-key").build()) {
      assertThat(store.checkHealth().isUp()).isEqualTo(up);
    }
  }
}
