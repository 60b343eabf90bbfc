package dev.cistern.internal.lending;

import dev.cistern.internal.observe.Refusals;
import dev.cistern.internal.runtime.Clock;
import dev.cistern.internal.runtime.Naps;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A waiter that parks its thread. The coordinator ends the wait at the deadline, and can say most
 * about why. But the waiter keeps that deadline too, so that no other thread's failure strands it.
 */
final class BlockingWaiter<T> extends Waiter<T> {
  /** How long after its deadline a waiter gives the coordinator to answer. */
  private static final long GRACE_NANOS = 50_000_000;

  /** The same for a borrower that does not wait, whose answer may well be an object. */
  private static final long GRACE_WITHOUT_WAIT_NANOS = 1_000_000_000;

  /** Another thread's turn as coordinator is usually over in far less time than a park takes. */
  private static final int SPINS = 64;

  private final Thread thread = Thread.currentThread();
  private volatile boolean nudged;

  BlockingWaiter(
      LaneLender<T> lender, long maxWait, @Nullable Waiter<T> last, @Nullable Slot<T> unusable) {
    super(lender, maxWait, last, unusable);
  }

  /** Returns the answer, or null if the thread is interrupted first. */
  @Nullable Object await() {
    Loans<T> loans = lender.loans;
    loans.desk.join(this);
    boolean firstPark = !repeated;
    while (true) {
      Object given = takeAnswer();
      if (given != null) {
        return given;
      }
      if (maxWait != POLL && thread.isInterrupted()) {
        leave();
        return null;
      }
      if (nudged) {
        nudged = false;
        loans.desk.recheck(this);
      } else if (!loans.userCode.help()) {
        long nanos = deadline - (firstPark ? arrivedAt : loans.clock.now());
        if (nanos <= 0) {
          return awaitLastWord();
        } else if (deadline == Clock.NEVER) {
          LockSupport.park(lender);
        } else if (!firstPark || !Naps.take(lender, nanos)) {
          LockSupport.parkNanos(lender, nanos);
        }
        firstPark = false;
      }
    }
  }

  private Object awaitLastWord() {
    if (maxWait > 0) {
      lender.loans.desk.recheck(this);
    }
    for (int spins = 0; spins < SPINS && !isAnswered(); spins++) {
      Thread.onSpinWait();
    }
    long grace = maxWait > 0 ? GRACE_NANOS : GRACE_WITHOUT_WAIT_NANOS;
    long start = System.nanoTime();
    boolean interrupted = false;
    for (long left = grace; left > 0 && !isAnswered(); left = grace - (System.nanoTime() - start)) {
      LockSupport.parkNanos(lender, left);
      interrupted |= Thread.interrupted();
    }
    if (interrupted) {
      thread.interrupt();
    }
    Object given = takeAnswer();
    if (given != null) {
      return given;
    }
    leave();
    long waited = lender.loans.clock.now() - arrivedAt;
    return maxWait == POLL
        ? MISS
        : Refusals.timeout(lender.lane.subject, waited, "the pool is slow to answer", null);
  }

  @Override
  public long handOverFrom() {
    return lender.loans.settings.fifo ? 0 : arrivedAt + Settings.OVERTAKING;
  }

  @Override
  public void wake() {
    if (thread != Thread.currentThread()) {
      LockSupport.unpark(thread);
    }
  }

  @Override
  public void nudge() {
    nudged = true;
    wake();
  }
}
