package dev.cistern.vector.internal.http;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** When a call must end, and whether its caller has given up on it. */
public final class Deadline {
  private final long start = System.nanoTime();
  private final Duration timeout;
  private final Set<Runnable> onCancel = ConcurrentHashMap.newKeySet(2);
  private volatile boolean cancelled;

  public Deadline(Duration timeout) {
    this.timeout = timeout;
  }

  public long elapsedNanos() {
    return System.nanoTime() - start;
  }

  public long remainingNanos() {
    return timeout.toNanos() - elapsedNanos();
  }

  /** Returns the time left, which is positive, or throws. */
  public long check() {
    if (isCancelled()) {
      throw cancellation();
    }
    long remaining = remainingNanos();
    if (remaining <= 0) {
      throw new BackendException(Kind.TIMEOUT, this + " has passed");
    }
    return remaining;
  }

  boolean isCancelled() {
    return cancelled || Thread.currentThread().isInterrupted();
  }

  public void cancel() {
    cancelled = true;
    onCancel.forEach(Runnable::run);
  }

  /** Has a blocking step aborted if the call is, or already has been, cancelled. */
  public void watch(Runnable abort) {
    onCancel.add(abort);
    if (cancelled) {
      abort.run();
    }
  }

  void unwatch(Runnable abort) {
    onCancel.remove(abort);
  }

  static BackendException cancellation() {
    return new BackendException(Kind.CANCELLED, "the call was interrupted or cancelled");
  }

  /** Restores the interrupt that was just caught, and returns the failure to throw for it. */
  public static BackendException interrupted() {
    Thread.currentThread().interrupt();
    return cancellation();
  }

  @Override
  public String toString() {
    return "the call's deadline of " + timeout.toMillis() + " ms";
  }
}
