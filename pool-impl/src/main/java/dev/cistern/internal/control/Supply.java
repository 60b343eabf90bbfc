package dev.cistern.internal.control;

import dev.cistern.internal.runtime.CommandRunner;
import dev.cistern.internal.runtime.Timers;
import org.jspecify.annotations.Nullable;

/** Decides when to validate and make objects, and which source gets a free place under the cap. */
record Supply<T>(
    CommandRunner runner,
    Timers timers,
    Inventory<T> inventory,
    Worklist<T> worklist,
    Lifecycle<T> lifecycle,
    WarmUps<T> warmUps,
    int maxConcurrentCreations) {

  /** Starts the validations that a source's waiters need, and puts it in line for any places. */
  void plan(Source<T> source) {
    if (source.rank != Budget.UNRANKED) {
      inventory.forWaiters.remove(source);
      source.rank = Budget.UNRANKED;
    }
    if (!inventory.forSpares.isEmpty()) {
      inventory.forSpares.remove(source);
    }
    if (inventory.closing || source.forgotten) {
      return;
    }
    warmUps.completeThoseThatAreDone(source);
    if (source.isUnusedKey()) {
      worklist.sweepSoon(source); // With no object, nothing else would ask for a sweep.
    }
    long unmet = source.objectsWanted() - source.promisedJobs.size();
    for (; unmet > 0 && !source.shelf.isEmpty() && !prefersNewObjects(source); unmet--) {
      lifecycle.validate(source.shelf.removeFirst());
    }
    if (unmet > 0) {
      if (mayMake(source, true)) {
        source.rank = source.total.rank(source.claimants.first().firstNumber());
        inventory.forWaiters.add(source);
      }
    } else if (source.spares.wantsMore(source.live + source.promisedMakes, inventory.minIdle)
        && mayMake(source, source.spares.isAwaited())) {
      if (source.total.roomInReserve() > 0 && source.total.room() > 0) {
        makeSpare(source);
      } else {
        inventory.forSpares.add(source);
      }
    }
  }

  /** When one idle connection has gone silent, the others probably have too. */
  private boolean prefersNewObjects(Source<T> source) {
    return source.overdueValidations > 0 && source.total.room() > 0 && mayMake(source, true);
  }

  private boolean mayMake(Source<T> source, boolean awaited) {
    if (source.total.roomInQuota() == 0 || source.throttledJobs >= maxConcurrentCreations) {
      return false;
    }
    long retryAt = source.backOff.retryAt(awaited);
    if (retryAt > 0 && runner.now() < retryAt) {
      timers.set(source.retry, retryAt);
      return false;
    }
    return true;
  }

  void startMaking() {
    while (!inventory.forWaiters.isEmpty() && inventory.forWaiters.first().total.room() > 0) {
      Source<T> source = inventory.forWaiters.first();
      lifecycle.make(source);
      plan(source);
    }
    while (inventory.forWaiters.isEmpty() && !inventory.forSpares.isEmpty()) {
      Source<T> source = inventory.forSpares.iterator().next();
      if (source.total.room() == 0) {
        return;
      }
      inventory.forSpares.remove(source);
      makeSpare(source);
    }
  }

  private void makeSpare(Source<T> source) {
    source.spares.extra = Math.max(0, source.spares.extra - 1);
    lifecycle.make(source);
  }

  /** Returns the key whose waiter can be served only by destroying another key's object, if any. */
  @Nullable Source<T> evictor() {
    Source<T> first = inventory.forWaiters.isEmpty() ? null : inventory.forWaiters.first();
    return first != null && first.isKey() && first.total.room() == 0 ? first : null;
  }

  /** Returns how many of a tenant's waiters can be served without anybody returning an object. */
  long objectsComingFor(Tenant<T> tenant) {
    Source<T> source = tenant.source;
    long room = source.total.room();
    boolean othersHaveIdle = worklist.donors.size() > (tenant.isDonor ? 1 : 0);
    if (source.isKey() && othersHaveIdle && !mayMake(source, true)) {
      room = (long) source.total.limit() - source.total.used();
    }
    return source.partFor(tenant, room + source.shelf.size() + source.runningJobs);
  }
}
