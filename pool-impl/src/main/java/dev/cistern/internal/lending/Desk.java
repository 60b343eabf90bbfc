package dev.cistern.internal.lending;

/**
 * How borrowers and returners reach the coordinator. No method waits for it. Each only points at
 * something whose state the caller has already changed, so telling it twice does no harm.
 */
public interface Desk<T> {
  /** A borrower has found no object. */
  void join(Waiter<T> waiter);

  /** A waiter has left, reached its deadline, or woken up to compete for an object. */
  void recheck(Waiter<T> waiter);

  /** A slot has been handed in. */
  void collect(Slot<T> slot);

  /** A lane that asked to be told has an idle slot again. */
  void noteIdle(Lane<T> lane);

  /** A timed loan has begun or ended, so the lane's deadlines have changed. */
  void requestSweep(Lane<T> lane);

  /** A new object has passed its first hooks, so the factory works. */
  void noteWorking(Lane<T> lane);

  /** Returns whether the lane's last poll found nothing, and nothing has happened since. */
  boolean wouldMissAgain(Lane<T> lane);
}
