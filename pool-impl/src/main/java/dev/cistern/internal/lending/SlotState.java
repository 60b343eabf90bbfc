package dev.cistern.internal.lending;

import dev.cistern.internal.runtime.Fields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A slot's word, and every way in which it can change. The word holds a state, some flags and a
 * count of loans. So a borrow is one compare-and-set (CAS), a return is another, and a lease is
 * just the word that it expects to find: once its loan has ended, it matches nothing.
 *
 * <pre>
 *            borrow (count + 1)
 *   IDLE  ------------------------&gt;  LENT       LENT, BUSY: a borrower or returner has it
 *    | ^  &lt;------------------------  | ^ |
 *    | |           return            | | |
 *    | +---------&gt;  BUSY  &lt;----------+ | | handed in, or seized
 *    | +----------  |  ^  -------------+ |
 *    | |  handed in v  | granted         |
 *    | +----------  HELD  &lt;--------------+      HELD: the coordinator has it
 *    +-----------&gt;   |
 *                    v
 *                   GONE                        the object was destroyed or moved
 * </pre>
 *
 * <p>BUSY is for hooks and timing around a loan. Only the thread that has a slot may change its
 * state, but others may change its flags. Every reason to leave the fast path is a flag, so the CAS
 * fails by itself and nothing else needs reading.
 *
 * <p>Outside this class a word is an opaque <i>stamp</i>, which can be asked about and passed back.
 */
public abstract class SlotState<T> extends Padding {
  private static final long IDLE = 0;
  private static final long LENT = 1;
  private static final long BUSY = 2;
  private static final long HELD = 3;
  private static final long GONE = 7;
  private static final long STATE = 7;

  /** Not on the free list, so the next return must put it there. See {@link FreeList}. */
  private static final long UNLISTED = 1 << 3;

  /** Loans read the clock. Cleared under heavy use, when sweeps tell the time instead. */
  private static final long TIMED = 1 << 4;

  /** The next return must go to the coordinator. */
  private static final long RECALLED = 1 << 5;

  /** The pool ended the last loan by force. */
  private static final long SEIZED = 1 << 6;

  // These three never change.
  private static final long BORROW_WORK = 1 << 7;
  private static final long RETURN_WORK = 1 << 8;
  private static final long FIFO = 1 << 9;

  private static final int COUNT_SHIFT = 10;
  private static final long ONE_LOAN = 1L << COUNT_SHIFT;
  private static final VarHandle WORD = Fields.handle(MethodHandles.lookup(), "word", long.class);

  private volatile long word;

  // The other fields that a loan touches, on the same cache line.

  /** Null once the slot is gone, so that a stale hint or lease keeps no object alive. */
  @Nullable T object;

  /** The row of {@link Hints} that last adopted this slot. Only advice, so races are harmless. */
  int hintRow;

  /** The free list's link: the index of the next slot plus one, or zero at the end. */
  int next;

  int index;

  /** Until when an untimed loan of a perishable object needs no closer look. */
  long freshUntil;

  SlotState(Hooks<T> hooks, boolean fifo) {
    long work = (hooks.workBeforeLoan ? BORROW_WORK : 0) | (hooks.runAfterLoan ? RETURN_WORK : 0);
    word = HELD | UNLISTED | TIMED | work | (fifo ? FIFO : 0);
  }

  // The fast path. It spells out its bit tests and exchanges: see FastPath for why.

  abstract boolean hasWaiters();

  /** Borrows with one CAS. Returns the loan's stamp, or zero if it takes more. */
  final long tryLend() {
    long idle = word;
    long obstacles = idle & (STATE | TIMED | FIFO);
    if (obstacles != 0 && (obstacles != FIFO || hasWaiters())) {
      return 0;
    }
    long loan = idle + (ONE_LOAN + LENT);
    return (long) WORD.compareAndExchange(this, idle, loan) == idle ? loan : 0;
  }

  static boolean hasBorrowWork(long stamp) {
    return (stamp & BORROW_WORK) != 0;
  }

  /** Returns with one CAS, if that is all it takes. */
  final boolean tryReturn(long loan) {
    return (loan & (UNLISTED | TIMED | RETURN_WORK)) == 0
        && (long) WORD.compareAndExchange(this, loan, loan - LENT) == loan;
  }

  /** Ends a loan whose return takes nothing but hooks. The slot is then BUSY. */
  final boolean tryBeginHookedReturn(long loan) {
    return (loan & (UNLISTED | TIMED | RETURN_WORK)) == RETURN_WORK
        && (long) WORD.compareAndExchange(this, loan, loan + (BUSY - LENT)) == loan;
  }

  final boolean tryFinishHookedReturn(long loan) {
    long busy = loan + (BUSY - LENT);
    return (long) WORD.compareAndExchange(this, busy, loan - LENT) == busy;
  }

  final boolean isRunning(long loan) {
    long seen = (long) WORD.getOpaque(this); // A volatile read here costs an eighth of a loan.
    return seen == loan || sameLoan(seen, loan);
  }

  // Questions.

  public final long stamp() {
    return word;
  }

  public static boolean isIdle(long stamp) {
    return (stamp & STATE) == IDLE;
  }

  public static boolean isLent(long stamp) {
    return (stamp & STATE) == LENT;
  }

  static boolean isBusy(long stamp) {
    return (stamp & STATE) == BUSY;
  }

  public static boolean isHeld(long stamp) {
    return (stamp & STATE) == HELD;
  }

