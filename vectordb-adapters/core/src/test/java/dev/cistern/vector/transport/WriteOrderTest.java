package dev.cistern.vector.transport;

import static dev.cistern.vector.transport.ScriptedNode.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cistern.vector.RawRequest;
import dev.cistern.vector.StoreTimeoutException;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import mockwebserver3.MockResponse;
import mockwebserver3.SocketEffect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A write is sent again only when its first attempt can no longer land. */
class WriteOrderTest extends ScriptedTest {
  private static final Duration BRIEF = Duration.ofMillis(200);

  private final ScriptedNode other = closing(new ScriptedNode());

  @Test
  void silenceIsAwaitedUntilTheDeadlineAndMovesToNoOtherNode() {
    VectorStore store =
        connected(builder(node, other).readTimeout(BRIEF).timeout(Duration.ofSeconds(1)));
    node.answerFirst(silence());
    other.answerFirst(silence());

    assertUnknown(() -> store.dropCollection("a"), "deadline of 1000 ms");

    assertThat(node.requests.size() + other.requests.size()).isOne();
  }

  @Test
  void aSlowAnswerOutlastsTheReadTimeout() {
    VectorStore store = connected(builder(node).readTimeout(BRIEF));
    node.script = request -> late(200).build();

    store.dropCollectionAsync("a").join();
    store.request(RawRequest.put("/a", "{}").repeatable());

    assertThat(node.requests).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {408, 504, 524})
  void aGatewaysTimeoutEndsAWriteButNotARead(int status) {
    VectorStore store = connected(builder(node));
    node.answerFirst(reply(status, ""), reply(status, ""));

    assertUnknown(() -> store.dropCollection("a"), "HTTP " + status);

    assertThat(node.requests).hasSize(1);
    assertThat(store.listCollections()).containsExactly("a");
  }

  @ParameterizedTest
  @ValueSource(ints = {502, 503})
  void aGatewaysFailureIsARefusalOnlyIfItIsPrompt(int status) {
    node.answerFirst(reply(status, ""));
    connected(builder(node)).dropCollection("a");
    assertThat(node.requests).hasSize(2);

    VectorStore store = connected(builder(node).readTimeout(BRIEF));
    node.answerFirst(late(status).addHeader("Retry-After", "0"));
    assertUnknown(() -> store.dropCollection("a"), "HTTP " + status);
    assertThat(node.requests).hasSize(3);
  }

  @Test
  void aHangUpAfterSilenceMayBeAGatewaysTimeout() {
    VectorStore store = connected(builder(node).readTimeout(BRIEF));
    node.script =
        request -> {
          Thread.sleep(2 * BRIEF.toMillis());
          return reply(200, "").onResponseStart(new SocketEffect.CloseSocket()).build();
        };

    assertUnknown(() -> store.dropCollection("a"), "end of stream");

    assertThat(node.requests).hasSize(1);
  }

  @Test
  void aGarbledReplyIsNoRefusal() {
    VectorStore store = connected(builder(node));
    node.answerFirst(new MockResponse.Builder().status("HTTP/1.1 2x0 What"));

    assertUnknown(() -> store.dropCollection("a"), "status line");

    assertThat(node.requests).hasSize(1);
  }

  @Test
  void aWriteThatWasNeverSentMovesOnEvenIfItIsNotRepeatable() {
    VectorStore store = connected(builder(node, other).circuitBreaker(100, BRIEF));
    other.close();

    for (int i = 0; i < 10; i++) {
      store.dropCollection("a");
      store.request(RawRequest.post("/once", "{}"));
    }

    assertThat(node.requests).hasSize(20);
  }

  @Test
  void theReadsOfAWriteCallAreRetriedAsReads() {
    VectorStore store =
        connected(
            builder(node)
                .onDrop(
                    session -> {
                      session.send(Request.get("find"));
                      session.send(Request.post("find").readOnly());
                    }));
    node.answerFirst(reply(504, ""), reply(200, "{}"), reply(504, ""));

    store.dropCollection("a");

    assertThat(node.requests).hasSize(4);
  }

  @Test
  void anAdapterCanNeitherHideNorRepeatAWriteThatMayStillLand() {
    Consumer<Session> stubborn =
        session -> {
          for (int i = 0; i < 2; i++) {
            assertThat(catchThrowable(() -> session.send(StubStore.write("drop")))).isNotNull();
          }
        };
    VectorStore store = connected(builder(node).onDrop(stubborn));
    node.answerFirst(reply(504, ""));

    assertUnknown(() -> store.dropCollection("a"), "HTTP 504");

    assertThat(node.requests).hasSize(1);
  }

  @Test
  void aLaneThatMayStillLandOutranksAFailureThatCountsAsSuccess() {
    CountDownLatch both = new CountDownLatch(2);
    VectorStore store =
        connected(
            builder(node)
                .onDrop(
                    session ->
                        session.inParallel(
                            List.of("gone", "slow"), path -> session.send(StubStore.write(path)))));
    node.script =
        request -> {
          both.countDown();
          both.await();
          return (request.getTarget().equals("/gone") ? reply(404, "") : late(504)).build();
        };

    assertUnknown(() -> store.dropCollection("a"), "HTTP 504");
  }

  @ParameterizedTest
  @ValueSource(ints = {408, 503})
  void okHttpRepeatsNothingByItself(int status) {
    VectorStore store = connected(builder(node).maxRetries(0));
    node.script = request -> reply(status, "").addHeader("Retry-After", "0").build();

    assertThatThrownBy(store::listCollections).hasMessageContaining("HTTP " + status);
    assertThatThrownBy(() -> store.dropCollection("a")).hasMessageContaining("HTTP " + status);
    assertThat(store.request(RawRequest.get("/a")).headers().get("Retry-After"))
        .containsExactly("0");

    assertThat(node.requests).hasSize(3);
  }

  private static MockResponse.Builder silence() {
    return reply(200, "").onResponseStart(SocketEffect.Stall.INSTANCE);
  }

  private static MockResponse.Builder late(int status) {
    return reply(status, "{}").headersDelay(2 * BRIEF.toMillis(), TimeUnit.MILLISECONDS);
  }

  private static void assertUnknown(Runnable write, String why) {
    assertThatThrownBy(write::run)
        .isInstanceOf(StoreTimeoutException.class)
        .hasMessageContainingAll(why, "the outcome is unknown");
  }
}
