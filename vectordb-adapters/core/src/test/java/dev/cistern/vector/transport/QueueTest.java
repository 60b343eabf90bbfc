package dev.cistern.vector.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.StoreBusyException;
import dev.cistern.vector.StoreTimeoutException;
import dev.cistern.vector.VectorStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class QueueTest extends ScriptedTest {
  private final CompletableFuture<List<String>> release = new CompletableFuture<>();

  @AfterEach
  void releaseAll() {
    release.complete(List.of());
  }

  @Test
  void aFullQueueRefusesAtOnceAndACancelledCallMakesRoom() {
    VectorStore store = withBothPlacesTaken(builder(node).maxQueuedCalls(1));
    CompletableFuture<?> queued = store.listCollectionsAsync();

    assertThatThrownBy(() -> store.listCollectionsAsync().getNow(null))
        .hasCauseInstanceOf(StoreBusyException.class)
        .hasMessageContainingAll("stub list_collections", "maxQueuedCalls");
    store.dropCollectionAsync("writes have their own queue").join();

    queued.cancel(false);
    CompletableFuture<List<String>> next = store.listCollectionsAsync();
    release.complete(List.of("a"));
    assertThat(next.join()).containsExactly("a");
  }

  @Test
  void aQueuedCallFailsAtItsDeadlineThoughNoPlaceComesFree() {
    VectorStore store = withBothPlacesTaken(builder(node).timeout(Duration.ofMillis(300)));

    assertThatThrownBy(() -> store.listCollectionsAsync().get(20, TimeUnit.SECONDS))
        .hasCauseInstanceOf(StoreTimeoutException.class)
        .hasMessageContaining("nothing was sent");
  }

  private VectorStore withBothPlacesTaken(StubStore builder) {
    Semaphore running = new Semaphore(0);
    builder.onList(
        session -> {
          running.release();
          return release.join();
        });
    VectorStore store = closing(builder.pool(pool -> pool.maxTotal(1)).build());
    for (int i = 0; i < 2; i++) {
      var unused = store.listCollectionsAsync();
    }
    running.acquireUninterruptibly(2);
    return store;
  }
}
