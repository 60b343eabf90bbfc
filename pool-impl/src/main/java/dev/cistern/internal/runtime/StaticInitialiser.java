package dev.cistern.internal.runtime;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Lets a class use a pool in its static initialiser, with a factory that it has written itself.
 *
 * <p>Until the initialiser ends, the JVM blocks any other thread that touches the class, which
 * includes calling one of its lambdas. If the initialiser waited for an object that a worker was
 * making with such a lambda, neither could go on. So tasks are held back until the initialiser
 * ends, and its own thread runs them whenever it waits for the pool.
 */
final class StaticInitialiser {
  private static final long LOOK_NANOS = 100_000_000;

  /** An initialiser that is parked for this long may be waiting for the pool in a hidden way. */
  private static final int LOOKS_WHILE_PARKED = 10;

  private record Task(Runnable work, Executor usual) {}

  private final Thread thread = Thread.currentThread();
  private final Class<?> type;
  private final Background background;
  private final Queue<Task> heldBack = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean watched = new AtomicBoolean();
  private volatile boolean ended;
  private volatile boolean helping;

  private StaticInitialiser(Class<?> type, Background background) {
    this.type = type;
    this.background = background;
  }

  /** Returns the initialiser that this thread is in, if the factory is part of its class. */
  static @Nullable StaticInitialiser around(Class<?> factory, Background background) {
    return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
        .walk(
            frames ->
                frames
                    .filter(frame -> isWithin(factory, frame.getDeclaringClass()))
                    .filter(frame -> frame.getMethodName().equals("<clinit>"))
                    .reduce((inner, outer) -> outer))
        .map(frame -> new StaticInitialiser(frame.getDeclaringClass(), background))
        .orElse(null);
  }

  /** Lambdas and nested classes are named after the class that they are written in. */
  private static boolean isWithin(Class<?> factory, Class<?> type) {
    return factory == type || factory.getName().startsWith(type.getName().concat("$"));
  }

  boolean isRunning() {
    return !ended;
  }

  boolean isCurrentThread() {
    return thread == Thread.currentThread() && !ended;
  }

  void holdBack(Runnable work, Executor usual) {
    heldBack.add(new Task(work, usual));
    LockSupport.unpark(thread);
    if (ended) {
      release();
    } else if (watched.compareAndSet(false, true)) {
      background.execute(this::awaitEnd);
      background.execute(() -> look(0));
    }
  }

  private void awaitEnd() {
    try {
      Class.forName(type.getName(), true, type.getClassLoader());
    } catch (ClassNotFoundException | LinkageError failed) {
      // It has ended all the same.
    }
    ended = true;
    release();
  }

  private void look(int parkedLooks) {
    boolean parked = !helping && !heldBack.isEmpty() && LockSupport.getBlocker(thread) != null;
    if (parked && parkedLooks >= LOOKS_WHILE_PARKED) {
      release(); // They may never touch the class.
    }
    if (!ended) {
      background.executeAfter(LOOK_NANOS, () -> look(parked ? parkedLooks + 1 : 0));
    }
  }

  private void release() {
    for (Task task; (task = heldBack.poll()) != null; ) {
      task.usual.execute(task.work);
    }
  }

  /** Runs one task that was held back, and returns whether there was one. */
  boolean runOne() {
    Task task = heldBack.poll();
    helping = true;
    try {
      if (task != null) {
        task.work.run();
      }
      return task != null;
    } finally {
      helping = false;
    }
  }
}