  public static boolean isGone(long stamp) {
    return (stamp & STATE) == GONE;
  }

  public static boolean isTimed(long stamp) {
    return (stamp & TIMED) != 0;
  }

  static boolean isRecalled(long stamp) {
    return (stamp & RECALLED) != 0;
  }

  static boolean isUnlisted(long stamp) {
    return (stamp & UNLISTED) != 0;
  }

  public static long loanCount(long stamp) {
    return stamp >>> COUNT_SHIFT;
  }

  /** Returns whether two stamps have the same state and count, whatever their flags. */
  public static boolean sameLoan(long stamp, long other) {
    return ((stamp ^ other) & (-ONE_LOAN | STATE)) == 0;
  }

  /** Returns whether claiming the slot was all that its loan needed. */
  final boolean isReady() {
    return (word & (STATE | BORROW_WORK)) == LENT;
  }

  final boolean wasSeized(long loan) {
    long seen = word;
    return (seen & SEIZED) != 0 && loanCount(seen) == loanCount(loan);
  }

  /** Returns the stamp of the current loan, for its holder. Only that holder can advance it. */
  public final long loan() {
    return in(LENT, word & ~(RECALLED | SEIZED));
  }

  // What borrowers and returners do.

  /** Takes an idle slot for a borrower. A timed loan is set up while BUSY. */
  final boolean tryClaim() {
    long seen = word;
    return isIdle(seen) && compareAndSet(seen, claimed(seen));
  }

  private static long claimed(long idle) {
    return isTimed(idle) ? in(BUSY, idle) : in(LENT, idle) + ONE_LOAN;
  }

  /**
   * Marks a slot that was popped off the free list, and in the same step takes it if it is idle.
   */
  final boolean unlist(boolean forBorrower) {
    while (true) {
      long seen = word;
      boolean idle = isIdle(seen);
      long taken = forBorrower ? claimed(seen) : in(HELD, seen);
      if (compareAndSet(seen, (idle ? taken : seen) | UNLISTED)) {
        return idle;
      }
    }
  }

  /** Moves a BUSY slot to LENT. */
  final void beginLoan() {
    WORD.getAndAdd(this, ONE_LOAN + LENT - BUSY);
  }

  /** Moves a running loan to BUSY. Of all who race to end one loan, exactly one succeeds. */
  final boolean endLoan(long loan) {
    for (long seen = word; sameLoan(seen, loan); seen = word) {
      if (compareAndSet(seen, in(BUSY, seen))) {
        return true;
      }
    }
    return false;
  }

  /** Moves a claim for which no lease was made to BUSY. Returns false if the pool has seized it. */
  final boolean undoClaim() {
    for (long seen = word; isLent(seen); seen = word) {
      if (compareAndSet(seen, in(BUSY, seen) - ONE_LOAN)) {
        return true;
      }
    }
    return isBusy(word);
  }

  /** Gives the slot up, to the coordinator or as idle, unless the word has changed. */
  final boolean tryRelease(long seen, boolean toCoordinator, boolean stopTiming) {
    long released = toCoordinator ? in(HELD, seen) : in(IDLE, seen) & ~UNLISTED;
    return compareAndSet(seen, stopTiming ? released & ~TIMED : released);
  }

  /** Moves a BUSY slot to HELD. */
  public final void handIn() {
    WORD.getAndBitwiseOr(this, HELD);
  }

  // What the coordinator does.

  /** Takes the slot if it is idle. */
  public final boolean takeIfIdle() {
    for (long seen = word; isIdle(seen); seen = word) {
      if (compareAndSet(seen, in(HELD, seen))) {
        return true;
      }
    }
    return false;
  }

  /** Takes an idle slot and returns true; otherwise has its next return handed in. */
  public final boolean recall() {
    while (true) {
      long seen = word;
      boolean idle = isIdle(seen);
      if (compareAndSet(seen, idle ? in(HELD, seen) : seen | RECALLED)) {
        return idle;
      }
    }
  }

  /** Takes the slot from its holder, unless that loan has ended. */
  public final boolean seize(long loan) {
    for (long seen = word; sameLoan(seen, loan); seen = word) {
      if (compareAndSet(seen, in(HELD, seen) | SEIZED)) {
        return true;
      }
    }
    return false;
  }

  /** Takes the slot from a thread that has abandoned it. */
  public final void takeAbandoned() {
    if (!seize(loan()) && isBusy(word)) {
      handIn();
    }
  }

  /** Moves a HELD slot to BUSY, for a waiter. */
  public final void grant() {
    WORD.getAndBitwiseAnd(this, ~((HELD ^ BUSY) | RECALLED));
  }

  /** Makes a HELD slot idle, and returns whether it has to be put on the free list. */
  final boolean rest() {
    return isUnlisted((long) WORD.getAndBitwiseAnd(this, ~(STATE | UNLISTED | RECALLED)));
  }

  /** Has loans read the clock again, unless the word has changed. */
  public final boolean startTiming(long seen) {
    return compareAndSet(seen, seen | TIMED);
  }

  /** Ends a HELD slot for good. It is never reused for another object. */
  final void retire() {
    WORD.getAndBitwiseOr(this, GONE);
    object = null;
  }

  private static long in(long state, long stamp) {
    return (stamp & ~STATE) | state;
  }

  private boolean compareAndSet(long expected, long updated) {
    // The exchange form compiles to fewer dependent instructions on AArch64.
    return (long) WORD.compareAndExchange(this, expected, updated) == expected;
  }
}
