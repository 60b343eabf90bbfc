package dev.cistern.internal.control;

import dev.cistern.internal.lending.Lane;
import dev.cistern.internal.lending.Loans;
import dev.cistern.internal.observe.Subject;
import dev.cistern.internal.runtime.Chain;
import dev.cistern.internal.runtime.Timers;
import dev.cistern.pool.Quota;
import dev.cistern.pool.Share;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The coordinator's side of a {@link Lane}: a group of borrowers, their queue and their quota. Each
 * share is a tenant, and so are the borrowers of a source that have no share.
 *
 * <p>A tenant keeps the objects that it has used until another needs them. Its quota limits how
 * many it keeps, so a borrow never has to count.
 */
final class Tenant<T> extends Chain.Link<Tenant<T>> {
  final Source<T> source;
  final Lane<T> lane;
  final Quota quota;
  final Chain<Ticket<T>> queue = new Chain<>();

  /** Rings when newcomers may no longer overtake the oldest waiter. */
  final Timers.Timer overtakingEnds;

  /** What the pool hands out for this tenant's name. */
  @Nullable Share<T> handle;

  boolean closed;
  Census.@Nullable Tally lastTally;

  // The rest is derived.

  /** This tenant's part of {@link Source#tenantBudget}. */
  final Budget.Account account;

  /** The objects in a share's lane. The common tenant has no need of the list. */
  Set<Place<T>> places = new LinkedHashSet<>(0);

  /** Whether the oldest waiter has been woken to compete for an object and has yet to do so. */
  boolean nudging;

  /** This tenant's part of the source's fields of the same names. */
  int demand;

  int reservedDemand;

  /** The tenant's place in {@link Source#claimants}; see {@link Budget.Account#rank}. */
  long rank = Budget.UNRANKED;

  boolean onWorklist;

  /** Whether it is among the {@link Worklist#donors}, and what orders it there. */
  boolean isDonor;

  long usedAt;
  long donorNumber;

  Tenant(
      Source<T> source,
      Subject subject,
      Quota quota,
      int mostObjects,
      Loans<T> loans,
      Worklist<T> worklist) {
    this.source = source;
    this.quota = quota;
    this.account = source.tenantBudget.new Account(quota);
    this.lane = new Lane<>(this, subject, loans, source.hooks, mostObjects);
    this.overtakingEnds = new Timers.Timer(() -> worklist.review(this));
  }

  @SuppressWarnings("unchecked") // The constructor above is the only one that makes lanes.
  static <T> Tenant<T> of(Lane<T> lane) {
    return (Tenant<T>) lane.tenant;
  }

  /** Adds an object in this tenant's lane to the counts or, given -1, takes it out. */
  void count(Place<T> place, int sign) {
    account.add(sign);
    if (this != source.common) {
      boolean unused = sign > 0 ? places.add(place) : places.remove(place);
    }
  }

  /** Empties what is derived, so that it can be counted again. */
  void clearDerived() {
    account.enrol();
    places = new LinkedHashSet<>(0);
    nudging = onWorklist = isDonor = false;
    demand = reservedDemand = 0;
    rank = Budget.UNRANKED;
  }

  /** Returns the number of the oldest waiter, or UNRANKED. */
  long firstNumber() {
    Ticket<T> first = queue.first();
    return first == null ? Budget.UNRANKED : first.waiter.number;
  }
}
