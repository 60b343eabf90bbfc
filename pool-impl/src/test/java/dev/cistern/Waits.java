package dev.cistern;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Ways to wait for other threads. Only a failing test waits for as long as they allow. */
final class Waits {
  static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("cistern.test.patience", 30));

  private Waits() {}

  /** Repeats some assertions until they pass. */
  static void eventually(ThrowingRunnable assertions) {
    Awaitility.await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(1))
        .atMost(PATIENCE)
        .untilAsserted(assertions);
  }

  static <V> V resultOf(Future<V> future) {
    try {
      return future.get(PATIENCE.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw new AssertionError("Expected a result, but got " + e.getCause(), e.getCause());
    } catch (InterruptedException | TimeoutException e) {
      throw new AssertionError("No result came", e);
    }
  }

  static Throwable failureOf(Future<?> future) {
    try {
      throw new AssertionError(
          "Expected a failure, but got " + future.get(PATIENCE.toNanos(), TimeUnit.NANOSECONDS));
    } catch (ExecutionException e) {
      return e.getCause();
    } catch (CancellationException e) {
      return e;
    } catch (InterruptedException | TimeoutException e) {
      throw new AssertionError("No failure came", e);
    }
  }

  static Future<?> inThread(ThrowingRunnable work) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
                done.complete(null);
              } catch (Throwable failure) {
                done.completeExceptionally(failure);
              }
            });
    thread.setDaemon(true);
    thread.start();
    return done;
  }

  /** Runs each piece of work on its own thread, starting them together, and waits for them all. */
  static void race(ThrowingRunnable... contenders) {
    AtomicInteger absent = new AtomicInteger(contenders.length);
    List<Future<?>> running = new ArrayList<>();
    for (ThrowingRunnable contender : contenders) {
      running.add(
          inThread(
              () -> {
                // A latch would give the last to arrive a head start as long as a wake-up.
                absent.decrementAndGet();
                for (int spins = 0; absent.get() > 0 && spins < 20_000; spins++) {
                  Thread.onSpinWait();
                }
                contender.run();
              }));
    }
    running.forEach(Waits::resultOf);
  }

  /** Runs the same work on several threads at once. */
  static void race(int threads, ThrowingRunnable work) {
    race(Collections.nCopies(threads, work).toArray(ThrowingRunnable[]::new));
  }

  static void collectGarbageUntil(ThrowingRunnable assertions) {
    eventually(
        () -> {
          System.gc();
          assertions.run();
        });
  }

  /** Returns the threads that are working for a pool. */
  static List<Thread> threadsOf(String poolName) {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith(poolName + "-"))
        .toList();
  }
}
