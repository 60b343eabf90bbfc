package dev.cistern;

import static dev.cistern.Waits.collectGarbageUntil;
import static dev.cistern.Waits.eventually;
import static dev.cistern.Waits.failureOf;
import static dev.cistern.Waits.inThread;
import static dev.cistern.Waits.race;
import static dev.cistern.Waits.resultOf;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.pool.DestroyReason;
import dev.cistern.pool.Lease;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolExhaustedException;
import dev.cistern.pool.PoolStats;
import dev.cistern.pool.PoolTimeoutException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is particular to borrowers that do not block. */
class AsyncTest extends PoolFixture {
  private ObjectPool<Thing> pool;

  private Lease<Thing> openAndHoldTheOnlyObject() {
    config.maxTotal(1);
    pool = openPool();
    return take(pool);
  }

  @Test
  void idleObjectCompletesTheFutureAtOnce() {
    openAndHoldTheOnlyObject().close();
    watch(pool.borrowAsync().getNow(null));
    assertThat(stats().active()).isEqualTo(1);
  }

  @Test
  void orTimeoutGivesUpTheWait() {
    openAndHoldTheOnlyObject();
    assertThat(failureOf(pool.borrowAsync().orTimeout(1, TimeUnit.MILLISECONDS)))
        .isInstanceOf(TimeoutException.class);
    awaitWaiting(pool, 0);
  }

  @Test
  void objectOfAFutureCancelledOnItsWayGoesToTheNextWaiter() {
    BlockingQueue<Runnable> callbacks = new LinkedBlockingQueue<>();
    AtomicBoolean holdBack = new AtomicBoolean();
    config.callbackExecutor(
        task ->
            (holdBack.get() ? (Executor) callbacks::add : (Executor) Runnable::run).execute(task));
    Lease<Thing> held = openAndHoldTheOnlyObject();
    Borrow cancelled = queue(pool);
    Borrow next = queue(pool);
    holdBack.set(true);
    held.close();
    awaitWaiting(pool, 1);
    cancelled.giveUp();
    holdBack.set(false);
    eventually(
        () -> {
          callbacks.forEach(Runnable::run);
          assertThat(next.isDone()).isTrue();
        });
    assertThat(next.thing()).isNotNull();
  }

  @Test
  void useAsyncKeepsTheLoanUntilItsStageCompletesEvenIfCancelled() {
    openAndHoldTheOnlyObject().close();
    CompletableFuture<String> work = new CompletableFuture<>();
    pool.useAsync(thing -> work).cancel(true);
    assertThat(stats().active()).isEqualTo(1);
    work.complete("late");
    assertThat(stats().idle()).isEqualTo(1);
  }

  @Test
  void useAsyncCancelledWhileQueuedNeverStartsItsWork() {
    Lease<Thing> held = openAndHoldTheOnlyObject();
    AtomicBoolean started = new AtomicBoolean();
    pool.useAsync(thing -> CompletableFuture.completedFuture(started.getAndSet(true)))
        .cancel(false);
    awaitWaiting(pool, 0);
    held.close();
    assertThat(stats().idle()).isEqualTo(1);
    assertThat(started).isFalse();
  }

  @Test
  void cancellingAStageDerivedFromUseAsyncLeaksNothing() {
    Lease<Thing> held = openAndHoldTheOnlyObject();
    CompletableFuture<Thing> source = pool.useAsync(CompletableFuture::completedFuture);
    source.thenApply(Thing::toString).cancel(false);
    held.close();
    resultOf(source);
    assertThat(stats().idle()).isEqualTo(1);
  }

  @Test
  void useAsyncDestroysTheObjectWhenItsStageFailsOrIsMissing() {
    pool = openPool();
    assertThat(
            failureOf(
                pool.useAsync(
                    thing -> CompletableFuture.failedFuture(boom).thenApply(Object::toString))))
        .isSameAs(boom);
    assertThat(failureOf(pool.useAsync(thing -> null)))
        .hasMessageContaining("null instead of a stage");
    assertThat(settle().destroyed(DestroyReason.INVALIDATED)).isEqualTo(2);
  }

  @Test
  void cancelledBorrowsLeaveNoWaiterOrTimerBehind() {
    openAndHoldTheOnlyObject();
    List<WeakReference<?>> sample = new ArrayList<>();
    for (int i = 0; i < 100_000; i++) {
      CompletableFuture<Lease<Thing>> borrow = pool.borrowAsync(ofHours(1));
      if (i % 1000 == 0) {
        sample.add(new WeakReference<>(borrow));
      }
      borrow.cancel(false);
    }
    awaitWaiting(pool, 0);
    collectGarbageUntil(() -> assertThat(sample).allMatch(reference -> reference.refersTo(null)));
  }

