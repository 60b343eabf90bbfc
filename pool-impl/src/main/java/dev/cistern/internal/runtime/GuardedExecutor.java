package dev.cistern.internal.runtime;

import java.util.Iterator;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Passes tasks to a user's executor, and runs those that it refuses or drops: an object or a
 * borrower depends on each. The executor may block or run a task directly, so it is only called
 * from Cistern's own threads.
 */
final class GuardedExecutor implements Executor {
  private static final long LOOK_NANOS = 250_000_000;

  /** A task that a busy executor has only queued should not be taken from it lightly. */
  private static final int LOOKS_BEFORE_TAKING_OVER = 20;

  private final Executor executor;
  private final Executor caller;
  private final Background background;
  private final Queue<Task> unstarted = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean watched = new AtomicBoolean();
  private final AtomicLong numbers = new AtomicLong();
  private final AtomicLong newestStarted = new AtomicLong();
  private final AtomicInteger running = new AtomicInteger();
  private volatile int looksSinceBusy;
  private volatile int patience = LOOKS_BEFORE_TAKING_OVER;

  private final class Task implements Runnable {
    final long number = numbers.incrementAndGet();
    final AtomicReference<@Nullable Runnable> work;
    int looks;

    Task(Runnable work) {
      this.work = new AtomicReference<>(work);
    }

    /** Called by the user's executor. */
    @Override
    public void run() {
      newestStarted.set(number);
      running.incrementAndGet();
      try {
        runOnce();
      } finally {
        looksSinceBusy = 0;
        running.decrementAndGet();
      }
    }

    void runOnce() {
      Runnable claimed = work.getAndSet(null);
      if (claimed != null) {
        Tasks.runToTheEnd(claimed);
      }
    }
  }

  GuardedExecutor(Executor executor, Executor caller, Background background) {
    this.executor = executor;
    this.caller = caller;
    this.background = background;
  }

  /** Takes tasks over sooner from now on, since a shutdown is waiting for them. */
  void hurry() {
    patience = 1;
  }

  @Override
  public void execute(Runnable work) {
    Task task = new Task(work);
    caller.execute(() -> offer(task));
  }

  private void offer(Task task) {
    try {
      executor.execute(task);
    } catch (RuntimeException | Error refused) {
      task.runOnce();
    }
    if (executor instanceof ThreadPoolExecutor threads && threads.isShutdown()) {
      task.runOnce(); // Some of its policies drop a task without a word.
    } else if (task.work.get() != null) {
      unstarted.add(task);
      watch();
    }
  }

  private void watch() {
    if (watched.compareAndSet(false, true)) {
      try {
        background.executeAfter(LOOK_NANOS, this::takeOverDropped);
      } catch (Throwable e) {
        watched.set(false);
        throw e;
      }
    }
  }

  /** A task counts as dropped if a later one was started, or none has run for a while. */
  private void takeOverDropped() {
    looksSinceBusy = running.get() > 0 ? 0 : looksSinceBusy + 1;
    for (Iterator<Task> each = unstarted.iterator(); each.hasNext(); ) {
      Task task = each.next();
      if (task.work.get() == null) {
        each.remove();
      } else if (++task.looks > patience
          && (task.number < newestStarted.get() || looksSinceBusy > patience)) {
        background.execute(task::runOnce);
        each.remove();
      }
    }
    watched.set(false);
    if (!unstarted.isEmpty()) {
      watch();
    }
  }
}
