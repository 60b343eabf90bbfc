package dev.cistern.internal.lending;

import dev.cistern.internal.observe.Events;
import dev.cistern.internal.observe.Origin;
import dev.cistern.internal.runtime.Clock;
import dev.cistern.internal.runtime.Mishap;
import dev.cistern.internal.runtime.UserCode;
import dev.cistern.pool.DestroyReason;
import org.jspecify.annotations.Nullable;

/** Begins and ends the loans for which one CAS is not enough, on the borrower's own thread. */
public final class Loans<T> {
  /** The value of {@link #wantedBy} when no lane may keep a returned object to itself. */
  public static final Object OTHER_LANES = new Object();

  final Settings settings;
  final Clock clock;
  final Mishap mishap;
  final Desk<T> desk;
  final UserCode userCode;
  private final Events events;
  private final Traffic traffic;

  /** The lane whose waiters want other lanes' objects, if any, or {@link #OTHER_LANES}. */
  public volatile @Nullable Object wantedBy;

  public Loans(
      Settings settings,
      Clock clock,
      Mishap mishap,
      Desk<T> desk,
      UserCode userCode,
      Events events) {
    this.settings = settings;
    this.clock = clock;
    this.mishap = mishap;
    this.desk = desk;
    this.userCode = userCode;
    this.events = events;
    this.traffic = new Traffic(settings.sweepPeriod);
  }

  /** Records the borrower's stack if leaks are reported. */
  @Nullable Origin origin() {
    return settings.leakThreshold == Clock.NEVER ? null : new Origin();
  }

  /** Returns whether the object of a claimed or granted slot is neither stale nor too old. */
  boolean isFit(Slot<T> slot) {
    Hooks<T> hooks = slot.hooks;
    if (!hooks.perishable && !(hooks.validates && SlotState.isTimed(slot.stamp()))) {
      return true;
    }
    Pooled<T> pooled = slot.pooled;
    long now = clock.now();
    if (now >= pooled.expiresAt || pooled.isStale(now)) {
      return false;
    }
    // An untimed return reads no clock, so idleness is counted from the borrow. The fast path comes
    // back here often enough for that to be a small error, and on the safe side.
    pooled.trustedAt = now;
    long step = Math.min(settings.sweepPeriod, settings.validateAfterIdle) / 4;
    slot.freshUntil = Math.min(pooled.expiresAt, now + step);
    return true;
  }

  /** Runs the hooks on a claimed or granted slot and, unless one fails, starts its loan. */
  Hooks.@Nullable Failure begin(Slot<T> slot, @Nullable Origin origin) {
    T object = slot.object; // A null means that shutdown has seized it, as the lease will report.
    Hooks.Failure failure =
        slot.hooks.runBeforeLoan && object != null ? slot.hooks.beforeLoan(object) : null;
    if (failure == null) {
      start(slot, origin);
    }
    return failure;
  }

  /** Starts the loan of a slot that has passed its hooks, unless claiming it has done so. */
  void start(Slot<T> slot, @Nullable Origin origin) {
    long stamp = slot.stamp();
    if (SlotState.isBusy(stamp) && SlotState.isTimed(stamp)) {
      beginTimed(slot, origin);
    } else if (SlotState.isBusy(stamp)) {
      slot.beginLoan();
    }
  }

  private void beginTimed(Slot<T> slot, @Nullable Origin origin) {
    Pooled<T> pooled = slot.pooled;
    if (pooled.untried) {
      pooled.untried = false;
      if (slot.hooks.runBeforeLoan) {
        desk.noteWorking(slot.lane);
      }
    }
    pooled.since = clock.now();
    pooled.origin = origin;
    slot.beginLoan();
    requestSweep(slot.lane);
    events.borrowed(slot.lane.subject);
  }

  void requestSweep(Lane<T> lane) {
    if (!lane.sweepRequested) {
      lane.sweepRequested = true;
      desk.requestSweep(lane);
    }
  }

  /**
   * Hands in a slot that cannot be lent after all. The caller then tells the coordinator.
   *
   * @return whether the borrower's thread is to blame. It would then spoil every other object too
   */
  boolean reject(Slot<T> slot, Hooks.Failure failure, boolean excusesFactory) {
    boolean hookFailed = failure.isFromHook();
    boolean threadToBlame =
        hookFailed
            && (failure.thrown() instanceof VirtualMachineError
                || Thread.currentThread().isInterrupted());
    if (slot.undoClaim()) {
      if (hookFailed) {
        slot.pooled.failure = failure;
        slot.pooled.untried &= !(threadToBlame && excusesFactory);
      }
      slot.handIn();
    }
    return threadToBlame;
  }

