package dev.cistern.internal.runtime;

import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Parks a virtual thread for a short while without setting a timer. For a virtual thread, a timed
 * park is an entry in the queue of one JDK thread, which costs more than the rest of a short wait.
 * Here it only leaves its name in a table, and the timer thread wakes whoever it finds there.
 */
public final class Naps {
  private static final long NAP_NANOS = 100_000_000;

  /** Far longer than a nap, so that a late timer thread makes nobody late. */
  private static final long LEAST_TIME_LEFT = 10 * NAP_NANOS;

  private static final int SEATS = 4096;
  private static final AtomicReferenceArray<@Nullable Thread> NAPPING =
      new AtomicReferenceArray<>(SEATS);

  /** The timer thread's own. */
  private static long endAt;

  private Naps() {}

  /** Parks, unless the caller had better set a timer for the time that it has left. */
  @SuppressWarnings("deprecation") // Its replacement, threadId, needs Java 19.
  public static boolean take(Object blocker, long nanosLeft) {
    Thread self = Thread.currentThread();
    // Threads that were started together have neighbouring ids, and should not share a cache line.
    int seat = (int) (self.getId() * 17) & (SEATS - 1);
    if (nanosLeft < LEAST_TIME_LEFT
        || !self.getClass().getName().equals("java.lang.VirtualThread")
        || !NAPPING.compareAndSet(seat, null, self)) {
      return false;
    }
    try {
      LockSupport.park(blocker);
    } finally {
      NAPPING.setRelease(seat, null);
    }
    return true;
  }

  /** Wakes every napping thread if it is time to, and returns when it is next. */
  static long endAll(long now) {
    if (now >= endAt) {
      for (int seat = 0; seat < SEATS; seat++) {
        LockSupport.unpark(NAPPING.get(seat));
      }
      endAt = now + NAP_NANOS;
    }
    return endAt;
  }
}
