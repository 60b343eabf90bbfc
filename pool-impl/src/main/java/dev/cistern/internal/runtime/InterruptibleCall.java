package dev.cistern.internal.runtime;

import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A call of users' code that runs at most once, and that another thread can break off. */
public final class InterruptibleCall implements Runnable {
  private final AtomicBoolean started = new AtomicBoolean();

  /** The threads that have yet to leave: the caller, and one that is breaking the call off. */
  private final AtomicInteger present = new AtomicInteger(1);

  private final FutureTask<@Nullable Void> task;
  private final Runnable onFinish;
  private volatile @Nullable Throwable thrown;

  /** The second argument runs when the call is over, on whichever thread leaves last. */
  public InterruptibleCall(Callable<?> call, Runnable onFinish) {
    // A FutureTask makes sure that an interrupt reaches this call and no later task of the thread.
    this.task = new FutureTask<>(() -> callAndCatch(call), null);
    this.onFinish = onFinish;
  }

  private void callAndCatch(Callable<?> call) {
    try {
      call.call();
    } catch (Throwable e) {
      thrown = e;
    }
  }

  @Override
  public void run() {
    if (started.compareAndSet(false, true)) {
      task.run();
      if (task.isCancelled()) {
        Thread.interrupted();
      }
      leave();
    }
  }

  /** Unless the call is over, interrupts it and does something more to end it. */
  public void breakOff(Runnable abort) {
    if (present.compareAndSet(1, 2)) {
      try {
        if (task.cancel(true)) {
          abort.run();
        }
      } finally {
        leave();
      }
    }
  }

  private void leave() {
    if (present.decrementAndGet() == 0) {
      Tasks.runToTheEnd(onFinish);
    }
  }

  public boolean wasBrokenOff() {
    return task.isCancelled();
  }

  public boolean isOver() {
    return present.get() == 0;
  }

  public @Nullable Throwable thrown() {
    return thrown;
  }
}
