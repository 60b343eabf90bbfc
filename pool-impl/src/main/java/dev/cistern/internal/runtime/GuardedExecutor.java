package dev.cistern.internal.runtime;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Passes tasks to a user's executor, and sees that none is lost: an object or a borrower depends on
 * each. The executor may block or run a task directly, so it is only called from Cistern's threads.
 *
 * <p>A task that the executor has dropped looks just like one that it has queued, and the user may
 * rely on tasks staying on its threads. So a task that does not start is only offered again. It is
 * run here if the executor refuses it or is shut down, or if a pool's shutdown is running out of
 * time.
 */
final class GuardedExecutor implements Executor {
  private static final long LOOK_NANOS = 250_000_000;

  private final Executor executor;
  private final Executor caller;
  private final Background background;
  private final Clock clock = new Clock(System::nanoTime, true);
  private final Queue<Task> unstarted = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean watched = new AtomicBoolean();
  private volatile long takeOverAt = Clock.NEVER;

  private static final class Task implements Runnable {
    final AtomicReference<@Nullable Runnable> work;
    int looks;

    Task(Runnable work) {
      this.work = new AtomicReference<>(work);
    }

    @Override
    public void run() {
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

  void takeOverAfter(long nanos) {
    takeOverAt = Math.min(takeOverAt, Clock.plus(clock.now(), nanos));
  }

  @Override
  public void execute(Runnable work) {
    Task task = new Task(work);
    caller.execute(
        () -> {
          if (!offer(task) || isShutDown()) {
            task.run();
          } else if (task.work.get() != null) {
            unstarted.add(task);
            watch();
          }
        });
  }

  private boolean offer(Task task) {
    try {
      executor.execute(task);
      return true;
    } catch (RuntimeException | Error refused) {
      return false;
    }
  }

  private boolean isShutDown() {
    try {
      return executor instanceof ExecutorService service && service.isShutdown();
    } catch (RuntimeException managedByAContainer) {
      return false;
    }
  }

  private void watch() {
    if (watched.compareAndSet(false, true)) {
      try {
        background.executeAfter(LOOK_NANOS, this::look);
      } catch (Throwable e) {
        watched.set(false);
        throw e;
      }
    }
  }

  private void look() {
    boolean takesOver = clock.now() >= takeOverAt;
    unstarted.removeIf(task -> task.work.get() == null);
    for (Task task : unstarted) {
      if (takesOver) {
        background.execute(task);
      } else if (++task.looks >= 4 && Integer.bitCount(task.looks) == 1) {
        caller.execute(() -> offerAgain(task)); // After 1, 2, 4 seconds and so on.
      }
    }
    watched.set(false);
    if (!unstarted.isEmpty()) {
      watch();
    }
  }

  private void offerAgain(Task task) {
    if (isShutDown()) {
      task.run();
    } else {
      offer(task);
    }
  }
}
