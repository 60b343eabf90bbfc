package dev.cistern.vector.internal.calls;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs asynchronous calls in order of arrival, on no more threads than the pools can keep busy.
 * Calls ahead in the queue have earlier deadlines, so each starts before its own has passed.
 */
final class AsyncQueue {
  private static final long LIMIT_LIFE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final Executor threads;
  private final IntSupplier currentLimit;
  private final Queue<Runnable> waiting = new ArrayDeque<>();
  private int running;
  private volatile int limit;
  private volatile long limitReadAt;

  /** Takes a limit that may change, and is too dear to read for every call. */
  AsyncQueue(Executor threads, IntSupplier currentLimit) {
    this.threads = threads;
    this.currentLimit = currentLimit;
    this.limit = currentLimit.getAsInt();
    this.limitReadAt = System.nanoTime();
  }

  <T extends @Nullable Object> void submit(Supplier<T> call, CompletableFuture<T> result) {
    long now = System.nanoTime();
    if (now - limitReadAt > LIMIT_LIFE_NANOS) {
      limitReadAt = now;
      limit = currentLimit.getAsInt();
    }
    synchronized (this) {
      waiting.add(() -> run(call, result));
    }
    startWhatFits();
  }

  // The place is passed on before the future completes, so a slow callback holds nobody up.
  private <T extends @Nullable Object> void run(Supplier<T> call, CompletableFuture<T> result) {
    Runnable completion;
    try {
      T value = call.get();
      completion = () -> result.complete(value);
    } catch (Throwable e) {
      completion = () -> result.completeExceptionally(e);
    }
    synchronized (this) {
      running--;
    }
    startWhatFits();
    completion.run();
  }

  private void startWhatFits() {
    for (Runnable next = admit(); next != null; next = admit()) {
      threads.execute(next);
    }
  }

  private synchronized @Nullable Runnable admit() {
    if (running >= limit || waiting.isEmpty()) {
      return null;
    }
    running++;
    return waiting.remove();
  }
}