  /** Ends a loan and makes the object available. Returns false if the loan had already ended. */
  boolean giveBack(Slot<T> slot, long loan) {
    for (long stamp = slot.stamp(); SlotState.sameLoan(stamp, loan); stamp = slot.stamp()) {
      if (SlotState.isTimed(stamp) || slot.hooks.runAfterLoan) {
        return giveBackWithWork(slot, loan);
      }
      if (release(slot, stamp, false, false)) {
        return true;
      }
    }
    return false;
  }

  private boolean giveBackWithWork(Slot<T> slot, long loan) {
    if (!slot.endLoan(loan)) {
      return false;
    }
    try {
      Hooks<T> hooks = slot.hooks;
      Hooks.Failure failure = hooks.runAfterLoan ? hooks.afterLoan(slot.pooled.object()) : null;
      finishReturn(slot, failure, SlotState.isTimed(slot.stamp()));
      return true;
    } catch (Throwable e) {
      slot.abandoned = true;
      mishap.error = e;
      throw e;
    }
  }

  /** Sends on a BUSY slot whose hooks have run. If this throws, the caller still has the slot. */
  void finishReturn(Slot<T> slot, Hooks.@Nullable Failure failure, boolean timed) {
    Pooled<T> pooled = slot.pooled;
    boolean handIn = failure != null;
    boolean stopTiming = false;
    if (handIn) {
      pooled.failure = failure;
    }
    if (timed) {
      long now = endTimed(slot);
      handIn |= now >= pooled.expiresAt;
      stopTiming = !slot.hooks.alwaysTimed && !events.wantsLoans() && traffic.countTimedLoan(now);
    }
    while (!release(slot, slot.stamp(), handIn, stopTiming)) {
      // Somebody changed a flag.
    }
  }

  private long endTimed(Slot<T> slot) {
    Pooled<T> pooled = slot.pooled;
    long now = clock.now();
    pooled.heldNanos += Math.max(0, now - pooled.since);
    pooled.since = now;
    pooled.trustedAt = now;
    pooled.origin = null;
    slot.lane.usedAt = now;
    events.returned(slot.lane.subject);
    return now;
  }

  /** Gives a slot up unless its stamp has changed. It never throws once it has done so. */
  private boolean release(Slot<T> slot, long stamp, boolean mustHandIn, boolean stopTiming) {
    Lane<T> lane = slot.lane;
    boolean handIn = mustHandIn || SlotState.isRecalled(stamp) || isAwaited(lane);
    if (!slot.tryRelease(stamp, handIn, stopTiming)) {
      return false;
    }
    try {
      if (handIn) {
        desk.collect(slot);
      } else if (SlotState.isUnlisted(stamp)) {
        announce(slot);
      }
      if (SlotState.isTimed(stamp)) {
        requestSweep(lane);
      }
    } catch (Throwable e) {
      mishap.error = e;
    }
    return true;
  }

  private void announce(Slot<T> slot) {
    slot.freeList.push(slot);
    if (slot.lane.needsSignal) {
      desk.noteIdle(slot.lane);
    }
  }

  /** Returns whether somebody has a better right to a returned object than the next newcomer. */
  private boolean isAwaited(Lane<T> lane) {
    long from = lane.handOverFrom;
    if (from != Clock.NEVER && (from == 0 || clock.now() >= from)) {
      return true;
    }
    Object wanting = wantedBy;
    return wanting != null && wanting != lane;
  }

  boolean invalidate(Slot<T> slot, long loan) {
    if (!slot.endLoan(loan)) {
      return false;
    }
    try {
      slot.pooled.doom = DestroyReason.INVALIDATED;
      if (SlotState.isTimed(slot.stamp())) {
        endTimed(slot);
      }
      while (!release(slot, slot.stamp(), true, false)) {
        // Somebody changed a flag.
      }
      return true;
    } catch (Throwable e) {
      slot.abandoned = true;
      mishap.error = e;
      throw e;
    }
  }

  /** Explains to a lease's holder why it no longer works. */
  IllegalStateException ended(Slot<T> slot, long loan) {
    String why = "it was closed or invalidated";
    if (slot.wasSeized(loan)) {
      why =
          slot.pooled.doom == DestroyReason.SHUTDOWN
              ? "the pool was shut down and destroyed the object after shutdownGrace"
              : "the pool reclaimed and destroyed the object, as the loan outlasted reclaimAfter ("
                  + Clock.format(settings.reclaimAfter)
                  + ")";
    }
    return new IllegalStateException(
        slot.lane.subject.describe() + ": this lease has ended: " + why);
  }
}
