package dev.cistern.internal.control;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.lending.Loans;
import dev.cistern.internal.lending.Pooled;
import dev.cistern.internal.lending.Slot;
import dev.cistern.internal.runtime.CommandRunner;
import dev.cistern.internal.runtime.Timers;
import dev.cistern.pool.DestroyReason;
import org.jspecify.annotations.Nullable;

/**
 * Decides who gets each object that reaches the coordinator, and fetches idle ones for those who
 * wait. After every command, {@link #settle} restores the rule that nobody waits for an object that
 * they could have.
 */
record Dispatcher<T>(
    CommandRunner runner,
    Timers timers,
    Inventory<T> inventory,
    Worklist<T> worklist,
    Queues<T> queues,
    Seating<T> seating,
    Lifecycle<T> lifecycle,
    Supply<T> supply,
    Loans<T> loans) {

  /** Routes a slot's object if it has been handed in and not yet dealt with. */
  void collect(Slot<T> slot) {
    if (Slot.isHeld(slot.stamp())) {
      route(Place.of(slot));
    }
  }

  void settle() {
    if (worklist.isEmpty()) {
      return;
    }
    do {
      for (Place<T> place; (place = worklist.places.poll()) != null; ) {
        route(place);
      }
      for (Tenant<T> tenant; (tenant = worklist.tenants.poll()) != null; ) {
        serve(tenant, false);
        tenant.onWorklist = false;
        worklist.review(tenant.source);
      }
      for (Source<T> source; (source = worklist.sources.poll()) != null; ) {
        source.onWorklist = false;
        serveAcrossLanes(source);
        supply.plan(source);
      }
      supply.startMaking();
      while (worklist.isEmpty() && needsFewerObjects() && fetchFromDonor()) {
        // One object at a time: each changes who needs what.
      }
    } while (!worklist.isEmpty());
    publishWhoWantsObjects();
  }

  private boolean needsFewerObjects() {
    return inventory.remaining.isOverdrawn() || supply.evictor() != null;
  }

  /**
   * Serves a tenant's waiters from its own idle objects. Giving one to a sleeping thread would
   * leave it unused until that thread wakes, so a young waiter is instead woken to compete for it.
   */
  void serve(Tenant<T> tenant, boolean evenSleepers) {
    for (Ticket<T> first; (first = tenant.queue.first()) != null; ) {
      long handOverFrom = first.waiter.handOverFrom();
      if (!evenSleepers && !first.awake && handOverFrom > 0 && runner.now() < handOverFrom) {
        if (!tenant.nudging && tenant.lane.mayHaveIdle()) {
          tenant.nudging = true;
          timers.set(tenant.overtakingEnds, handOverFrom);
          runner.afterwards(first.waiter::nudge);
        }
        break;
      }
      Slot<T> slot = tenant.lane.takeIdle(false);
      if (slot == null) {
        first.awake = false;
        tenant.nudging = false;
        break;
      }
      route(Place.of(slot));
    }
    if (!tenant.nudging) {
      timers.cancel(tenant.overtakingEnds);
    }
    worklist.publish(tenant);
  }

  /** Serves a source's waiters from the shelf and from each other's lanes. */
  private void serveAcrossLanes(Source<T> source) {
    while (!source.shelf.isEmpty()
        && source.objectsWanted() > 0
        && !source.shelf.getFirst().pooled().isStale(runner.now())) {
      route(source.shelf.removeFirst());
    }
    while (source.hasShares()
        && (source.tenantBudget.isOverdrawn() || !source.claimants.isEmpty())
        && fetchFromDonor()) {
      // As in settle.
    }
  }

  /** Routes one idle object that is not within a reservation. Returns false if there is none. */
  private boolean fetchFromDonor() {
    while (!worklist.donors.isEmpty()) {
      Tenant<T> donor = worklist.takeDonor();
      Place<T> place = takeDonation(donor);
      if (place != null) {
        worklist.enlistDonor(donor, runner.now()); // The others give one before it gives another.
        return route(place);
      }
    }
    return false;
  }

  private @Nullable Place<T> takeDonation(Tenant<T> donor) {
    Source<T> source = donor.source;
    if (!source.remaining.isAboveReserve()) {
      return null;
    }
    // Within one source the shelf is open to every tenant already.
    if (!source.shelf.isEmpty() && (source.isKey() || inventory.remaining.isOverdrawn())) {
      return source.shelf.removeLast();
    }
    Slot<T> slot = donor.account.isAboveReserve() ? donor.lane.takeIdle(false) : null;
    return slot == null ? null : Place.of(slot);
  }

  /**
   * Sends an object that the coordinator holds on its way: to destruction, the shelf, a waiter or
   * rest.
   *
   * @return false if it only went back to where it came from
   */
  private boolean route(Place<T> place) {
    Source<T> source = place.source;
    Pooled<T> pooled = place.pooled();
    Slot<T> slot = pooled.slot;
    Tenant<T> home = slot == null ? null : Tenant.of(slot.lane);
    boolean unreserved =
        source.remaining.isAboveReserve() && (home == null || home.account.isAboveReserve());
    if (slot != null && !Slot.isTimed(slot.stamp())) {
      place.usedUntil(runner.now());
    }
    if (destroyIfDoomed(place, unreserved)) {
      return true;
    }
    if (home != null && (home.closed || (unreserved && source.tenantBudget.isOverdrawn()))) {
      seating.unseat(place);
      home = null;
    }
    Tenant<T> taker = takerOf(source, home);
    Source<T> evictor = unreserved ? supply.evictor() : null;
    boolean stale = pooled.isStale(runner.now());
    // An object just made or validated for a waiter is never evicted ahead of that waiter. A stale
    // one from the shelf is always spare: its own key's waiters have had all that they need.
    if (evictor != null
        && evictor != source
        && (taker == null || (home == null ? stale : evictor.rank < taker.firstNumber()))) {
      lifecycle.destroy(place, DestroyReason.EVICTED, evictor);
      supply.plan(evictor);
    } else if (stale) {
      seating.shelve(place);
      return slot != null;
    } else if (taker != null) {
      queues.grant(requireNonNull(taker.queue.first()), place, seating.seat(place, taker));
    } else {
      seating.rest(place);
      return pooled.slot != slot;
    }
    return true;
  }

  private boolean destroyIfDoomed(Place<T> place, boolean unreserved) {
    Pooled<T> pooled = place.pooled();
    DestroyReason doom = pooled.doom;
    if (pooled.failure != null) {
      lifecycle.discard(place, pooled.failure);
    } else if (doom != null || inventory.closing) {
      lifecycle.destroy(place, doom != null ? doom : DestroyReason.SHUTDOWN);
    } else if (runner.now() >= pooled.expiresAt && (place.rested || !pooled.untried)) {
      // A new object gets one chance even under the shortest lifetime, or nobody would be served.
      lifecycle.destroy(place, DestroyReason.LIFETIME);
    } else if (unreserved && inventory.remaining.isOverdrawn()) {
      lifecycle.destroy(place, DestroyReason.SURPLUS);
    } else {
      return false;
    }
    return true;
  }

  /** Returns the tenant of the first waiter in line that may have an object now at {@code home}. */
  private @Nullable Tenant<T> takerOf(Source<T> source, @Nullable Tenant<T> home) {
    Tenant<T> other = source.claimants.isEmpty() ? null : source.claimants.first();
    if (home == null) {
      return other != null && source.hasRoomFor(other) ? other : null;
    }
    if (other != null && home.account.isAboveReserve() && other.rank < home.firstNumber()) {
      return other;
    }
    return home.queue.size() > 0 ? home : null;
  }

  private void publishWhoWantsObjects() {
    Source<T> first = inventory.sources.first(); // Only a plain pool has shares.
    Source<T> shared = first != null && first.hasShares() ? first : null;
    Object wanting = null;
    if (needsFewerObjects() || (shared != null && shared.tenantBudget.isOverdrawn())) {
      wanting = Loans.OTHER_LANES;
    } else if (shared != null && !shared.claimants.isEmpty()) {
      wanting = shared.claimants.size() == 1 ? shared.claimants.first().lane : Loans.OTHER_LANES;
    }
    if (loans.wantedBy != wanting) {
      loans.wantedBy = wanting;
    }
  }
}
