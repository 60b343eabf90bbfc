package dev.cistern.vector.internal.calls;

import dev.cistern.vector.StoreListener;
import dev.cistern.vector.internal.http.BadReplies;
import dev.cistern.vector.internal.http.Cluster;
import dev.cistern.vector.internal.http.Deadline;
import dev.cistern.vector.internal.http.Failures;
import dev.cistern.vector.internal.http.Listeners;
import dev.cistern.vector.internal.http.Settings;
import dev.cistern.vector.internal.http.Threads;
import dev.cistern.vector.spi.BackendException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Runs a store's calls: it gives each a deadline, translates its failure and tells listeners. */
final class Client {
  private final Settings settings;
  private final Listeners listeners = new Listeners();
  private final Cluster cluster;
  private final ThreadPoolExecutor threads;
  private final AsyncQueue reads;
  private final AsyncQueue writes;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile long changedAt = System.nanoTime();

  Client(Settings settings) {
    this.settings = settings;
    this.cluster = new Cluster(settings, listeners);
    this.threads = Threads.onDemand(settings.backend().name());
    // Twice the sockets, since a call also spends time encoding and backing off.
    this.reads =
        new AsyncQueue(threads, settings.maxQueuedCalls(), () -> 2 * cluster.capacity(false));
    this.writes =
        new AsyncQueue(threads, settings.maxQueuedCalls(), () -> 2 * cluster.capacity(true));
  }

  Settings settings() {
    return settings;
  }

  Listeners listeners() {
    return listeners;
  }

  Cluster cluster() {
    return cluster;
  }

  Executor threads() {
    return threads;
  }

  /** Notes that this store may just have changed what some collection's description says. */
  void noteChange() {
    changedAt = System.nanoTime();
  }

  boolean hasChangedSince(long nanoTime) {
    return changedAt - nanoTime > 0;
  }

  <T extends @Nullable Object> T run(Task<T> task) {
    return run(task, new Deadline(settings.timeout()));
  }

  <T extends @Nullable Object> T run(Task<T> task, Deadline deadline) {
    Throwable failure = null;
    try {
      if (cluster.isClosed()) {
        throw Failures.closed();
      }
      return new Call(this, task.operation().isWrite(), deadline).run(task.work());
    } catch (RuntimeException e) {
      RuntimeException translated = translate(task, e);
      failure = translated;
      throw translated;
    } catch (Error e) {
      failure = e;
      throw e;
    } finally {
      listeners.callEnded(task.operation(), deadline, failure);
    }
  }

  <T extends @Nullable Object> CompletableFuture<T> submit(Task<T> task) {
    Deadline deadline = new Deadline(settings.timeout());
    CompletableFuture<T> result = new CompletableFuture<>();
    AsyncQueue queue = task.operation().isWrite() ? writes : reads;
    if (!queue.offer(() -> run(unlessTooLate(task, deadline), deadline), deadline, result)) {
      RuntimeException busy =
          Failures.queueFull(
              settings.backend().name(),
              task.operation(),
              task.collection(),
              settings.maxQueuedCalls());
      listeners.callEnded(task.operation(), deadline, busy);
      result.completeExceptionally(busy);
    }
    return result;
  }

  /** Returns the task, or one that only fails if the call has ended while it was queued. */
  private static <T extends @Nullable Object> Task<T> unlessTooLate(
      Task<T> task, Deadline deadline) {
    if (!deadline.isCancelled() && deadline.remainingNanos() > 0) {
      return task;
    }
    BackendException why =
        deadline.isCancelled()
            ? Deadline.cancellation()
            : new BackendException(
                BackendException.Kind.TIMEOUT,
                "it waited behind other asynchronous calls until "
                    + deadline
                    + "; nothing was sent");
    return new Task<T>(
        task.operation(),
        task.collection(),
        call -> {
          throw why;
        });
  }

  RuntimeException translate(Task<?> task, RuntimeException failure) {
    BackendException known;
    if (failure instanceof BackendException backend) {
      known = backend;
    } else if (BadReplies.isWrongJson(failure)) {
      known = BadReplies.of(failure);
    } else {
      return failure;
    }
    return Failures.translate(
        settings.backend().name(), task.operation(), task.collection(), known);
  }

  void close() {
    if (closed.compareAndSet(false, true)) {
      cluster.close();
      // Not shut down: calls still queued, and later ones, need a thread on which to fail.
      threads.setKeepAliveTime(1, TimeUnit.MILLISECONDS);
      listeners.tellAll(StoreListener::onClose);
    }
  }
}
