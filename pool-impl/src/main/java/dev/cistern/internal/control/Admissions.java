package dev.cistern.internal.control;

import dev.cistern.internal.lending.Waiter;
import dev.cistern.internal.observe.Events;
import dev.cistern.internal.observe.Refusals;
import dev.cistern.internal.runtime.CommandRunner;
import dev.cistern.internal.runtime.Timers;
import dev.cistern.pool.PoolException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Deals with a borrower that has found no object: serves it, lets it wait, or turns it away. */
record Admissions<T>(
    CommandRunner runner,
    Timers timers,
    Inventory<T> inventory,
    Worklist<T> worklist,
    Queues<T> queues,
    Census<T> census,
    Jobs<T> jobs,
    Supply<T> supply,
    Dispatcher<T> dispatcher,
    Keys<T> keys,
    Events events,
    int maxWaiters) {

  /** Returns the tenant if this was a poll that missed. */
  @Nullable Tenant<T> arrive(Waiter<T> waiter) {
    if (!waiter.repeated) {
      runner.assumeTime(waiter.arrivedAt);
    }
    Ticket<T> ticket = Ticket.of(waiter);
    if (ticket == null) {
      waiter.number = waiter.number == 0 ? ++inventory.arrivals : waiter.number;
      ticket = new Ticket<>(waiter, keys.tenantOf(waiter.lender), this::expire);
      waiter.ticket = ticket;
    }
    Tenant<T> tenant = ticket.tenant;
    if (inventory.closing || tenant.closed) {
      queues.refuse(ticket, Refusals.closed(tenant.lane.subject));
    } else if (!ticket.isQueued() && !waiter.isAnswered() && !waiter.left) {
      queues.add(ticket);
    }
    if (ticket.isQueued() && waiter.repeated && isOverdue(waiter)) {
      expire(ticket);
    }
    // Only now, so that if this counts as a failure to make, the waiter is there to be told.
    if (waiter.unusable != null) {
      dispatcher.collect(waiter.unusable);
    }
    if (ticket.isQueued() && (waiter.maxWait <= 0 || tenant.queue.size() > maxWaiters)) {
      // Nobody is turned away because sleepers have not yet picked up their objects.
      dispatcher.serve(tenant, true);
    }
    dispatcher.settle();
    if (ticket.isQueued() && waiter.maxWait == Waiter.POLL) {
      jobs.keepEvictedPlace(tenant.source);
      queues.refuse(ticket, Waiter.MISS);
      return tenant;
    }
    if (ticket.isQueued()) {
      decideWhetherItMayWait(ticket);
    }
    keepDeadline(ticket);
    return null;
  }

  private boolean isOverdue(Waiter<T> waiter) {
    return waiter.maxWait > 0 && runner.now() >= waiter.deadline;
  }

  private void decideWhetherItMayWait(Ticket<T> ticket) {
    Tenant<T> tenant = ticket.tenant;
    int beyondLimit = ticket.waiter.repeated ? 0 : tenant.queue.size() - maxWaiters;
    if (beyondLimit > 0 && beyondLimit > supply.objectsComingFor(tenant)) {
      events.rejected(tenant.lane.subject);
      queues.refuse(
          ticket, Refusals.queueFull(tenant.lane.subject, maxWaiters, census.recent(tenant)));
    } else if (ticket.waiter.maxWait == 0) {
      jobs.keepEvictedPlace(tenant.source);
      expire(ticket);
    } else {
      ticket.awake = false;
      ticket.waited = true;
    }
  }

  void keepDeadline(Ticket<T> ticket) {
    Waiter<T> waiter = ticket.waiter;
    boolean validating = ticket.granted != null && waiter.keepsDeadline() && !waiter.left;
    if (waiter.maxWait > 0 && (ticket.isQueued() || validating)) {
      timers.append(ticket.deadline, waiter.deadline);
    }
  }

  /** See {@link Desk#recheck}. */
  void recheck(Waiter<T> waiter) {
    Ticket<T> ticket = Ticket.of(waiter);
    if (ticket == null) {
      return;
    }
    if (ticket.isQueued() && isOverdue(waiter)) {
      expire(ticket);
    } else if (waiter.left) {
      queues.withdraw(ticket);
    } else if (ticket.isQueued()) {
      ticket.awake = true;
      ticket.tenant.nudging = false;
      worklist.review(ticket.tenant);
    }
  }

  private void expire(Ticket<T> ticket) {
    Tenant<T> tenant = ticket.tenant;
    Waiter<T> waiter = ticket.waiter;
    Supplier<PoolException> timeout =
        Refusals.timeout(
            tenant.lane.subject,
            Math.max(0, runner.now() - waiter.arrivedAt),
            census.recent(tenant),
            tenant.source.backOff.currentFailure());
    if (!ticket.isQueued() && waiter.left) {
      return;
    }
    events.timedOut(tenant.lane.subject);
    if (!ticket.isQueued()) {
      runner.afterwards(() -> waiter.failLate(timeout));
      return;
    }
    queues.refuse(ticket, timeout);
    if (waiter.maxWait > 0) {
      jobs.stopCountingOnOldest(tenant.source);
    }
  }
}
