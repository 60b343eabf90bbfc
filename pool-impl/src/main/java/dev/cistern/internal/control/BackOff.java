package dev.cistern.internal.control;

import org.jspecify.annotations.Nullable;

/** A source's run of failures to make an object, and when it may try again. */
final class BackOff {
  private static final long FIRST_DELAY = 10_000_000;
  private static final long LONGEST_DELAY = 2_000_000_000;

  /** Shorter, so that somebody who waits soon learns of a recovery. */
  private static final long LONGEST_AWAITED_DELAY = 100_000_000;

  private @Nullable Throwable failure;
  private boolean failedInUse;
  private long failedAt;
  private long delay;

  /** One failure is retried at once; after that the delay doubles. */
  void fail(Throwable cause, boolean inUse, long now) {
    delay = failure == null ? 0 : Math.min(LONGEST_DELAY, Math.max(FIRST_DELAY, 2 * delay));
    failure = cause;
    failedInUse = inUse;
    failedAt = now;
  }

  /** A make worked. That proves nothing if it is the first use of new objects that fails. */
  void made(boolean validated) {
    if (validated || !failedInUse) {
      recover();
    }
  }

  void recover() {
    failure = null;
    failedInUse = false;
  }

  @Nullable Throwable currentFailure() {
    return failure;
  }

  long retryAt(boolean awaited) {
    return failure == null
        ? 0
        : failedAt + (awaited ? Math.min(delay, LONGEST_AWAITED_DELAY) : delay);
  }
}
