package dev.cistern.vector.internal.http;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** When a call must end, and whether its caller has given up on it. */
public final class Deadline {
  private final long start = System.nanoTime();
  private final Duration timeout;
  private final long allowedNanos;
  private final Set<Runnable> onCancel = ConcurrentHashMap.newKeySet(2);
  private volatile boolean cancelled;

  public Deadline(Duration timeout) {
    this(timeout, timeout.toNanos());
  }

  private Deadline(Duration timeout, long allowedNanos) {
    this.timeout = timeout;
    this.allowedNanos = allowedNanos;
  }

  /**
   * Returns the deadline of a further step: it ends with this one, and its elapsed time starts now.
   */
  public Deadline rest() {
    return new Deadline(timeout, remainingNanos());
  }

  public long elapsedNanos() {
    return System.nanoTime() - start;
  }

  public long remainingNanos() {
    return allowedNanos - elapsedNanos();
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

  public boolean isCancelled() {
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

  /** Waits for so long, and throws if the call is cancelled meanwhile. */
  public void sleep(Duration time) {
    CountDownLatch aborted = new CountDownLatch(1);
    Runnable abort = aborted::countDown;
    watch(abort);
    try {
      if (aborted.await(time.toNanos(), TimeUnit.NANOSECONDS)) {
        throw cancellation();
      }
    } catch (InterruptedException e) {
      throw interrupted();
    } finally {
      unwatch(abort);
    }
  }

  public static BackendException cancellation() {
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
