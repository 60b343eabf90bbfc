package dev.cistern.internal.lending;

import dev.cistern.internal.runtime.Clock;
import dev.cistern.internal.runtime.Fields;
import dev.cistern.pool.PoolException;
import dev.cistern.pool.PoolTimeoutException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A borrower's request to the coordinator, and the one answer that it gets. If the object that it
 * is granted turns out to be unusable, the borrower asks again with a new waiter that keeps its
 * place.
 */
public abstract class Waiter<T> {
  private static final VarHandle ANSWER =
      Fields.handle(MethodHandles.lookup(), "answer", Object.class);
  private static final Object TAKEN = new Object();

  /** The answer to a poll that found nothing. */
  public static final Supplier<PoolException> MISS =
      () -> new PoolTimeoutException("No object is ready", null);

  /** The wait of a borrower for whom a miss is an answer rather than a timeout. */
  public static final long POLL = -1;

  public final LaneLender<T> lender;
  public final long maxWait;
  public final long arrivedAt;
  public final long deadline;

  /** The slot that this borrower has just handed in as unusable, if any. */
  public final @Nullable Slot<T> unusable;

  /** Whether this is not the borrower's first request. */
  public final boolean repeated;

  /** The borrower's place in the order of arrival, which the coordinator gives it. */
  public long number;

  /** The coordinator's own record of the wait, of a type that this package cannot see. */
  public @Nullable Object ticket;

  /** Set when the borrower will not take an answer, or needs no deadline kept any more. */
  public volatile boolean left;

  /** Null, then a BUSY slot or a refusal, then TAKEN. */
  private volatile @Nullable Object answer;

  Waiter(LaneLender<T> lender, long maxWait, @Nullable Waiter<T> last, @Nullable Slot<T> unusable) {
    this.lender = lender;
    this.maxWait = maxWait;
    this.unusable = unusable;
    this.repeated = last != null;
    this.number = last == null ? 0 : last.number;
    this.arrivedAt = last == null ? lender.loans.clock.now() : last.arrivedAt;
    this.deadline = Clock.plus(arrivedAt, Math.max(0, maxWait));
  }

  /** Gives a slot or a refusal. Only the coordinator does so, and only once. */
  public final void answer(Object given) {
    ANSWER.setRelease(this, given);
  }

  public final boolean isAnswered() {
    return answer != null;
  }

  /** Returns the answer to the first who asks: the borrower, or the coordinator taking it back. */
  public final @Nullable Object takeAnswer() {
    Object given = answer;
    return given != null && given != TAKEN && ANSWER.compareAndSet(this, given, TAKEN)
        ? given
        : null;
  }

  static PoolException refusalOf(Object given) {
    return (PoolException) ((Supplier<?>) given).get();
  }

  final void leave() {
    left = true;
    try {
      lender.loans.desk.recheck(this);
    } catch (VirtualMachineError e) {
      lender.loans.mishap.error = e;
    }
  }

  /** Returns from when returns go straight to this waiter; zero if nobody may ever overtake it. */
  public abstract long handOverFrom();

  /** Tells the borrower that there is an answer. Runs outside the coordinator, at least once. */
  public abstract void wake();

  /** Asks the borrower to compete for an idle object. Runs outside the coordinator. */
  public void nudge() {}

  /** Returns whether the deadline goes on after a grant, while the object is validated. */
  public boolean keepsDeadline() {
    return false;
  }

  /** Fails a borrow that {@link #keepsDeadline}. Runs outside the coordinator. */
  public void failLate(Supplier<PoolException> timeout) {}
}
