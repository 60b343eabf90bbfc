package dev.cistern.internal.control;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.lending.Hooks;
import dev.cistern.internal.runtime.InterruptibleCall;
import dev.cistern.internal.runtime.Timers;
import dev.cistern.pool.DestroyReason;
import org.jspecify.annotations.Nullable;

/**
 * A hook that runs in the background for one place.
 *
 * <p>A job that will yield an object or a free place is <i>promised</i> to the waiters, so that no
 * second one starts for the same need. One that takes too long keeps its place under the cap, but
 * is no longer counted on.
 */
final class Job<T> {
  enum Kind {
    MAKE,
    VALIDATE,
    DESTROY
  }

  final Kind kind;
  final Place<T> place;
  final long startedAt;

  /**
   * Whose waiters it is for: the place's own source, or the key that an eviction makes room for.
   */
  final Source<T> serves;

  boolean promised;

  /** Whether it counts against {@code maxConcurrentCreations}. */
  boolean throttled;

  boolean overdue;
  boolean timedOut;

  /** For a make: whether the one before it had failed. */
  boolean isRetry;

  /** For an eviction: whether an object should be made even if nobody is waiting by then. */
  boolean keepsPlace;

  /** For a make: why its object is no longer wanted. */
  @Nullable DestroyReason doom;

  // Set by Jobs.prepare.
  @Nullable InterruptibleCall call;
  Runnable finish = () -> {};
  final Timers.Timer overdueTimer;
  final Timers.Timer timeoutTimer;

  /** For a make: its object and the time, once {@code testOnCreate} has begun. */
  volatile @Nullable Test<T> test;

  record Test<T>(T object, long startedAt) {}

  // Written by the hook's thread, and read once the call is over.
  @Nullable T made;
  Hooks.@Nullable Failure failure;
  long nanos;

  Job(Kind kind, Place<T> place, Source<T> serves, long now, Jobs<T> jobs) {
    this.kind = kind;
    this.place = place;
    this.serves = serves;
    this.startedAt = now;
    this.promised = kind != Kind.DESTROY || serves != place.source;
    this.throttled = promised && kind != Kind.VALIDATE;
    this.overdueTimer = new Timers.Timer(() -> jobs.stopWaitingFor(this));
    this.timeoutTimer = new Timers.Timer(() -> jobs.timeOut(this));
  }

  InterruptibleCall call() {
    return requireNonNull(call);
  }
}