  @Test
  void queuedCallbacksRunAtConstantStackDepth() {
    config.callbackExecutor(Runnable::run);
    Lease<Thing> held = openAndHoldTheOnlyObject();
    List<CompletableFuture<Integer>> depths =
        Stream.generate(
                () ->
                    pool.useAsync(
                        thing ->
                            CompletableFuture.completedFuture(
                                Thread.currentThread().getStackTrace().length)))
            .limit(1000)
            .toList();
    held.close();
    assertThat(depths).extracting(Waits::resultOf).allMatch(depth -> depth < 40);
  }

  @Test
  void slowCallbackDelaysNeitherTheReturnerNorOtherBorrowers() {
    pool = openPool();
    List<Lease<Thing>> held = take(pool, 8);
    Gate callback = factory.newGate();
    CompletableFuture<Void> slow =
        pool.borrowAsync()
            .thenAccept(
                lease -> {
                  callback.pass();
                  lease.close();
                });
    List<Borrow> others = Stream.generate(() -> queue(pool)).limit(7).toList();
    held.stream().map(lease -> inThread(lease::close)).toList().forEach(Waits::resultOf);
    callback.awaitArrival();
    assertThat(others).extracting(Borrow::thing).doesNotHaveDuplicates();
    assertThat(slow).isNotDone();
  }

  @Test
  void hooksAndCallbacksRunOnTheChosenExecutors() {
    config
        .hookExecutor(task -> new Thread(task, "hooks").start())
        .callbackExecutor(task -> new Thread(task, "callbacks").start())
        .testOnBorrow(true);
    Lease<Thing> held = openAndHoldTheOnlyObject();
    CompletableFuture<String> thread =
        pool.useAsync(thing -> CompletableFuture.completedFuture(Thread.currentThread().getName()));
    awaitWaiting(pool, 1);
    held.invalidate();
    assertThat(resultOf(thread)).isEqualTo("callbacks");
    assertThat(List.of(Hook.MAKE, Hook.VALIDATE, Hook.DESTROY))
        .extracting(hook -> factory.lastThread(hook).getName())
        .containsOnly("hooks");
  }

  @Test
  void executorThatRefusesTasksLosesNothing() {
    Executor refusing =
        task -> {
          throw new RejectedExecutionException();
        };
    config.hookExecutor(refusing).callbackExecutor(refusing);
    Lease<Thing> held = openAndHoldTheOnlyObject();
    Borrow waiter = queue(pool);
    held.invalidate();
    assertThat(waiter.thing()).isNotNull();
  }

  @Test
  void deadlineCoversTestOnBorrow() {
    config.testOnBorrow(true);
    openAndHoldTheOnlyObject().close();
    Gate validate = factory.gateOnce(Hook.VALIDATE);
    Borrow borrow = start(pool, Style.ASYNC, ofMillis(200));
    validate.awaitArrival();
    advance(ofMillis(200));
    assertThat(borrow.failure()).isInstanceOf(PoolTimeoutException.class);
    validate.open();
    awaitIdle(1);
  }

  @Test
  void maxWaitersIsExactUnderARush() {
    config.maxWaiters(10);
    openAndHoldTheOnlyObject();
    Queue<Borrow> borrows = new ConcurrentLinkedQueue<>();
    race(
        10, () -> IntStream.range(0, 10).forEach(i -> borrows.add(start(pool, Style.ASYNC, null))));
    assertThat(stats()).returns(10, PoolStats::waiting).returns(90L, PoolStats::rejections);
    eventually(
        () ->
            assertThat(borrows)
                .filteredOn(Borrow::isDone)
                .hasSize(90)
                .extracting(Borrow::failure)
                .hasOnlyElementsOfType(PoolExhaustedException.class));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void hookExecutorThatDropsTasksLosesNoObject(boolean isShutDown) {
    ThreadPoolExecutor hooks =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            new ThreadPoolExecutor.CallerRunsPolicy());
    config
        .hookExecutor(isShutDown ? hooks : task -> hooks.execute(() -> task.run()))
        .shutdownGrace(ofSeconds(isShutDown ? 30 : 2));
    List<Thing> things = cycle(openPool(), 2);
    hooks.shutdown();
    managed.close();
    assertThat(things).allMatch(thing -> thing.destroyed);
  }

  @Test
  void taskThatAnExecutorDropsIsOfferedAgainRatherThanTakenFromIt() {
    AtomicBoolean dropped = new AtomicBoolean();
    config.hookExecutor(
        task -> {
          if (dropped.getAndSet(true)) {
            new Thread(task, "hooks").start();
          }
        });
    take(openPool());
    assertThat(factory.lastThreadName(Hook.MAKE)).isEqualTo("hooks");
  }
}
