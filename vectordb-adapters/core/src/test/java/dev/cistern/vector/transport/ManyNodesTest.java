package dev.cistern.vector.transport;

import static dev.cistern.vector.transport.ScriptedNode.names;
import static dev.cistern.vector.transport.ScriptedNode.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.Health;
import dev.cistern.vector.VectorStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ManyNodesTest extends ScriptedTest {
  private final ScriptedNode other = closing(new ScriptedNode());

  @Test
  void callsMoveOffADeadNodeAndReturnWhenItIsBack() throws Exception {
    VectorStore store =
        closing(
            builder(node, other).maxRetries(0).circuitBreaker(1, Duration.ofMillis(20)).build());
    other.close();

    Stream.generate(() -> store.listCollectionsAsync())
        .limit(50)
        .toList()
        .forEach(CompletableFuture::join);
    Health health = store.checkHealth();
    assertThat(health.isUp()).isTrue();
    assertThat(health.nodes()).extracting(Health.NodeHealth::isUp).containsExactly(true, false);

    other.start();
    repeatUntil(() -> !other.requests.isEmpty(), () -> store.listCollections());
  }

  @Test
  void anOpenBreakerKeepsCallsAway() {
    VectorStore store = connected(builder(node, other).circuitBreaker(2, Duration.ofHours(1)));
    other.script = request -> reply(503, "").build();

    for (int i = 0; i < 40; i++) {
      assertThat(store.listCollections()).hasSize(1);
    }

    assertThat(other.requests).hasSizeLessThanOrEqualTo(2);
  }

  @Test
  void callsGoToTheLessBusyNode() throws Exception {
    VectorStore store = connected(builder(node, other));
    CountDownLatch arrived = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    ScriptedNode.Script holdTheFirst =
        request -> {
          if (arrived.getCount() > 0) {
            arrived.countDown();
            release.await();
          }
          return names("a");
        };
    node.script = holdTheFirst;
    other.script = holdTheFirst;
    CompletableFuture<?> slow = store.listCollectionsAsync();
    arrived.await();

    for (int i = 0; i < 10; i++) {
      store.listCollections();
    }
    release.countDown();
    slow.join();

    assertThat(List.of(node.requests.size(), other.requests.size()))
        .containsExactlyInAnyOrder(1, 10);
  }
}
