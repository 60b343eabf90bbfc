package dev.cistern.internal.runtime;

import java.util.NavigableSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that keeps time for all pools. It runs for as long as any is open, and only hands
 * tasks to the {@link Workers}, so no user's code can hold it up. Whatever fails here, such as
 * starting a worker, is tried again a moment later.
 */
final class TimerThread {
  /** Something quick to do at a time. It is done again if it throws. */
  record Due(long at, long order, Runnable action) implements Comparable<Due> {
    @Override
    public int compareTo(Due other) {
      return at != other.at ? Long.compare(at, other.at) : Long.compare(order, other.order);
    }
  }

  private static final long RETRY_NANOS = 10_000_000;

  /** The time between looks for mishaps grows with the number of pools, so its cost does not. */
  private static final long INSPECTION_NANOS = 100_000_000;

  private static final long INSPECTION_NANOS_PER_POOL = 100_000;

  private static final Clock CLOCK = new Clock(System::nanoTime, true);
  private static final NavigableSet<Due> SCHEDULE = new ConcurrentSkipListSet<>();
  private static final Due BEFORE_ALL = new Due(0, 0, () -> {});
  private static final AtomicLong ORDERS = new AtomicLong();
  private static final Set<SharedBackground.Handle> POOLS = ConcurrentHashMap.newKeySet();
  private static volatile @Nullable Thread thread;

  private TimerThread() {}

  static void watch(SharedBackground.Handle pool) {
    POOLS.add(pool);
    if (thread == null) {
      wake();
    }
  }

  static void unwatch(SharedBackground.Handle pool) {
    if (POOLS.remove(pool) && POOLS.isEmpty()) {
      LockSupport.unpark(thread);
    }
  }

  static Due schedule(long nanos, Runnable action) {
    Due due = new Due(Clock.plus(CLOCK.now(), nanos), ORDERS.incrementAndGet(), action);
    SCHEDULE.add(due);
    if (thread == null || SCHEDULE.lower(due) == null) {
      wake();
    }
    return due;
  }

  static void cancel(@Nullable Due due) {
    if (due != null) {
      SCHEDULE.remove(due);
    }
  }

  static boolean isRunning() {
    return thread != null;
  }

  /** Has the thread look at its work, starting it if need be. */
  static void wake() {
    Thread running = thread;
    if (running != null) {
      LockSupport.unpark(running);
    } else {
      start();
    }
  }

  private static synchronized void start() {
    if (thread == null) {
      Thread started = Threads.newDaemon("cistern-timer", TimerThread::run);
      started.start();
      thread = started; // Only now, so that a failure to start is tried again.
    }
    LockSupport.unpark(thread);
  }

  private static void run() {
    long inspectAt = 0;
    while (true) {
      long sleep = RETRY_NANOS;
      try {
        long now = CLOCK.now();
        if (now >= inspectAt) {
          POOLS.removeIf(pool -> !pool.inspect());
          inspectAt = now + INSPECTION_NANOS + POOLS.size() * INSPECTION_NANOS_PER_POOL;
        }
        long next = Math.min(Math.min(inspectAt, Naps.endAll(now)), runWhatIsDue(now));
        if (isUnused() && resign()) {
          return;
        }
        sleep = Math.min(next, Workers.supervise(now)) - now;
      } catch (Throwable noMemoryOrNoThread) {
        sleep = RETRY_NANOS; // Logging could fail in the same way.
      }
      LockSupport.parkNanos(sleep);
      Thread.interrupted(); // A stray interrupt would turn parking into spinning.
    }
  }

  /** Returns when the next is due. */
  private static long runWhatIsDue(long now) {
    // Not an iterator, which could miss one that is added while the one before it is running.
    for (Due due; (due = SCHEDULE.ceiling(BEFORE_ALL)) != null; ) {
      if (due.at > now) {
        return due.at;
      }
      due.action.run();
      SCHEDULE.remove(due);
    }
    return Clock.NEVER;
  }

  private static boolean isUnused() {
    return POOLS.isEmpty() && SCHEDULE.isEmpty() && !Workers.hasBacklog();
  }

  private static synchronized boolean resign() {
    thread = null; // First, so that new work is either seen below or starts another thread.
    if (!isUnused()) {
      thread = Thread.currentThread();
      return false;
    }
    Workers.dismissIdle();
    return true;
  }
}
