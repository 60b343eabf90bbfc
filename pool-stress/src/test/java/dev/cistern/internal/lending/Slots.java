package dev.cistern.internal.lending;

import dev.cistern.pool.Lease;
import dev.cistern.pool.Lender;

/** Lets tests put slots into states that would otherwise take many loans to reach. */
public final class Slots {
  private Slots() {}

  /** Returns an action that points its thread's hint at a lease's slot. */
  public static <T> Runnable hintAt(Lender<T> lender, Lease<T> lease) {
    return () -> ((LaneLender<T>) lender).hintAt(((SlotLease<T>) lease).slot);
  }

  /** Closes a lease and, as heavy use would, may take its slot off the timed path. */
  public static void close(Lease<?> lease, boolean staysTimed) {
    lease.close();
    Slot<?> slot = ((SlotLease<?>) lease).slot;
    if (!staysTimed) {
      slot.tryRelease(slot.stamp(), false, true);
    }
  }

  public static boolean isTimed(Lease<?> lease) {
    return Slot.isTimed(((SlotLease<?>) lease).loan);
  }

  /** Stands in for the engine's method of this name, and reads the flag before the push. */
  public static <T> void announce(Loans<T> loans, Slot<T> slot) {
    boolean needsSignal = slot.lane.needsSignal;
    slot.freeList.push(slot);
    if (needsSignal) {
      loans.desk.noteIdle(slot.lane);
    }
  }
}
