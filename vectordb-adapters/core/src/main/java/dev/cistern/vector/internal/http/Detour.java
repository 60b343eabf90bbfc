package dev.cistern.vector.internal.http;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Runs a step that nothing can abort, such as a DNS lookup, on another thread, so that a call can
 * stop waiting for it. The step is left to finish, since it may fill a cache for the next call.
 */
final class Detour {
  private static final Executor THREADS = Threads.onDemand("vector-lookup");
  private static final int MOST_ABANDONED = 64;

  private final String name;
  private final AtomicInteger abandoned = new AtomicInteger();

  /** Takes what messages call the step. */
  Detour(String name) {
    this.name = name;
  }

  /** Returns the step's result, or throws a {@link BackendException} if the wait ends first. */
  <T extends @Nullable Object> T run(Callable<T> step, Deadline deadline, long mostNanos)
      throws ExecutionException {
    long wait = Math.min(deadline.check(), mostNanos);
    if (abandoned.get() >= MOST_ABANDONED) { // each holds a thread
      throw new BackendException(
          Kind.TIMEOUT, name + " has yet to answer " + MOST_ABANDONED + " earlier calls");
    }
    CompletableFuture<T> result = start(step);
    CompletableFuture<T> awaited = result.copy();
    Runnable abort = () -> awaited.cancel(false);
    deadline.watch(abort);
    try {
      return awaited.get(wait, TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      throw timeout(deadline);
    } catch (CancellationException e) {
      throw Deadline.cancellation();
    } catch (InterruptedException e) {
      throw Deadline.interrupted();
    } finally {
      deadline.unwatch(abort);
      abandoned.incrementAndGet();
      var unused = result.whenComplete((value, failure) -> abandoned.decrementAndGet());
    }
  }

  BackendException timeout(Deadline deadline) {
    String limit = deadline.remainingNanos() <= 0 ? "within " + deadline : "in time";
    return new BackendException(Kind.TIMEOUT, name + " did not answer " + limit);
  }

  private static <T extends @Nullable Object> CompletableFuture<T> start(Callable<T> step) {
    CompletableFuture<T> result = new CompletableFuture<>();
    THREADS.execute(
        () -> {
          try {
            result.complete(step.call());
          } catch (Throwable e) {
            result.completeExceptionally(e);
          }
        });
    return result;
  }
}
