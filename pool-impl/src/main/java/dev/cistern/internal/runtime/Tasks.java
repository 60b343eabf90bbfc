package dev.cistern.internal.runtime;

import java.util.concurrent.locks.LockSupport;

/** Runs background tasks, on each of which an object or a borrower may depend. */
public final class Tasks {
  private static final long PAUSE_NANOS = 10_000_000;
  private static final int MOST_ATTEMPTS = 6_000;

  private Tasks() {}

  /** Runs a task again whenever it runs out of memory, for about a minute. */
  public static void runToTheEnd(Runnable task) {
    for (int attempt = 1; ; attempt++) {
      try {
        task.run();
        return;
      } catch (OutOfMemoryError e) {
        if (attempt == MOST_ATTEMPTS) {
          throw e;
        }
        Thread.interrupted(); // Or there would be no pause.
        LockSupport.parkNanos(attempt == 1 ? 0 : PAUSE_NANOS);
      }
    }
  }
}
