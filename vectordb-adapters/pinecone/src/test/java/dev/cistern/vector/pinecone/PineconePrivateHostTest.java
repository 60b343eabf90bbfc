package dev.cistern.vector.pinecone;

import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static dev.cistern.vector.wiremock.Json.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.AuthenticationException;
import dev.cistern.vector.VectorStore;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An index with two hosts, which are two paths on the mock. */
class PineconePrivateHostTest extends MockedPinecone {
  private static final String PUBLIC = "/describe_index_stats";
  private static final String PRIVATE = "/private/describe_index_stats";

  @BeforeEach
  void describeBothHosts() {
    MOCK.skipValidation(); // the description knows no path under /private
    String privateHost = "{'private_host':'localhost:" + MOCK.server().port() + "/private',";
    stub(DOCS, reply(200, privateHost + index("cosine", SERVERLESS, "Ready").substring(1)));
    stub(PUBLIC, reply(200, "{'namespaces':{'':{'vectorCount':1}}}"));
    stub(PRIVATE, reply(200, "{'namespaces':{'':{'vectorCount':2}}}"));
  }

  @Test
  void thePublicHostServesWhileItIsOn() {
    assertThat(store.collection("docs").count()).isOne();
    assertThat(requests(PRIVATE)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 403, 503})
  void thePrivateHostServesWhereThePublicOneIsOff(int status) {
    stub(PUBLIC, status(status).withBody("Unauthorized"));

    assertThat(store.collection("docs").count()).isEqualTo(2);

    assertThat(store.pools()).as("the control plane's and the private host's").hasSize(2);
  }

  @Test
  void aWrongKeyIsReportedForBothHosts() {
    stub(PUBLIC, status(401).withBody("Unauthorized"));
    stub(PRIVATE, status(401).withBody("Unauthorized"));
    assertThatThrownBy(() -> store.collection("docs"))
        .isInstanceOf(AuthenticationException.class)
        .hasMessageContaining("its private host");
  }

  @Test
  void theOptionKeepsEveryRequestOffThePublicHost() {
    try (VectorStore closed = builder().privateEndpoint(true).build()) {
      assertThat(closed.collection("docs").count()).isEqualTo(2);

      stub(DOCS, reply(200, index("cosine", SERVERLESS, "Ready")));
      assertThatThrownBy(() -> closed.collection("docs")).hasMessageContaining("no private host");
    }
    assertThat(requests(PUBLIC)).isEmpty();
    assertThatThrownBy(() -> builder().option("privateEndpoint", "yes").build())
        .isInstanceOf(IllegalArgumentException.class);
  }
}
