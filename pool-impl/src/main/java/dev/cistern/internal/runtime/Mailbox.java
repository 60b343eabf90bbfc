package dev.cistern.internal.runtime;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Runs tasks strictly in order in the background, dropping new ones while it is far behind. */
public final class Mailbox {
  private static final int CAPACITY = 65_536;

  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicInteger size = new AtomicInteger();
  private final AtomicBoolean running = new AtomicBoolean();
  private final Executor background;
  private final Consumer<Throwable> onFailure;

  /** Whether a worker is sure to look at the queue again. */
  private volatile boolean summoned;

  public Mailbox(Executor background, Consumer<Throwable> onFailure) {
    this.background = background;
    this.onFailure = onFailure;
  }

  public void post(Runnable task) {
    if (size.get() < CAPACITY) {
      tasks.add(task);
      size.incrementAndGet();
    }
    if (!summoned) {
      summoned = true;
      try {
        background.execute(this::runAll);
      } catch (Throwable e) {
        summoned = false;
        throw e;
      }
    }
  }

  private void runAll() {
    while (running.compareAndSet(false, true)) {
      try {
        for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
          size.decrementAndGet();
          run(task);
        }
      } finally {
        running.set(false);
        summoned = false;
      }
      if (tasks.isEmpty()) {
        return;
      }
    }
  }

  private void run(Runnable task) {
    try {
      task.run();
    } catch (Throwable thrown) {
      onFailure.accept(thrown);
    }
  }
}
