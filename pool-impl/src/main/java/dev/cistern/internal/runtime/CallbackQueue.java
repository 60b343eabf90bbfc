package dev.cistern.internal.runtime;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks that are usually quick, one after another on one worker, which saves a thread switch
 * for each. If any has to wait for half a millisecond, all that are queued get workers of their
 * own.
 */
final class CallbackQueue implements Executor {
  private static final long PATIENCE_NANOS = 500_000;

  private final Background background;
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();

  /** Stands for the worker that is clearing the queue, if there is one. */
  private final AtomicReference<@Nullable Object> runner = new AtomicReference<>();

  /** Two threads may both find this false. That only sets a second watch. */
  private volatile boolean watched;

  /** A task that only shows whether the queue has moved past it. */
  private static final class Marker implements Runnable {
    volatile boolean reached;

    @Override
    public void run() {
      reached = true;
    }
  }

  CallbackQueue(Background background) {
    this.background = background;
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    if (runner.get() != null || !startRunner()) {
      watch();
    }
  }

  private boolean startRunner() {
    Object token = new Object();
    if (!runner.compareAndSet(null, token)) {
      return false;
    }
    background.execute(() -> runAll(token));
    return true;
  }

  private void runAll(Object token) {
    do {
      for (Runnable task; runner.get() == token && (task = tasks.poll()) != null; ) {
        Tasks.runToTheEnd(task);
        Thread.interrupted(); // One task's interrupt must not fail the next.
      }
    } while (runner.compareAndSet(token, null)
        && !tasks.isEmpty()
        && runner.compareAndSet(null, token));
  }

  private void watch() {
    if (!watched) {
      watched = true;
      try {
        Marker marker = new Marker();
        tasks.add(marker);
        background.executeAfter(PATIENCE_NANOS, () -> spreadUnlessReached(marker));
      } catch (Throwable e) {
        watched = false;
        throw e;
      }
    }
  }

  private void spreadUnlessReached(Marker marker) {
    if (!marker.reached) {
      runner.set(null); // Its worker may be stuck for good.
      for (int left = tasks.size(); left > 0; left--) {
        background.execute(this::runOne);
      }
    }
    watched = false;
    if (runner.get() != null && !tasks.isEmpty()) {
      watch();
    }
  }

  private void runOne() {
    Runnable task = tasks.poll();
    if (task != null) {
      Tasks.runToTheEnd(task);
    }
  }
}
