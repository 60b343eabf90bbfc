package dev.cistern.internal.runtime;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets a class use a pool in its static initialiser.
 *
 * <p>Until the initialiser ends, the JVM blocks any other thread that touches the class, which
 * includes calling one of its lambdas. If the initialiser waited for an object that a worker was
 * making with such a lambda, neither could go on. So workers hold back, and the initialiser's own
 * thread runs their tasks whenever it waits for the pool.
 */
final class StaticInitialiser {
  /** An initialiser may be waiting in a way that the pool cannot see, so workers try in the end. */
  private static final long HOLD_BACK_MILLIS = 1_000;

  private final Thread thread = Thread.currentThread();
  private final Class<?> type;
  private final CountDownLatch harmless = new CountDownLatch(1);
  private final AtomicBoolean watched = new AtomicBoolean();
  private final Queue<Runnable> heldBack = new ConcurrentLinkedQueue<>();

  private StaticInitialiser(Class<?> type) {
    this.type = type;
  }

  /** Returns the outermost initialiser that this thread is in, if any. */
  static @Nullable StaticInitialiser current() {
    Class<?>[] outermost = new Class<?>[1];
    StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .forEach(
            frame -> {
              if (frame.getMethodName().equals("<clinit>")) {
                outermost[0] = frame.getDeclaringClass();
              }
            });
    return outermost[0] == null ? null : new StaticInitialiser(outermost[0]);
  }

  boolean isBlocking() {
    return harmless.getCount() > 0;
  }

  boolean isCurrentThread() {
    return thread == Thread.currentThread() && isBlocking();
  }

  /** Keeps a task for the initialiser's thread, and for its usual executor if that never asks. */
  void holdBack(Runnable task, Executor usual, Executor background) {
    heldBack.add(task);
    LockSupport.unpark(thread);
    if (watched.compareAndSet(false, true)) {
      background.execute(this::awaitEnd);
    }
    background.execute(
        () -> {
          awaitHarmless();
          if (heldBack.remove(task)) {
            usual.execute(
                () -> {
                  task.run();
                  harmless.countDown(); // It got through, so later ones need not be delayed.
                });
          }
        });
  }

  private void awaitEnd() {
    try {
      Class.forName(type.getName(), true, type.getClassLoader());
    } catch (ClassNotFoundException | LinkageError failed) {
      // It has ended all the same.
    } finally {
      harmless.countDown();
    }
  }

  private void awaitHarmless() {
    try {
      boolean unused = harmless.await(HOLD_BACK_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Runs one task that was held back, and returns whether there was one. */
  boolean runOne() {
    Runnable task = heldBack.poll();
    if (task != null) {
      task.run();
    }
    return task != null;
  }
}
