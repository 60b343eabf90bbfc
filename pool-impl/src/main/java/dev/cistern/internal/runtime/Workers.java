package dev.cistern.internal.runtime;

import java.util.Deque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The threads that run hooks, callbacks and housekeeping for all pools. They come and go with the
 * work.
 *
 * <p>No task may wait behind one that hangs, yet a burst of quick ones should not start a thread
 * each. So a task that finds no idle worker is queued, and the timer thread adds workers for as
 * long as the queue is not being cleared. Callers never start a worker, and so cannot fail to.
 */
final class Workers {
  private static final long LINGER_NANOS = 2_000_000_000;
  private static final long SUPERVISION_NANOS = 300_000;
  private static final int MOST_STARTS_AT_ONCE = 64;

  /** A new worker that clears this many tasks between two looks is not blocked by them. */
  private static final int BRISK = 4;

  /** With more workers than this, more are added only while none at all comes back for a task. */
  private static final int MANY = 64;

  private static final long PAUSE_AFTER_FAILED_START_NANOS = 100_000_000;

  private static final AtomicInteger ALIVE = new AtomicInteger();
  private static final Queue<Runnable> TASKS = new ConcurrentLinkedQueue<>();
  private static final Deque<Thread> IDLE = new ConcurrentLinkedDeque<>();
  private static final AtomicLong TAKEN = new AtomicLong();
  private static final AtomicInteger ARRIVED = new AtomicInteger();

  // The timer thread's own.
  private static int started;
  private static int lastStarts;
  private static long takenAtLastLook;
  private static long nextLook;

  private Workers() {}

  static void execute(Runnable task) {
    TASKS.add(task);
    try {
      if (!wakeIdle()) {
        TimerThread.wake();
      }
    } catch (StackOverflowError e) {
      // The task has been accepted, and the timer thread finds it at its next look.
    }
  }

  /** The most recently used goes first, so that those which are not needed can end. */
  private static boolean wakeIdle() {
    Thread idle = IDLE.pollFirst();
    LockSupport.unpark(idle);
    return idle != null;
  }

  static boolean hasBacklog() {
    return !TASKS.isEmpty();
  }

  static void dismissIdle() {
    IDLE.forEach(LockSupport::unpark);
  }

  /** Adds workers if tasks are stuck, twice as many at each look. Returns when to look again. */
  static long supervise(long now) {
    if (TASKS.isEmpty() && ALIVE.get() > 0) {
      lastStarts = 0;
      nextLook = 0;
      return Clock.NEVER;
    }
    if (now >= nextLook) {
      long taken = TAKEN.get();
      long expected = ALIVE.get() > MANY ? lastStarts : BRISK * Math.max(1L, lastStarts);
      boolean brisk = nextLook != 0 && taken - takenAtLastLook > expected;
      takenAtLastLook = taken;
      nextLook = now + SUPERVISION_NANOS;
      if (brisk) {
        lastStarts = 0;
      } else if (ARRIVED.get() == started) {
        lastStarts = Math.min(MOST_STARTS_AT_ONCE, Math.max(1, 2 * lastStarts));
        try {
          addWorkers(lastStarts);
        } catch (OutOfMemoryError noThread) {
          nextLook = now + PAUSE_AFTER_FAILED_START_NANOS;
        }
      }
    }
    return nextLook;
  }

  private static void addWorkers(int count) {
    for (int i = 0; i < count && (hasBacklog() || ALIVE.get() == 0); i++) {
      if (!wakeIdle()) {
        Threads.newDaemon("cistern-worker-" + (started + 1), Workers::work).start();
        started++;
      }
    }
  }

  private static void work() {
    ALIVE.incrementAndGet();
    ARRIVED.incrementAndGet();
    try {
      do {
        while (runNext()) {
          // In a method of its own, so that an idle worker holds no task.
        }
      } while (awaitTask());
    } finally {
      ALIVE.decrementAndGet();
    }
  }

  private static boolean runNext() {
    Runnable task = TASKS.poll();
    if (task != null) {
      TAKEN.incrementAndGet();
      Tasks.runToTheEnd(task);
      Thread.interrupted(); // One task's interrupt must not fail the next.
    }
    return task != null;
  }

  /** Returns false if this worker should end. */
  private static boolean awaitTask() {
    Thread self = Thread.currentThread();
    try {
      IDLE.addFirst(self);
    } catch (OutOfMemoryError e) {
      return false; // Another is started when there is a task for it.
    }
    if (TASKS.isEmpty() && TimerThread.isRunning()) {
      LockSupport.parkNanos(LINGER_NANOS);
    }
    Thread.interrupted();
    boolean summoned = !IDLE.remove(self);
    // The last idle one stays, so that deadlines are kept even while no thread can be started.
    return summoned || hasBacklog() || (IDLE.isEmpty() && TimerThread.isRunning());
  }
}
