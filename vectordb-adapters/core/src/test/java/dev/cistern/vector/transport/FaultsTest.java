package dev.cistern.vector.transport;

import static dev.cistern.vector.transport.ScriptedNode.error;
import static dev.cistern.vector.transport.ScriptedNode.names;
import static dev.cistern.vector.transport.ScriptedNode.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.cistern.vector.AuthenticationException;
import dev.cistern.vector.BadResponseException;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Operation;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.StoreTimeoutException;
import dev.cistern.vector.StoreUnavailableException;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStoreException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import mockwebserver3.MockResponse;
import mockwebserver3.SocketEffect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsTest extends ScriptedTest {
  private static final SocketEffect CLOSE = new SocketEffect.CloseSocket();

  @Test
  void aSocketThatTheServerClosedNeverSurfacesEvenWithoutRetries() {
    VectorStore store = closing(builder(node).maxRetries(0).build());
    node.script = request -> names("a").newBuilder().onResponseEnd(CLOSE).build();
    for (int i = 0; i < 3; i++) {
      assertThat(store.listCollections()).hasSize(1);
    }

    store.dropCollection("a");
    assertThat(store.request(RawRequest.post("/once", "{}")).status()).isEqualTo(200);
    assertThat(node.requests).hasSize(5);
  }

  @Test
  void aWriteWhoseReplyIsLostIsSentAgainUnchanged() {
    VectorStore store = connected(builder(node));
    node.answerFirst(reply(200, "").onResponseStart(CLOSE), reply(200, "{}"));

    store.dropCollection("a");

    assertThat(node.requests).hasSize(2);
    assertThat(node.requests.get(1).getBody()).isEqualTo(node.requests.get(0).getBody());
  }

  @Test
  void aCreateWhoseReplyIsLostIsNotRepeated() {
    VectorStore store = closing(builder(node).build());
    node.answerFirst(reply(200, "").onResponseStart(CLOSE));

    assertThatThrownBy(() -> store.createCollection("more", 2, Metric.COSINE))
        .isInstanceOf(StoreUnavailableException.class);
    assertThat(node.requests).hasSize(1);
  }

  @Test
  void aHalfSentReplyCostsItsSocketAndIsRetried() throws Exception {
    VectorStore store = closing(builder(node).build());
    node.answerFirst(names("x", "y").newBuilder().onResponseBody(CLOSE));

    assertThat(store.listCollections()).containsExactly("a");
    repeatUntil(() -> store.pools().get(0).stats().destroyed() == 1, () -> {});
  }

  @Test
  void aSilentServerEndsAtTheDeadlineAndThePoolRecovers() {
    VectorStore store =
        connected(builder(node).timeout(Duration.ofSeconds(3)).pool(pool -> pool.maxTotal(1)));
    node.answerFirst(reply(200, "").onResponseStart(SocketEffect.Stall.INSTANCE));

    assertThatThrownBy(() -> store.listCollections())
        .isInstanceOf(StoreTimeoutException.class)
        .hasMessageContainingAll("stub list_collections", "deadline of 3000 ms");
    assertThat(store.listCollections()).hasSize(1);
  }

  @Test
  void aReadTimeoutIsRetriedWithinTheDeadline() {
    VectorStore store = connected(builder(node).readTimeout(Duration.ofMillis(500)));
    node.answerFirst(reply(200, "").onResponseStart(SocketEffect.Stall.INSTANCE));

    assertThat(store.listCollections()).hasSize(1);
  }

  @Test
  void retryAfterIsHonoured() {
    VectorStore store = connected(builder(node));
    node.answerFirst(reply(429, "").addHeader("Retry-After", "1"), reply(503, ""));
    long start = System.nanoTime();

    assertThat(store.listCollections()).hasSize(1);
    assertThat(Duration.ofNanos(System.nanoTime() - start))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(1));
  }

  @Test
  void aRetryHintBeyondTheDeadlineFailsAtOnce() {
    VectorStore store = connected(builder(node));
    node.answerFirst(
        error(429, "rejected_execution_exception", "queue full").addHeader("Retry-After", "3600"));

    assertThatThrownBy(() -> store.listCollections())
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContainingAll("stub list_collections", "429", "queue full", "would pass");
    assertThat(node.requests).hasSize(1);
  }

  @Test
  void retriesAreBounded() {
    VectorStore store = connected(builder(node).maxRetries(2));
    node.script = request -> reply(503, "<h1>Down\nfor now</h1>").build();

    VectorStoreException failure =
        catchThrowableOfType(StoreUnavailableException.class, () -> store.listCollections());

    assertThat(failure).hasMessageContainingAll("Down for now", "/list", "3 attempts");
    assertThat(failure.origin())
        .contains(new VectorStoreException.Origin("stub", Operation.LIST_COLLECTIONS, 503));
  }

  @ParameterizedTest
  @ValueSource(ints = {400, 405, 410})
  void aRefusalNamesTheStatusAndPathAndKeepsTheSocket(int status) {
    VectorStore store = connected(builder(node));
    node.answerFirst(reply(status, ""));

    assertThatThrownBy(() -> store.listCollections())
        .isInstanceOf(RequestRejectedException.class)
        .hasMessageContainingAll("HTTP " + status, "/list");
    assertThat(store.listCollections()).hasSize(1);
    assertThat(node.sockets).hasSize(1);
  }

  @Test
  void thePoolRecoversFromAnOutage() {
    VectorStore store = closing(builder(node).maxRetries(0).pool(pool -> pool.maxTotal(2)).build());
    store.warmUp(2).join();
    node.close();
    for (int i = 0; i < 5; i++) {
      assertThatThrownBy(() -> store.listCollections())
          .isInstanceOf(StoreUnavailableException.class);
    }
    assertThat(store.checkHealth().isUp()).isFalse();

    node.start();
    assertThat(store.listCollections()).hasSize(1);
  }

  @Test
  void aWrongKeyFailsEveryCallerWithoutWaitingOrShowingTheKey() {
    node.probeReply = reply(401, "the key s3cret-key is not known").build();
    VectorStore store =
        closing(builder(node).apiKey("s3cret-key").timeout(Duration.ofHours(1)).build());

    for (CompletableFuture<?> call :
        Stream.generate(store::listCollectionsAsync).limit(30).toList()) {
      Throwable failure = catchThrowableOfType(CompletionException.class, call::join).getCause();
      assertThat(failure)
          .isInstanceOf(AuthenticationException.class)
          .hasMessageContaining("is not known");
      StringWriter trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      assertThat(trace.toString()).doesNotContain("s3cret");
    }
    assertThat(node.requests).isEmpty();
  }

  @Test
  void anOversizedReplyIsRefusedWithOrWithoutALength() {
    VectorStore store = connected(builder(node).maxResponseBytes(1000));
    String body = "[\"" + "x".repeat(5000) + "\"]";
    node.answerFirst(reply(200, body), new MockResponse.Builder().chunkedBody(body, 100));

    for (int i = 0; i < 2; i++) {
      assertThatThrownBy(() -> store.listCollections())
          .isInstanceOf(BadResponseException.class)
          .hasMessageContaining("maxResponseBytes");
    }
  }
}
