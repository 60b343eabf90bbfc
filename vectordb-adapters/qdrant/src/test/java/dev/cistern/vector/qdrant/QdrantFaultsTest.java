package dev.cistern.vector.qdrant;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.jsonResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.ok;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.http.Fault;
import com.github.tomakehurst.wiremock.stubbing.Scenario;
import dev.cistern.vector.BadResponseException;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Query;
import dev.cistern.vector.StoreTimeoutException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.wiremock.RecordedServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Failures that a recording cannot time. The error bodies were captured from Qdrant 1.18.3. */
class QdrantFaultsTest extends RecordedQdrant {
  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("qdrant");

  private static final String REPLICA_DOWN =
      "Service internal error: 1 out of 3 shards failed to apply operation. First error captured:"
          + " Service internal error: Tonic status error: code: 'Unknown error', message:"
          + " \\\"transport error\\\", source: tonic::transport::Error(Transport, hyper::Error(Io,"
          + " Kind(ConnectionReset)))";
  private static final String READ_TIMED_OUT =
      "Service internal error: 1 of 1 read operations failed:\\n  Timeout error: Operation 'count'"
          + " timed out after 1s";
  private static final String RATE_LIMITED =
      "Rate limiting exceeded: Write rate limit exceeded: Operation requires 1 tokens but only 0.7"
          + " were available. Retry after 1s";
  private static final String NOT_YET_APPLIED =
      "{\"result\":{\"operation_id\":2,\"status\":\"wait_timeout\"},\"status\":\"ok\",\"time\":1.001475189}";

  QdrantFaultsTest() {
    super(SERVER);
  }

  @Test
  void aWriteIsRepeatedAfterAReplicaOrAConnectionFails() {
    VectorCollection docs = docs();
    answerFirst(POINTS, error(500, REPLICA_DOWN), aResponse().withFault(Fault.EMPTY_RESPONSE));

    docs.upsert(numbered(2));

    assertThat(bodies(POINTS)).hasSize(3).containsOnly(bodies(POINTS).get(0));
    assertThat(docs.count()).isEqualTo(2);
  }

  @Test
  void aReadThatTheServerGaveUpOnIsATimeout() {
    VectorCollection docs = docs();
    answerAlways(POINTS + "/count", error(500, READ_TIMED_OUT));

    assertThatThrownBy(docs::count)
        .isInstanceOf(StoreTimeoutException.class)
        .hasMessageContainingAll("qdrant", "docs", "timed out after 1s", "5 attempts");
  }

  @Test
  void aWriteThatWasNotAppliedIsAFailureInSpiteOfStatus200() {
    VectorCollection docs = docs();
    answerAlways(POINTS, okJson(NOT_YET_APPLIED));

    assertThatThrownBy(() -> docs.upsert(numbered(1)))
        .isInstanceOf(StoreTimeoutException.class)
        .hasMessageContaining("wait_timeout");
    assertThat(requests(POINTS)).hasSize(1);
  }

  @Test
  void aWriteThatTimedOutIsNotRepeatedButTheReadsOfADeleteAre() {
    VectorCollection docs = docs();
    docs.upsert(holding(List.of("a", "b")));
    answerFirst(POINTS + "/scroll", error(500, READ_TIMED_OUT));
    answerAlways(POINTS + "/delete", error(500, READ_TIMED_OUT));

    assertThatThrownBy(() -> docs.deleteWhere(Filter.gt("n", "a")))
        .isInstanceOf(StoreTimeoutException.class);
    assertThat(requests(POINTS + "/delete")).hasSize(1);
  }

  @Test
  void aWriteThatWaitsItsTurnUsesUpNoRetry() {
    docs();
    ResponseDefinitionBuilder later = error(429, RATE_LIMITED).withHeader("Retry-After", "1");
    answerFirst(POINTS, later, error(500, REPLICA_DOWN));

    try (VectorStore impatient = builder(SERVER.url()).maxRetries(1).build()) {
      impatient.collection("docs").upsert(numbered(1));
    }

    assertThat(requests(POINTS)).hasSize(3);
  }

  @Test
  void aReplyWithoutAResultIsNotAnEmptyResult() {
    VectorCollection docs = docs();
    answerAlways(POINTS + "/query", okJson("{\"time\":0.1}"));

    assertThatThrownBy(() -> docs.search(Query.nearest(VECTOR, 1)))
        .isInstanceOf(BadResponseException.class);
  }

  @Test
  @Timeout(30)
  void aNodeThatFailedIsAvoidedUntilItIsReady() {
    SERVER.mock().skipValidation(); // of paths below the second node's prefix
    docs();
    ResponseDefinitionBuilder described = okJson("{\"result\":" + description() + "}");

    answerAlways("/restarted/collections", ok());
    answerAlways("/readyz", ok());
    answerAlways("/restarted/readyz", status(503));
    answerAlways("/restarted" + DOCS, described);

    try (VectorStore both =
        builder(SERVER.url(), SERVER.url() + "/restarted")
            .circuitBreaker(1, Duration.ofMillis(1))
            .build()) {
      while (requests("/restarted/readyz").size() < 5) {
        assertThat(both.describeCollection("docs")).isPresent();
      }
      assertThat(requests("/restarted" + DOCS)).isEmpty();

      answerAlways("/restarted/readyz", ok("all shards are ready"));
      while (requests("/restarted" + DOCS).isEmpty()) {
        assertThat(both.describeCollection("docs")).isPresent();
      }

      // It restarts again, of which a closed socket is the only sign.
      answerAlways("/restarted/readyz", status(503));
      answerFirst("/restarted" + DOCS, aResponse().withFault(Fault.EMPTY_RESPONSE));
      while (requests("/restarted" + DOCS).size() == 1) {
        assertThat(both.describeCollection("docs")).isPresent();
      }
      assertThat(requests("/restarted" + DOCS)).hasSize(2);
    }
  }

  private static ResponseDefinitionBuilder error(int status, String message) {
    return jsonResponse("{\"status\":{\"error\":\"" + message + "\"},\"time\":0.008}", status);
  }

  private static void answerAlways(String path, ResponseDefinitionBuilder reply) {
    SERVER.mock().stubFor(any(urlPathEqualTo(path)).willReturn(reply));
  }

  /** Gives each of these replies once, before any other. */
  private static void answerFirst(String path, ResponseDefinitionBuilder... replies) {
    for (int i = 0; i < replies.length; i++) {
      SERVER
          .mock()
          .stubFor(
              any(urlPathEqualTo(path))
                  .inScenario(path)
                  .whenScenarioStateIs(i == 0 ? Scenario.STARTED : "after " + i)
                  .willSetStateTo("after " + (i + 1))
                  .willReturn(replies[i]));
    }
  }
}
