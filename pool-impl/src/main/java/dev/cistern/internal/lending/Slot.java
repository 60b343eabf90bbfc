package dev.cistern.internal.lending;

/** One object's seat in one {@link Lane}. For how it changes hands, see {@link SlotState}. */
public abstract class Slot<T> extends SlotState<T> {
  /** The only kind. It keeps the next object in memory off this one's cache lines. */
  static final class Padded<T> extends Slot<T> {
    long pad6, pad7, pad8;

    Padded(Lane<T> lane, FreeList<T> freeList, Pooled<T> pooled) {
      super(lane, freeList, pooled);
    }
  }

  public final Lane<T> lane;
  public final Pooled<T> pooled;
  final Hooks<T> hooks;
  final Loans<T> loans;
  final FreeList<T> freeList;

  /** Set by a thread that has the slot, and that an error keeps from going on. */
  public volatile boolean abandoned;

  private Slot(Lane<T> lane, FreeList<T> freeList, Pooled<T> pooled) {
    super(pooled.hooks, lane.loans.settings.fifo);
    this.lane = lane;
    this.pooled = pooled;
    this.hooks = pooled.hooks;
    this.loans = lane.loans;
    this.freeList = freeList;
    this.object = pooled.object();
  }

  @Override
  final boolean hasWaiters() {
    return lane.hasWaiters();
  }

  /** Returns the object if the loan is still running. */
  final T objectOf(long loan) {
    T current = object;
    if (current == null || !isRunning(loan)) {
      throw loans.ended(this, loan);
    }
    return current;
  }

  /** Ends a loan and makes the object available. Returns false if the loan had already ended. */
  public final boolean giveBack(long loan) {
    return tryReturn(loan) || FastPath.giveBackWithWork(this, loan);
  }

  /** Ends a loan and has the object destroyed. Returns false if the loan had already ended. */
  public final boolean invalidate(long loan) {
    return loans.invalidate(this, loan);
  }

  /** Ends a loan whose work failed. */
  final void endAfter(Throwable failure, long loan) {
    if (hooks.isReusableAfter(failure)) {
      giveBack(loan);
    } else {
      invalidate(loan);
    }
  }
}
