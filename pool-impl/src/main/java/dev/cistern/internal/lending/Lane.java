package dev.cistern.internal.lending;

import dev.cistern.internal.observe.Subject;
import dev.cistern.internal.runtime.Clock;
import org.jspecify.annotations.Nullable;

/**
 * The slots that the borrowers of one pool, key or tenant may take without asking, and the signs by
 * which the coordinator tells their returners what to do.
 */
public final class Lane<T> {
  private static final int CORES = Runtime.getRuntime().availableProcessors();
  private static final int MAX_STACKS = Math.min(64, Integer.highestOneBit(4 * CORES - 1));
  private static final int OBJECTS_PER_STACK = 4;

  public final Subject subject;

  /** The coordinator's own record of these borrowers, of a type that this package cannot see. */
  public final Object tenant;

  final Loans<T> loans;
  final Hooks<T> hooks;
  private final int stacks;
  private volatile FreeList<T> freeList;

  /** From when a return must go to the oldest waiter; {@link Clock#NEVER} if nobody waits. */
  public volatile long handOverFrom = Clock.NEVER;

  /** Whether the coordinator needs to hear that a slot has become idle. */
  public volatile boolean needsSignal = true;

  /** Whether a sweep has been asked for since the last one. */
  public volatile boolean sweepRequested;

  /** When a loan last ended, as far as anybody has timed it. Only advice, so races are harmless. */
  public long usedAt;

  /** See {@link Desk#wouldMissAgain}. */
  public volatile @Nullable Object lastMiss;

  public Lane(Object tenant, Subject subject, Loans<T> loans, Hooks<T> hooks, int mostObjects) {
    this.tenant = tenant;
    this.subject = subject;
    this.loans = loans;
    this.hooks = hooks;
    this.stacks =
        Math.min(MAX_STACKS, Integer.highestOneBit(Math.max(1, mostObjects / OBJECTS_PER_STACK)));
    this.freeList = new FreeList<>(stacks);
  }

  boolean hasWaiters() {
    return handOverFrom != Clock.NEVER;
  }

  /** Takes an idle slot: claimed for a borrower, or else HELD by the coordinator. */
  public @Nullable Slot<T> takeIdle(boolean forBorrower) {
    return freeList.take(forBorrower);
  }

  public boolean mayHaveIdle() {
    return !freeList.isEmpty();
  }

  // Only the coordinator calls the rest.

  /** Gives an object a new slot here, which is HELD. */
  public Slot<T> seat(Pooled<T> pooled) {
    Slot<T> slot = new Slot.Padded<>(this, freeList, pooled);
    freeList.add(slot);
    pooled.slot = slot;
    return slot;
  }

  /** Makes a HELD slot idle. */
  public void rest(Slot<T> slot) {
    freeList.rest(slot);
  }

  /** Takes a HELD slot's object out of this lane. */
  public void unseat(Slot<T> slot) {
    slot.freeList.remove(slot);
    slot.pooled.slot = null;
  }

  /** Returns whether a slot can be used in this lane as it is. */
  public boolean owns(Slot<T> slot) {
    return slot.freeList == freeList;
  }

  /**
   * Disowns every slot. A thread that died in a push or a pop may have lost one, and that cannot be
   * told from a thread that is only slow.
   */
  public void startAfresh() {
    freeList = new FreeList<>(stacks);
  }
}
