package dev.cistern.vector.transport;

import static dev.cistern.vector.transport.ScriptedNode.names;
import static dev.cistern.vector.transport.ScriptedNode.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cistern.pool.ManagedPool;
import dev.cistern.pool.PooledObjectFactory;
import dev.cistern.vector.AuthenticationException;
import dev.cistern.vector.CallCancelledException;
import dev.cistern.vector.Operation;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.StoreBusyException;
import dev.cistern.vector.StoreClosedException;
import dev.cistern.vector.StoreListener;
import dev.cistern.vector.VectorConnection;
import dev.cistern.vector.VectorStore;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PoolingTest extends ScriptedTest {
  private final CountDownLatch arrived = new CountDownLatch(1);
  private final CountDownLatch release = new CountDownLatch(1);

  @Test
  void asyncCallsAreAllInFlightTogetherAndReuseTheirSockets() {
    VectorStore store = connected(builder(node).pool(pool -> pool.maxTotal(32)));
    CyclicBarrier together = new CyclicBarrier(32);
    node.script =
        request -> {
          together.await(1, TimeUnit.MINUTES);
          return names("a");
        };

    for (int round = 0; round < 2; round++) {
      Stream.generate(() -> store.listCollectionsAsync())
          .limit(32)
          .toList()
          .forEach(CompletableFuture::join);
    }

    assertThat(node.sockets).hasSize(32);
  }

  @Test
  void manyCallsShareFewSockets() {
    VectorStore store = connected(builder(node).pool(pool -> pool.maxTotal(3)));

    Stream.generate(() -> store.listCollectionsAsync())
        .limit(60)
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(node.sockets).hasSizeLessThanOrEqualTo(3);
  }

  @Test
  void aFullPoolFailsAsBusyWithItsCounts() throws Exception {
    VectorStore store =
        closing(builder(node).pool(pool -> pool.name("tight").maxTotal(1).maxWaiters(0)).build());
    CompletableFuture<?> holder = holdAWrite(store);

    assertThatThrownBy(() -> store.listCollections())
        .isInstanceOf(StoreBusyException.class)
        .hasMessageContaining("tight");
    assertThat(store.pools().get(0).stats().rejections()).isEqualTo(1);
    assertThat(store.checkHealth().isUp()).as("a full pool is no outage").isTrue();
    release.countDown();
    holder.join();
  }

  @Test
  void writesInTheirOwnPoolCannotStarveSearches() throws Exception {
    VectorStore store =
        closing(
            builder(node)
                .pool(pool -> pool.maxTotal(1))
                .writePool(pool -> pool.maxTotal(1))
                .build());
    CompletableFuture<?> holder = holdAWrite(store);
    List<CompletableFuture<Void>> queued =
        Stream.generate(() -> store.dropCollectionAsync("b")).limit(9).toList();

    assertThat(store.listCollections()).isEqualTo(store.listCollectionsAsync().join()).hasSize(1);
    assertThat(store.pools())
        .extracting(pool -> pool.name().replaceAll(".*-", ""))
        .containsExactly("read", "write");
    assertThat(holder).isNotDone();
    release.countDown();
    queued.forEach(CompletableFuture::join);
  }

  @Test
  void cancellingACallFreesItsConnection() throws Exception {
    VectorStore store =
        connected(builder(node).readTimeout(Duration.ofHours(1)).pool(pool -> pool.maxTotal(1)));

    holdAWrite(store).cancel(true);

    assertThat(store.listCollections()).hasSize(1);
    release.countDown();
  }

  @Test
  void cancellingOrClosingEndsAWaitToRetry() throws Exception {
    VectorStore store =
        closing(builder(node).timeout(Duration.ofHours(1)).pool(pool -> pool.maxTotal(1)).build());
    node.script = request -> reply(429, "").addHeader("Retry-After", "1800").build();
    // These two take all the places for asynchronous calls.
    CompletableFuture<?> cancelled = store.listCollectionsAsync();
    CompletableFuture<?> waiting = store.listCollectionsAsync();
    repeatUntil(
        () -> node.requests.size() == 2 && store.pools().get(0).stats().active() == 0, () -> {});
    node.script = request -> names("a");

    cancelled.cancel(true);
    assertThat(store.listCollectionsAsync().get(20, TimeUnit.SECONDS)).hasSize(1);
    store.close();
    assertThatThrownBy(() -> waiting.get(20, TimeUnit.SECONDS))
        .hasCauseInstanceOf(StoreClosedException.class);
  }

  @Test
  void anInterruptEndsACallAndStaysSet() {
    VectorStore store = connected(builder(node));
    Thread.currentThread().interrupt();

    assertThatThrownBy(() -> store.listCollections()).isInstanceOf(CallCancelledException.class);
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void anInterruptCutsARequestThatHasBeenSent() {
    VectorStore store = connected(builder(node).pool(pool -> pool.maxTotal(1)));
    Thread caller = Thread.currentThread();
    CountDownLatch answered = new CountDownLatch(1);
    node.script =
        request -> {
          repeatUntil(() -> isReadingASocket(caller), () -> {});
          caller.interrupt();
          release.await(10, TimeUnit.SECONDS);
          answered.countDown();
          return names("a");
        };

    Throwable failure = catchThrowable(() -> store.listCollections());

    assertThat(Thread.interrupted()).isTrue();
    assertThat(failure).isInstanceOf(CallCancelledException.class);
    assertThat(answered.getCount()).as("the server is still silent").isOne();
    node.script = request -> names("b");
    release.countDown();
    assertThat(store.listCollections()).containsExactly("b");
  }

  @Test
  void closingEndsAHungCallAfterTheGraceAndRefusesNewOnes() throws Exception {
    VectorStore store =
        builder(node).pool(pool -> pool.shutdownGrace(Duration.ofMillis(50))).build();
    CompletableFuture<?> hung = holdAWrite(store);

    store.close();

    assertThatThrownBy(hung::join).hasCauseInstanceOf(StoreClosedException.class);
    assertThatThrownBy(store.listCollectionsAsync()::join)
        .hasCauseInstanceOf(StoreClosedException.class);
    assertThatThrownBy(store::listCollections).isInstanceOf(StoreClosedException.class);
    release.countDown();
  }

  @Test
  void listenersHearOfPoolsCallsAndClosing() {
    List<String> events = new CopyOnWriteArrayList<>();
    VectorStore store = builder(node).build();
    store.addListener(
        new StoreListener() {
          @Override
          public void onPoolOpened(ManagedPool pool) {
            events.add("pool");
          }

          @Override
          public void onCall(Operation operation, long nanos, Throwable failure) {
            events.add(
                operation.label()
                    + (failure == null ? "" : " " + failure.getClass().getSimpleName()));
          }

          @Override
          public void onClose() {
            events.add("closed");
          }
        });
    node.answerFirst(reply(503, ""), names().newBuilder(), reply(403, ""));

    store.listCollectionsAsync().join();
    assertThatThrownBy(store::listCollections).isInstanceOf(AuthenticationException.class);
    store.close();
    store.close();

    assertThat(events)
        .containsExactly(
            "pool", "list_collections", "list_collections AuthenticationException", "closed");
  }

  @Test
  void theConnectionFactoryConnectsAndProbesOneSocket() throws Exception {
    PooledObjectFactory<VectorConnection> factory = builder(node).connectionFactory();
    VectorConnection connection = closing(factory.makeObject());
    node.answerFirst(reply(418, "teapot"));

    assertThat(factory.validateObject(connection)).isTrue();
    assertThat(connection.request(RawRequest.get("/_cat?v")).body()).isEqualTo("teapot");
    assertThat(node.probes).hasValue(2);
    assertThat(node.sockets).hasSize(1);
    node.probeReply = reply(401, "").build();
    assertThat(factory.validateObject(connection)).isFalse();
  }

  private static boolean isReadingASocket(Thread thread) {
    return Stream.of(thread.getStackTrace())
        .anyMatch(frame -> frame.getClassName().equals("java.net.Socket$SocketInputStream"));
  }

  private CompletableFuture<?> holdAWrite(VectorStore store) throws InterruptedException {
    node.script =
        request -> {
          if (!request.getTarget().contains("drop")) {
            return names("a");
          }
          arrived.countDown();
          release.await();
          return reply(200, "{}").build();
        };
    CompletableFuture<?> write = store.dropCollectionAsync("a");
    arrived.await();
    return write;
  }
}
