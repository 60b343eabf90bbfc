package dev.cistern.internal.control;

import dev.cistern.internal.lending.Hooks;
import dev.cistern.internal.lending.LaneLender;
import dev.cistern.internal.lending.Loans;
import dev.cistern.internal.observe.Subject;
import dev.cistern.internal.runtime.Chain;
import dev.cistern.internal.runtime.Timers;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.Quota;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One factory and the objects that it has made: a plain pool, or one key of a keyed pool. */
final class Source<T> extends Chain.Link<Source<T>> {
  static final Quota UNLIMITED = Quota.upTo(Integer.MAX_VALUE);

  final Subject subject;
  final Hooks<T> hooks;
  final Chain<Place<T>> places = new Chain<>();
  final Chain<Tenant<T>> tenants = new Chain<>();

  /** The borrowers that have no share. */
  final Tenant<T> common;

  final BackOff backOff = new BackOff();
  final Spares spares;
  final @Nullable Forecast forecast;
  final Timers.Timer retry;
  final Timers.Timer sweep;

  /** What a keyed pool hands out for this key. */
  @Nullable LaneLender<T> lender;

  /** Whether a keyed pool has dropped this key from its map. */
  boolean forgotten;

  /** How long the latest validation that passed took. */
  long validationNanos;

  long sweptAt;
  long sweepPlannedAt;
  boolean waitedForHolders;
  Census.@Nullable Tally lastTally;

  // The rest is derived.

  /** This source's part of {@link Inventory#total}. */
  final Budget.Account total;

  /** This source's part of {@link Inventory#remaining}. */
  final Budget.Account remaining;

  /** Divides the objects among the tenants. */
  final Budget tenantBudget;

  /**
   * The tenants whose waiters could take an object from outside their lane, first in line first.
   */
  final NavigableSet<Tenant<T>> claimants = new TreeSet<>(Comparator.comparingLong(t -> t.rank));

  /** Idle objects in no lane, freshest first: the stale, and those kept for a reservation. */
  Deque<Place<T>> shelf = new ArrayDeque<>(0);

  /** The jobs that the waiters are counting on, oldest first. */
  Set<Job<T>> promisedJobs = new LinkedHashSet<>(2);

  /** The objects that exist and are not being destroyed. */
  int live;

  int runningJobs;
  int promisedMakes;
  int throttledJobs;
  int overdueValidations;
  int waiting;

  /** How many objects the claimants could take within their quotas, and within reservations. */
  long demand;

  long reservedDemand;

  /** The source's place in the line for capacity; see {@link Budget.Account#rank}. */
  long rank = Budget.UNRANKED;

  boolean onWorklist;

  /** Any thread may make a source. It takes effect when {@link Keys} adopts it. */
  Source(
      Subject subject,
      Hooks<T> hooks,
      Quota quota,
      PoolConfig config,
      Inventory<T> inventory,
      Loans<T> loans,
      Worklist<T> worklist,
      Consumer<Source<T>> sweeper) {
    this.subject = subject;
    this.hooks = hooks;
    this.total = inventory.total.new Account(quota);
    this.remaining = inventory.remaining.new Account(quota);
    this.tenantBudget = new Budget(isKey() ? Integer.MAX_VALUE : config.maxTotal());
    this.spares = new Spares(config.initialSize());
    this.forecast = config.adaptive() ? new Forecast() : null;
    this.retry = new Timers.Timer(() -> worklist.review(this));
    this.sweep = new Timers.Timer(() -> sweeper.accept(this));
    this.common = new Tenant<>(this, subject, UNLIMITED, quota.max(), loans, worklist);
    tenants.add(common);
  }

  boolean isKey() {
    return subject.key != null;
  }

  boolean hasShares() {
    return tenants.size() > 1;
  }

  /** Returns whether its waiters can get an object only by a return to their own lane. */
  boolean isFull() {
    return common.account.used() >= total.limit() && !hasShares() && rank == Budget.UNRANKED;
  }

  /** Returns whether this is a key with nothing to remember but perhaps a back-off. */
  boolean isUnusedKey() {
    return isKey()
        && places.size() == 0
        && !total.hasReservation()
        && runningJobs == 0
        && waiting == 0
        && !spares.isAwaited();
  }

  /** Adds a place and its job to the counts or, given -1, takes them out before they change. */
  void count(Place<T> place, int sign) {
    Job<T> job = place.job;
    boolean destroying = job != null && job.kind == Job.Kind.DESTROY;
    boolean making = job != null && job.kind == Job.Kind.MAKE;
    total.add(sign);
    remaining.add(destroying ? 0 : sign);
    live += making || destroying ? 0 : sign;
    if (job == null) {
      return;
    }
    Source<T> served = job.serves;
    runningJobs += sign;
    served.runningJobs += served == this ? 0 : sign;
    served.throttledJobs += job.throttled ? sign : 0;
    overdueValidations += job.kind == Job.Kind.VALIDATE && job.overdue ? sign : 0;
    if (job.promised) {
      served.promisedMakes += making ? sign : 0;
      boolean unused = sign > 0 ? served.promisedJobs.add(job) : served.promisedJobs.remove(job);
    }
  }

  /** Empties what is derived, so that it can be counted again. */
  void clearDerived() {
    total.enrol();
    remaining.enrol();
    tenantBudget.clear();
    claimants.clear();
    shelf = new ArrayDeque<>(0);
    promisedJobs = new LinkedHashSet<>(2);
    live = runningJobs = promisedMakes = throttledJobs = overdueValidations = waiting = 0;
    demand = reservedDemand = 0;
    rank = Budget.UNRANKED;
    onWorklist = false;
  }

  /**
   * Returns how many more objects the tenants may take now beyond their reservations. A place that
   * a hook is tying up comes out of this common part, so that a hung one cannot spoil a
   * reservation.
   */
  private long commonRoomNow() {
    int tiedUp = runningJobs - promisedJobs.size();
    long lacking = tenantBudget.cap - (long) (total.used() - tiedUp);
    return Math.max(0, tenantBudget.commonRoom() - Math.max(0, Math.min(tiedUp, lacking)));
  }

  /** Returns whether a tenant may now take an object that is in no lane. */
  boolean hasRoomFor(Tenant<T> tenant) {
    return tenant.account.room() > 0 && (tenant.account.roomInReserve() > 0 || commonRoomNow() > 0);
  }

  /** Returns how many more objects the waiters could take now, if there were enough. */
  long objectsWanted() {
    return demand == 0 ? 0 : reservedDemand + Math.min(demand - reservedDemand, commonRoomNow());
  }

  /** Returns how many of some objects would go to the tenant whose waiter came last. */
  long partFor(Tenant<T> tenant, long objects) {
    long reserved = Math.max(0, objects - (reservedDemand - tenant.reservedDemand));
    long ownBurst = (long) tenant.demand - tenant.reservedDemand;
    long othersBurst = demand - reservedDemand - ownBurst;
    long burst = Math.min(tenantBudget.commonRoom(), objects - reservedDemand) - othersBurst;
    return Math.min(tenant.reservedDemand, reserved) + Math.max(0, Math.min(ownBurst, burst));
  }
}
