package dev.cistern.internal.control;

import dev.cistern.internal.lending.Slot;
import dev.cistern.internal.runtime.Timers;
import dev.cistern.pool.DestroyReason;

/**
 * Puts a pool right after an error has cut short a command, a borrow or a return. It trusts only
 * the tree of sources, places, tenants and tickets, and the slots' words, and works everything else
 * out afresh. It may itself be cut short, and then starts again.
 */
record Repair<T>(
    Timers timers,
    Inventory<T> inventory,
    Worklist<T> worklist,
    Queues<T> queues,
    Seating<T> seating,
    Jobs<T> jobs,
    Admissions<T> admissions,
    Keys<T> keys) {

  void run() {
    clearDerived();
    inventory.sources.forEach(this::recount);
    for (Source<T> source : inventory.sources) {
      source.places.forEach(this::recover);
      source.tenants.forEach(this::recover);
      worklist.sweepSoon(source);
      if (source.forgotten) {
        keys.forget(source);
      }
    }
    // Last, since finishing a job can refuse waiters, which must be in order by then.
    for (Source<T> source : inventory.sources) {
      source.places.forEach(this::resumeJob);
    }
  }

  /** Deques and hash sets are replaced: an error inside one can leave what clearing it misses. */
  private void clearDerived() {
    timers.clear();
    worklist.clear();
    inventory.clearDerived();
    for (Source<T> source : inventory.sources) {
      source.clearDerived();
      for (Tenant<T> tenant : source.tenants) {
        tenant.clearDerived();
        tenant.lane.startAfresh();
      }
    }
  }

  private void recount(Source<T> source) {
    for (Place<T> place : source.places) {
      source.count(place, 1);
      Slot<T> slot = place.slot();
      if (slot != null && Slot.isGone(slot.stamp())) {
        place.pooled().slot = null;
      } else if (slot != null) {
        Tenant.of(slot.lane).count(place, 1);
      }
    }
    source.tenants.forEach(tenant -> queues.count(tenant, tenant.queue.size(), false));
    if (source.spares.isAwaited()) {
      inventory.warming.add(source);
    }
  }

  /** Has an object routed now if nobody has it, and otherwise when it comes back. */
  private void recover(Place<T> place) {
    Slot<T> slot = place.slot();
    Ticket<T> ticket = place.grantedTo;
    if (place.unclaimed) {
      queues.takeBack(place);
    }
    if (slot != null && slot.abandoned) {
      // Nobody knows which of its hooks have run.
      slot.pooled.doom = DestroyReason.INVALIDATED;
      slot.takeAbandoned();
    }
    if (place.job == null && (slot == null || slot.recall() || Slot.isHeld(slot.stamp()))) {
      worklist.route(place);
    } else if (ticket != null && ticket.waiter.left) {
      queues.withdraw(ticket);
    } else if (ticket != null) {
      admissions.keepDeadline(ticket);
    }
  }

  private void recover(Tenant<T> tenant) {
    for (Ticket<T> ticket : tenant.queue) {
      if (ticket.waiter.left) {
        queues.withdraw(ticket);
      } else if (ticket.waiter.isAnswered()) {
        queues.dismiss(ticket);
      } else {
        ticket.granted = null;
        admissions.keepDeadline(ticket);
      }
    }
    worklist.addDonor(tenant);
    seating.dropIfDone(tenant);
  }

  private void resumeJob(Place<T> place) {
    Job<T> job = place.job;
    if (job != null && job.call().isOver()) {
      job.finish.run();
    } else if (job != null) {
      jobs.start(job);
    }
  }
}
