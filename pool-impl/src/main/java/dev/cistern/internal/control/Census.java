package dev.cistern.internal.control;

import dev.cistern.internal.lending.Slot;
import dev.cistern.internal.observe.Occupancy;
import dev.cistern.internal.observe.Subject;
import dev.cistern.internal.runtime.CommandRunner;
import dev.cistern.pool.PoolStats;
import org.jspecify.annotations.Nullable;

/** Counts by visiting slots, since the fast path counts nothing. */
record Census<T>(CommandRunner runner, Inventory<T> inventory, long sweepPeriod) {
  /** A storm of timeouts in a pool larger than this shares one tally for a moment. */
  private static final int LARGE = 256;

  private static final long REUSE_NANOS = 100_000_000;

  /** What some objects were doing at one time. */
  static final class Tally {
    private long takenAt;
    private int active;
    private int idle;
    private int overdue;
    private int makingOrDestroying;
    private long oldestLoan;
  }

  PoolStats ofPool(Subject pool) {
    Tally tally = new Tally();
    for (Source<T> source : inventory.sources) {
      source.places.forEach(this::countUse);
      add(source.places, tally);
    }
    Occupancy occupancy =
        occupancy(inventory.total.cap, inventory.total.used(), tally, tally, inventory.waiting);
    return pool.snapshot(occupancy, pool, runner.now());
  }

  /** Returns the statistics of a share, or for a common tenant those of its whole source. */
  PoolStats of(Tenant<T> tenant) {
    Source<T> source = tenant.source;
    (tenant == source.common ? source.places : tenant.places).forEach(this::countUse);
    source.lastTally = null;
    tenant.lastTally = null;
    return tenant.lane.subject.snapshot(recent(tenant), source.subject, runner.now());
  }

  /** Returns counts for the message of a borrow that failed. */
  Occupancy recent(Tenant<T> tenant) {
    Source<T> source = tenant.source;
    int limit = source.total.limit();
    Tally all = refresh(source.lastTally, source.places, source);
    source.lastTally = all;
    if (tenant == source.common) {
      return occupancy(limit, source.total.used(), all, all, source.waiting);
    }
    Tally own = refresh(tenant.lastTally, tenant.places, source);
    tenant.lastTally = own;
    return occupancy(
        Math.min(limit, tenant.quota.max()), source.total.used(), own, all, tenant.queue.size());
  }

  private Tally refresh(@Nullable Tally last, Iterable<Place<T>> places, Source<T> source) {
    return last != null && source.live > LARGE && runner.now() - last.takenAt <= REUSE_NANOS
        ? last
        : add(places, new Tally());
  }

  private static Occupancy occupancy(int max, int total, Tally loans, Tally objects, int waiting) {
    return new Occupancy(
        max,
        total,
        loans.active,
        objects.idle,
        objects.overdue,
        objects.makingOrDestroying,
        waiting,
        loans.oldestLoan);
  }

  private Tally add(Iterable<Place<T>> places, Tally tally) {
    tally.takenAt = runner.now();
    for (Place<T> place : places) {
      Job<T> job = place.job;
      Slot<T> slot = place.slot();
      long stamp = slot == null ? 0 : slot.stamp();
      if (job != null && job.kind != Job.Kind.VALIDATE) {
        tally.makingOrDestroying++;
      } else if (job != null && job.overdue) {
        tally.overdue++;
      } else if (slot == null || Slot.isIdle(stamp)) {
        tally.idle++;
      } else {
        tally.active++;
        tally.oldestLoan = Math.max(tally.oldestLoan, ageOfLoan(place, stamp));
      }
    }
    return tally;
  }

  /** Returns how long a loan has lasted at least. An untimed one is younger than two sweeps. */
  long ageOfLoan(Place<T> place, long stamp) {
    if (!Slot.isLent(stamp)) {
      return 0;
    }
    if (Slot.isTimed(stamp)) {
      return Math.max(0, runner.now() - place.pooled().since);
    }
    boolean seen = place.seenAt >= 0 && Slot.sameLoan(stamp, place.seenStamp);
    return seen ? Math.max(0, runner.now() - place.seenAt) : 0;
  }

  /** Counts an object's latest loans. The time of timed ones is exact, and of others a sample. */
  void countUse(Place<T> place) {
    Slot<T> slot = place.slot();
    if (slot == null) {
      return;
    }
    long now = runner.now();
    long stamp = slot.stamp();
    long total = slot.pooled.heldNanos + (Slot.isTimed(stamp) ? ageOfLoan(place, stamp) : 0);
    long held = Math.max(0, total - place.countedNanos);
    long loans = Slot.loanCount(stamp) - place.countedLoans;
    place.countedNanos += held;
    place.countedLoans += loans;
    if (Slot.isLent(stamp) && !Slot.isTimed(stamp)) {
      // It has been untimed for at most a sweep or two, however long ago the last sample was.
      held += Math.min(now - place.countedAt, 2 * sweepPeriod);
    }
    place.countedAt = now;
    slot.lane.subject.countUse(loans, held, now);
  }
}
