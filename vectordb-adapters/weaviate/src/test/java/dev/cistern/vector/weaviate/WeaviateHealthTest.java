package dev.cistern.vector.weaviate;

import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.VectorStore;
import dev.cistern.vector.wiremock.VendorMock;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WeaviateHealthTest {
  @RegisterExtension static final VendorMock MOCK = VendorMock.withoutSchema();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          200 | {"version":"1.39.0"} | true
          403 | {"error":[{"message":"authorization, forbidden action"}]} | true
          200 | <html>Sign in</html> | false
          200 | {"login":"required"} | false
          403 | {"message":"Forbidden"} | false
          """)
  void onlyTheServersOwnAnswerToAKnownKeyIsUp(int status, String body, boolean up) {
    MOCK.stubFor(any(anyUrl()).willReturn(status(status).withBody(body)));

    try (VectorStore store = Weaviate.builder(MOCK.url()).apiKey("the-key").build()) {
      assertThat(store.checkHealth().isUp()).isEqualTo(up);
    }
  }
}
