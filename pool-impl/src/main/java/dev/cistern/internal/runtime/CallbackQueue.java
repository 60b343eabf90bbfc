package dev.cistern.internal.runtime;

import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks that are usually quick, one after another on one worker, which saves a thread switch
 * for each. While any is queued, the queue is looked at every half millisecond. If it has hardly
 * moved, the next tasks get workers of their own.
 */
final class CallbackQueue implements Executor {
  private static final long LOOK_NANOS = 500_000;

  /** One worker is enough if it runs this many tasks between two looks. */
  private static final int BRISK = 16;

  private static final int MOST_WORKERS_AT_ONCE = 32;

  private final Background background;
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();

  /** Counts the tasks of the worker that is clearing the queue. Null if there is none. */
  private final AtomicReference<@Nullable AtomicInteger> runner = new AtomicReference<>();

  /** Two threads may both find this false. That only leads to a second look. */
  private volatile boolean watched;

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
    AtomicInteger count = new AtomicInteger();
    boolean started = runner.compareAndSet(null, count);
    if (started) {
      background.execute(() -> runAll(count));
    }
    return started;
  }

  private void runAll(AtomicInteger count) {
    do {
      while (runner.get() == count && runOne()) {
        count.setOpaque(count.getPlain() + 1);
      }
    } while (runner.compareAndSet(count, null)
        && !tasks.isEmpty()
        && runner.compareAndSet(null, count));
  }

  private boolean runOne() {
    Runnable task = tasks.poll();
    if (task != null) {
      Tasks.runToTheEnd(task);
      Thread.interrupted(); // One task's interrupt must not fail the next.
    }
    return task != null;
  }

  private void watch() {
    if (!watched) {
      watched = true;
      try {
        AtomicInteger count = runner.get();
        int before = count == null ? 0 : count.get();
        background.executeAfter(LOOK_NANOS, () -> look(count, before));
      } catch (Throwable e) {
        watched = false;
        throw e;
      }
    }
  }

  private void look(@Nullable AtomicInteger count, int before) {
    // The worker is replaced, since it may be stuck for good.
    if (count != null && count.get() - before < BRISK && runner.compareAndSet(count, null)) {
      Iterator<Runnable> queued = tasks.iterator();
      for (int i = 0; i < MOST_WORKERS_AT_ONCE && queued.hasNext(); i++) {
        queued.next();
        background.execute(this::runOne);
      }
    }
    watched = false;
    if (!tasks.isEmpty()) {
      startRunner();
      watch();
    }
  }
}
