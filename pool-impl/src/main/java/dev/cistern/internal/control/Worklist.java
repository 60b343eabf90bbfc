package dev.cistern.internal.control;

import dev.cistern.internal.lending.Lane;
import dev.cistern.internal.lending.Settings;
import dev.cistern.internal.runtime.Clock;
import dev.cistern.internal.runtime.CommandRunner;
import dev.cistern.internal.runtime.Timers;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.TreeSet;

/** What a command has touched, and the {@link Dispatcher} has yet to look at. */
final class Worklist<T> {
  /** Objects that the coordinator holds, and that need somewhere to go. */
  Queue<Place<T>> places = new ArrayDeque<>();

  Queue<Tenant<T>> tenants = new ArrayDeque<>();
  Queue<Source<T>> sources = new ArrayDeque<>();

  /** The tenants that may have idle objects to spare, longest unused first. */
  final NavigableSet<Tenant<T>> donors =
      new TreeSet<>(
          Comparator.<Tenant<T>>comparingLong(tenant -> tenant.usedAt)
              .thenComparingLong(tenant -> tenant.donorNumber));

  private long donorNumbers;

  private final CommandRunner runner;
  private final Timers timers;
  private final Inventory<T> inventory;
  private final long sweepPeriod;

  Worklist(CommandRunner runner, Timers timers, Inventory<T> inventory, Settings settings) {
    this.runner = runner;
    this.timers = timers;
    this.inventory = inventory;
    this.sweepPeriod = settings.sweepPeriod;
  }

  boolean isEmpty() {
    return places.isEmpty() && tenants.isEmpty() && sources.isEmpty();
  }

  void clear() {
    places = new ArrayDeque<>();
    tenants = new ArrayDeque<>();
    sources = new ArrayDeque<>();
    donors.clear();
  }

  void route(Place<T> place) {
    assert runner.hasRole();
    places.add(place);
  }

  /** Notes that a tenant's waiters or objects have changed. */
  void review(Tenant<T> tenant) {
    assert runner.hasRole();
    publish(tenant);
    if (!tenant.onWorklist) {
      tenant.onWorklist = true;
      tenants.add(tenant);
    }
  }

  /** Notes that what a source needs, or may do, has changed. */
  void review(Source<T> source) {
    assert runner.hasRole();
    if (!source.onWorklist) {
      source.onWorklist = true;
      sources.add(source);
    }
  }

  /** Notes that a tenant may have an object to spare. */
  void addDonor(Tenant<T> tenant) {
    if (!tenant.source.forgotten && !tenant.closed) {
      if (!tenant.isDonor) {
        enlistDonor(tenant, tenant.lane.usedAt);
      }
      review(tenant);
    }
  }

  void enlistDonor(Tenant<T> tenant, long usedAt) {
    tenant.isDonor = true;
    tenant.usedAt = usedAt;
    tenant.donorNumber = ++donorNumbers;
    donors.add(tenant);
  }

  /** Removes the donor that has been unused the longest. Their order is brought up to date here. */
  Tenant<T> takeDonor() {
    while (true) {
      Tenant<T> first = donors.first();
      removeDonor(first);
      long usedAt = Math.min(first.lane.usedAt, runner.now());
      if (usedAt <= first.usedAt) {
        return first;
      }
      enlistDonor(first, usedAt);
    }
  }

  void removeDonor(Tenant<T> tenant) {
    if (tenant.isDonor) {
      donors.remove(tenant);
      tenant.isDonor = false;
    }
    tenant.lane.needsSignal = true;
  }

  /** Has a source swept within a period. */
  void sweepSoon(Source<T> source) {
    long soon = nextPeriod(runner.now());
    if (soon < timers.dueAt(source.sweep) && !inventory.closing && !source.forgotten) {
      source.sweptAt = Math.max(source.sweptAt, runner.now());
      source.sweepPlannedAt = soon;
      timers.set(source.sweep, soon);
    }
  }

  /** Sweeps fall on multiples of the period, so that many keys share one wake-up. */
  long nextPeriod(long now) {
    return Clock.plus(now - now % sweepPeriod, sweepPeriod);
  }

  /** Brings what returners read, and the tenant's claim, up to date with its queue. */
  void publish(Tenant<T> tenant) {
    Ticket<T> first = tenant.queue.first();
    Lane<T> lane = tenant.lane;
    // Returners on other cores read these, so they are written only when they change.
    long handOverFrom = first == null ? Clock.NEVER : first.waiter.handOverFrom();
    if (lane.handOverFrom != handOverFrom) {
      lane.handOverFrom = handOverFrom;
    }
    boolean needsSignal = first != null || !tenant.isDonor;
    if (lane.needsSignal != needsSignal) {
      lane.needsSignal = needsSignal;
    }

    Source<T> source = tenant.source;
    int demand = tenant.nudging ? 0 : Math.min(tenant.queue.size(), tenant.account.roomInQuota());
    int reservedDemand = Math.min(demand, tenant.account.roomInReserve());
    source.demand += demand - tenant.demand;
    source.reservedDemand += reservedDemand - tenant.reservedDemand;
    tenant.demand = demand;
    tenant.reservedDemand = reservedDemand;

    long rank = demand == 0 ? Budget.UNRANKED : tenant.account.rank(tenant.firstNumber());
    if (tenant.rank != Budget.UNRANKED && demand > 0 && source.claimants.size() == 1) {
      tenant.rank = rank; // Alone in the set, it is in order whatever its rank.
    } else if (rank != tenant.rank) {
      source.claimants.remove(tenant);
      tenant.rank = rank;
      if (demand > 0) {
        source.claimants.add(tenant);
      }
    }
  }
}
