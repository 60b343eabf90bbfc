package dev.cistern.internal.control;

import dev.cistern.internal.lending.Slot;
import dev.cistern.internal.runtime.CommandRunner;

/** Moves objects that the coordinator holds into and out of lanes. */
record Seating<T>(CommandRunner runner, Worklist<T> worklist, Census<T> census) {

  /** Returns the object's HELD slot in a tenant's lane, moving it there if need be. */
  Slot<T> seat(Place<T> place, Tenant<T> tenant) {
    Slot<T> slot = place.slot();
    if (slot != null && tenant.lane.owns(slot)) {
      return slot;
    }
    unseat(place);
    place.seenAt = -1;
    place.leakReportedFor = -1;
    place.countedLoans = 0;
    slot = tenant.lane.seat(place.pooled());
    tenant.count(place, 1);
    census.countUse(place); // This starts the measurement of the tenant's load.
    worklist.sweepSoon(place.source); // The lane may still think that it has asked for one.
    // With one more object the tenant may be above its reserve, and its idle ones are then spare.
    worklist.addDonor(tenant);
    return slot;
  }

  /** Takes an object out of its lane, if it is in one. */
  void unseat(Place<T> place) {
    Slot<T> slot = place.slot();
    if (slot != null) {
      Tenant<T> tenant = Tenant.of(slot.lane);
      census.countUse(place);
      place.grantedTo = null;
      slot.lane.unseat(slot);
      tenant.count(place, -1);
      dropIfDone(tenant);
      worklist.review(tenant);
    }
  }

  /** Drops a closed share once its last loan has ended. */
  void dropIfDone(Tenant<T> tenant) {
    if (tenant.closed && tenant.account.used() == 0 && tenant.queue.size() == 0) {
      tenant.source.tenants.remove(tenant);
      worklist.removeDonor(tenant);
    }
  }

  /** Makes an object idle in its lane or, if it has none, wherever there is room. */
  void rest(Place<T> place) {
    Source<T> source = place.source;
    Slot<T> slot = place.slot();
    if (slot == null && !source.hasRoomFor(source.common)) {
      shelve(place);
      return;
    }
    Tenant<T> tenant = slot == null ? source.common : Tenant.of(slot.lane);
    place.rested = true;
    tenant.lane.rest(seat(place, tenant));
    worklist.addDonor(tenant);
    worklist.sweepSoon(source);
  }

  void shelve(Place<T> place) {
    Source<T> source = place.source;
    place.rested = true;
    unseat(place);
    if (place.pooled().isStale(runner.now())) {
      source.shelf.addLast(place);
    } else {
      source.shelf.addFirst(place);
    }
    worklist.addDonor(source.common);
    worklist.sweepSoon(source);
  }
}
