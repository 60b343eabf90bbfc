package dev.cistern.vector.internal.http;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that ends what has run out of time or been interrupted, for all stores. It looks at
 * each watch every 100 ms, and when one is due. So a request that ends in time costs an entry in a
 * set, and wakes no thread.
 *
 * <p>OkHttp's timeouts are not used. They run on one thread of Okio's for the whole JVM, which dies
 * for good if it wakes while the heap is full. This thread tries again at its next look.
 */
public final class Watchdog {
  /** The longest time between two looks. */
  public static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final int IDLE_TICKS_BEFORE_EXIT = 100;
  private static final Set<Watch> WATCHES = ConcurrentHashMap.newKeySet();
  private static volatile @Nullable Thread thread;

  /** Something that can become overdue. */
  public interface Watch {
    /** Ends what is overdue, without blocking, and returns the nanoseconds until more may be. */
    long look();
  }

  private Watchdog() {}

  /** Looks at a watch until it is {@linkplain #remove removed}. */
  public static void add(Watch watch, long dueInNanos) {
    WATCHES.add(watch);
    Thread running = thread;
    if (running == null) {
      start();
    } else if (dueInNanos < TICK_NANOS) {
      LockSupport.unpark(running);
    }
  }

  public static void remove(Watch watch) {
    WATCHES.remove(watch);
  }

  private static synchronized void start() {
    if (thread == null) {
      Thread started = Threads.unstarted("vector-watchdog", Watchdog::run);
      started.start();
      thread = started; // only now, so that a failure to start is tried again
    }
    LockSupport.unpark(thread); // it may have had its first look before the latest watch came
  }

  private static void run() {
    int idleTicks = 0;
    while (true) {
      try {
        idleTicks = WATCHES.isEmpty() ? idleTicks + 1 : 0;
        if (idleTicks > IDLE_TICKS_BEFORE_EXIT && resign()) {
          return;
        }
        LockSupport.parkNanos(lookAtAll());
        Thread.interrupted(); // or it would never park again
      } catch (Throwable heapIsFull) {
        LockSupport.parkNanos(TICK_NANOS);
      }
    }
  }

  private static long lookAtAll() {
    long next = TICK_NANOS;
    for (Watch watch : WATCHES) {
      try {
        next = Math.min(next, watch.look());
      } catch (Throwable triedAgainAtTheNextLook) {
        // The other watches must not suffer, and logging could fail in the same way.
      }
    }
    return next;
  }

  private static synchronized boolean resign() {
    thread = null; // first, so that a new watch is either seen below or starts another thread
    if (WATCHES.isEmpty()) {
      return true;
    }
    thread = Thread.currentThread();
    return false;
  }
}
