package dev.cistern.internal.control;

import dev.cistern.internal.lending.LaneLender;
import dev.cistern.internal.runtime.Chain;
import dev.cistern.pool.PoolConfig;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** The root of the coordinator's state: a pool's sources, and the limits that they share. */
final class Inventory<T> {
  final Chain<Source<T>> sources = new Chain<>();

  /** Counts every place under the cap: objects that are live, being made or being destroyed. */
  final Budget total;

  /** Like {@link #total} without those being destroyed: what will be left in a moment. */
  final Budget remaining;

  /** Any thread may find a key here, or add one that is absent. See {@link Keys}. */
  final ConcurrentMap<Object, LaneLender<T>> lendersByKey = new ConcurrentHashMap<>();

  /** Concurrent only because that kind of map stays usable after an error in mid-change. */
  final Map<String, Tenant<T>> sharesByName = new ConcurrentHashMap<>();

  int minIdle;

  /** Whether a shutdown has begun. */
  boolean closing;

  /** How many borrowers have asked so far. */
  long arrivals;

  // The rest is derived.

  /** The sources that would make an object for a waiter if they had a place, in their order. */
  final NavigableSet<Source<T>> forWaiters = new TreeSet<>(Comparator.comparingLong(s -> s.rank));

  /** The sources that would make a spare object if they had a place. They never evict for it. */
  Set<Source<T>> forSpares = new LinkedHashSet<>();

  /** The sources with a warm-up, oldest first. */
  Set<Source<T>> warming = new LinkedHashSet<>();

  /** At least what those need of the unreserved places. */
  long neededByWarmUps;

  /** The borrowers in all queues. */
  int waiting;

  Inventory(PoolConfig config) {
    total = new Budget(config.maxTotal());
    remaining = new Budget(config.maxTotal());
    minIdle = config.minIdle();
  }

  void clearDerived() {
    total.clear();
    remaining.clear();
    forWaiters.clear();
    forSpares = new LinkedHashSet<>();
    warming = new LinkedHashSet<>();
    waiting = 0;
  }

  /** Changes the limits, unless keys or shares have reserved more. */
  void resize(int newMinIdle, int maxTotal) {
    Source<T> first = sources.first();
    total.checkCovers(maxTotal, 0);
    if (first != null && !first.isKey()) {
      first.tenantBudget.checkCovers(maxTotal, 0);
      first.tenantBudget.cap = maxTotal;
    }
    total.cap = maxTotal;
    remaining.cap = maxTotal;
    minIdle = newMinIdle;
  }
}
