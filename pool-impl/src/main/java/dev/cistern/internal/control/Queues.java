package dev.cistern.internal.control;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.lending.Slot;
import dev.cistern.internal.observe.Events;
import dev.cistern.internal.runtime.CommandRunner;
import dev.cistern.internal.runtime.Timers;
import dev.cistern.pool.PoolException;
import java.util.Iterator;
import java.util.function.Supplier;

/** Puts waiters in their queue, and takes them out with an answer. */
record Queues<T>(
    CommandRunner runner,
    Timers timers,
    Inventory<T> inventory,
    Worklist<T> worklist,
    Events events) {

  void add(Ticket<T> ticket) {
    Tenant<T> tenant = ticket.tenant;
    Ticket<T> last = tenant.queue.last();
    Ticket<T> younger = null;
    if (last != null && last.waiter.number > ticket.waiter.number) {
      // One that asks again is older than nearly all the rest.
      Iterator<Ticket<T>> each = tenant.queue.iterator();
      do {
        younger = each.next();
      } while (younger.waiter.number < ticket.waiter.number);
    }
    tenant.queue.addBefore(younger, ticket);
    count(tenant, 1, tenant.queue.first() != ticket);
  }

  /**
   * Counts waiters that have come or gone. In a long queue for a full pool, which is where speed
   * matters most, one more or less changes no decision, and the dispatcher is not troubled.
   */
  void count(Tenant<T> tenant, int waiters, boolean firstNeedsNothing) {
    tenant.source.waiting += waiters;
    inventory.waiting += waiters;
    if (firstNeedsNothing && tenant.source.isFull()) {
      worklist.publish(tenant);
    } else {
      worklist.review(tenant);
    }
  }

  /** Gives a HELD slot of its own lane to a waiter. */
  void grant(Ticket<T> ticket, Place<T> place, Slot<T> slot) {
    ticket.granted = place;
    place.grantedTo = ticket;
    slot.grant();
    place.unclaimed = true;
    ticket.waiter.answer(slot);
    place.unclaimed = false;
    dismiss(ticket);
  }

  void refuse(Ticket<T> ticket, Supplier<PoolException> refusal) {
    if (!ticket.waiter.isAnswered()) {
      ticket.granted = null;
      ticket.waiter.answer(refusal);
    }
    dismiss(ticket);
  }

  void refuseAll(Tenant<T> tenant, Supplier<PoolException> refusal) {
    for (Ticket<T> ticket : tenant.queue) {
      refuse(ticket, refusal);
    }
  }

  /** Wakes a waiter that has its answer. It stays queued until that is sure to happen. */
  void dismiss(Ticket<T> ticket) {
    runner.afterwards(ticket.waiter::wake);
    if (ticket.granted == null || !ticket.waiter.keepsDeadline()) {
      timers.cancel(ticket.deadline);
    }
    remove(ticket);
  }

  /** Forgets a waiter that has left, and takes back any object that it did not take. */
  void withdraw(Ticket<T> ticket) {
    timers.cancel(ticket.deadline);
    remove(ticket);
    Place<T> place = ticket.granted;
    if (place != null && ticket.waiter.takeAnswer() != null) {
      place.unclaimed = true;
      takeBack(place);
      worklist.route(place);
    }
  }

  void takeBack(Place<T> place) {
    requireNonNull(place.slot()).handIn();
    place.unclaimed = false;
  }

  private void remove(Ticket<T> ticket) {
    Tenant<T> tenant = ticket.tenant;
    if (tenant.queue.first() == ticket) {
      tenant.nudging = false;
    }
    if (tenant.queue.remove(ticket)) {
      count(tenant, -1, tenant.queue.size() > 0 && !tenant.lane.mayHaveIdle());
      if (ticket.waited) {
        events.waited(tenant.lane.subject, Math.max(0, runner.now() - ticket.waiter.arrivedAt));
      }
    }
  }
}
