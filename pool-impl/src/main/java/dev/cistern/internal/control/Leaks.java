package dev.cistern.internal.control;

import dev.cistern.internal.lending.Registry;
import dev.cistern.internal.lending.Settings;
import dev.cistern.internal.lending.Slot;
import dev.cistern.internal.observe.Events;
import dev.cistern.internal.observe.Origin;
import dev.cistern.internal.runtime.Clock;
import dev.cistern.internal.runtime.CommandRunner;
import dev.cistern.pool.DestroyReason;
import java.lang.invoke.VarHandle;

/** Reports loans that last too long, and ends them by force where the settings say so. */
record Leaks<T>(
    CommandRunner runner,
    Census<T> census,
    Lifecycle<T> lifecycle,
    Registry<T> registry,
    Events events,
    Settings settings) {

  /** Looks at a timed loan, and returns when to look again. */
  long inspect(Slot<T> slot, long loan) {
    long reportAt = Clock.plus(slot.pooled.since, settings.leakThreshold);
    long reclaimAt = Clock.plus(slot.pooled.since, settings.reclaimAfter);
    if (runner.now() < Math.min(reportAt, reclaimAt)) {
      return Math.min(reportAt, reclaimAt);
    }
    report(slot, loan);
    if (runner.now() < reclaimAt) {
      return reclaimAt;
    }
    seize(slot, loan, DestroyReason.RECLAIMED);
    return Clock.NEVER;
  }

  /** Reports a loan, once. */
  void report(Slot<T> slot, long loan) {
    Place<T> place = Place.of(slot);
    Origin origin = slot.pooled.origin;
    long held = census.ageOfLoan(place, loan);
    // The stamp is read last: if it is unchanged, what was read above belongs to this loan.
    VarHandle.acquireFence();
    if (Slot.sameLoan(slot.stamp(), loan) && place.leakReportedFor != Slot.loanCount(loan)) {
      place.leakReportedFor = Slot.loanCount(loan);
      events.leaked(slot.lane.subject, origin, held);
    }
  }

  /** Takes an object from its holder and destroys it, unless the loan has ended meanwhile. */
  void seize(Slot<T> slot, long loan, DestroyReason reason) {
    // Both are set first, so that a holder who finds the loan over can always learn why.
    slot.pooled.doom = reason;
    registry.noteSeized(slot.pooled.object());
    if (slot.seize(loan)) {
      lifecycle.destroy(Place.of(slot), reason);
    } else {
      lifecycle.retire(Place.of(slot), reason);
    }
  }
}
