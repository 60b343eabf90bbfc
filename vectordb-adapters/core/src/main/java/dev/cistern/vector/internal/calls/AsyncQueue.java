package dev.cistern.vector.internal.calls;

import dev.cistern.vector.internal.http.Deadline;
import dev.cistern.vector.internal.http.Watchdog;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs asynchronous calls in order of arrival, on no more threads than the pools can keep busy. A
 * call leaves the queue as soon as it is cancelled or its deadline passes. It is run then too, to
 * fail in the usual way, but takes no place among the running.
 */
final class AsyncQueue implements Watchdog.Watch {
  private static final long LIMIT_LIFE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

  private final Executor threads;
  private final int mostWaiting;
  private final IntSupplier currentLimit;
  // All have the same timeout, so the first is due first.
  private final Set<Entry<?>> waiting = new LinkedHashSet<>();
  private int running;
  private boolean watched;
  private volatile int limit;
  private volatile long limitReadAt;

  /** Takes a limit of running calls that may change, and is too dear to read for every call. */
  AsyncQueue(Executor threads, int mostWaiting, IntSupplier currentLimit) {
    this.threads = threads;
    this.mostWaiting = mostWaiting;
    this.currentLimit = currentLimit;
    this.limit = currentLimit.getAsInt();
    this.limitReadAt = System.nanoTime();
  }

  /**
   * Queues a call, or returns false if the queue is full.
   *
   * @param call must fail at once if the deadline has passed or been cancelled
   */
  <T extends @Nullable Object> boolean offer(
      Supplier<T> call, Deadline deadline, CompletableFuture<T> result) {
    long now = System.nanoTime();
    if (now - limitReadAt > LIMIT_LIFE_NANOS) {
      limitReadAt = now;
      limit = currentLimit.getAsInt();
    }
    Entry<T> entry = new Entry<>(call, deadline, result);
    synchronized (this) {
      long ahead = (long) running + waiting.size();
      if (ahead - limit >= mostWaiting) {
        return false;
      }
      if (ahead >= limit && !watched) {
        Watchdog.add(this, deadline.remainingNanos());
        watched = true;
      }
      waiting.add(entry);
    }
    var unused = result.whenComplete((value, failure) -> abandon(entry));
    startWhatFits();
    return true;
  }

  private void abandon(Entry<?> entry) {
    entry.deadline.cancel();
    if (!entry.admitted && withdraw(entry)) {
      entry.attempt().run();
    }
  }

  private synchronized boolean withdraw(Entry<?> entry) {
    return waiting.remove(entry);
  }

  private void startWhatFits() {
    for (Entry<?> next = admit(); next != null; next = admit()) {
      Entry<?> entry = next;
      try {
        threads.execute(() -> runInItsPlace(entry));
      } catch (OutOfMemoryError noThread) {
        leave();
        entry.result.completeExceptionally(noThread);
      }
    }
  }

  // The place is passed on before the future completes, so a slow callback holds nobody up.
  private void runInItsPlace(Entry<?> entry) {
    Runnable completion;
    try {
      completion = entry.attempt();
    } finally {
      leave();
    }
    try {
      startWhatFits();
    } finally {
      completion.run();
    }
  }

  private synchronized @Nullable Entry<?> admit() {
    if (running >= limit || waiting.isEmpty()) {
      return null;
    }
    Entry<?> first = waiting.iterator().next();
    waiting.remove(first);
    first.admitted = true;
    running++;
    return first;
  }

  private synchronized void leave() {
    running--;
  }

  /**
   * Callbacks must not run on the watchdog. If one is slow, the next look starts another thread.
   */
  @Override
  public long look() {
    synchronized (this) {
      if (waiting.isEmpty()) {
        Watchdog.remove(this);
        watched = false;
        return Long.MAX_VALUE;
      }
      long remaining = waiting.iterator().next().deadline.remainingNanos();
      if (remaining > 0) {
        return remaining;
      }
    }
    threads.execute(this::failOverdue);
    return Watchdog.TICK_NANOS;
  }

  private void failOverdue() {
    for (Entry<?> entry = takeOverdue(); entry != null; entry = takeOverdue()) {
      entry.attempt().run();
    }
  }

  private synchronized @Nullable Entry<?> takeOverdue() {
    Entry<?> first = waiting.isEmpty() ? null : waiting.iterator().next();
    return first != null && first.deadline.remainingNanos() <= 0 && withdraw(first) ? first : null;
  }

  private static final class Entry<T extends @Nullable Object> {
    final Supplier<T> call;
    final Deadline deadline;
    final CompletableFuture<T> result;
    volatile boolean admitted;

    Entry(Supplier<T> call, Deadline deadline, CompletableFuture<T> result) {
      this.call = call;
      this.deadline = deadline;
      this.result = result;
    }

    /** Makes the call, and returns the step that completes its future. */
    Runnable attempt() {
      try {
        T value = call.get();
        return () -> result.complete(value);
      } catch (Throwable e) {
        return () -> result.completeExceptionally(e);
      }
    }
  }
}
