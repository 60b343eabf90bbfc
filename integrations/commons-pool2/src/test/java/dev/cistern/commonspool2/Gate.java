package dev.cistern.commonspool2;

import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;

/** Holds a hook until the test opens it. */
final class Gate implements Runnable {
  private static final Set<Thread.State> PARKED =
      Set.of(Thread.State.WAITING, Thread.State.TIMED_WAITING);

  private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
  private final CompletableFuture<Boolean> opened = new CompletableFuture<>();

  @Override
  public void run() {
    reached.complete(true);
    opened.join();
  }

  void awaitReached() {
    reached.join();
  }

  void open() {
    opened.complete(true);
  }

  /** Starts the task, and returns once its thread has parked or the task is over. */
  static <T> FutureTask<T> startUntilParked(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Thread thread = new Thread(task);
    thread.start();
    while (!task.isDone() && !PARKED.contains(thread.getState())) {
      Thread.onSpinWait();
    }
    return task;
  }
}
