package dev.cistern.internal.observe;

import static java.util.Objects.requireNonNull;

import dev.cistern.pool.DestroyReason;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PoolStats;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a message or a count is about: a pool, a key or a tenant. Whatever is counted for a key or
 * tenant is also counted for its pool. Any thread may ask for a name, and only the coordinator for
 * counts.
 */
public final class Subject {
  public final String poolName;

  /** The key or tenant; null for a pool. */
  public final @Nullable Object key;

  final @Nullable Subject pool;
  final Counters counters = new Counters();
  final Load load = new Load();
  private final String kind;
  private final Function<Object, String> keyNames;

  private Subject(
      String poolName,
      Function<Object, String> keyNames,
      @Nullable Subject pool,
      String kind,
      @Nullable Object key) {
    this.poolName = poolName;
    this.keyNames = keyNames;
    this.pool = pool;
    this.kind = kind;
    this.key = key;
  }

  public static Subject ofPool(String name, PoolConfig config) {
    return new Subject(name, config.keyNames().orElse(KeyNames::of), null, "", null);
  }

  public Subject forKey(Object newKey) {
    return new Subject(poolName, keyNames, this, "key", newKey);
  }

  public Subject forTenant(String tenant) {
    return new Subject(poolName, keyNames, this, "tenant", tenant);
  }

  /** Runs the user's code, so the coordinator must not call it. Nor the next two. */
  public String nameOf(Object anyKey) {
    try {
      return requireNonNull(keyNames.apply(anyKey));
    } catch (RuntimeException e) {
      return anyKey.getClass().getSimpleName(); // A name is not worth failing for.
    }
  }

  @Nullable String keyName() {
    return key == null ? null : nameOf(key);
  }

  /** Returns the start of a message. */
  public String describe() {
    return "Pool '" + poolName + (key == null ? "" : "', " + kind + " '" + keyName()) + "'";
  }

  void count(Counters.Kind what, long amount) {
    for (Subject each = this; each != null; each = each.pool) {
      each.counters.add(what, amount);
    }
  }

  /** Counts loans, and time on loan, that have not been counted yet. */
  public void countUse(long loans, long heldNanos, long now) {
    for (Subject each = this; each != null; each = each.pool) {
      each.counters.add(Counters.Kind.LOANS, loans);
      each.counters.add(Counters.Kind.HELD_NANOS, heldNanos);
      each.load.add(loans, heldNanos, now);
    }
  }

  void countTurnedAway(Counters.Kind how) {
    for (Subject each = this; each != null; each = each.pool) {
      each.counters.add(how, 1);
      each.load.addLoss();
    }
  }

  void countDestroyed(DestroyReason reason) {
    for (Subject each = this; each != null; each = each.pool) {
      each.counters.addDestroyed(reason);
    }
  }

  public long get(Counters.Kind what) {
    return counters.get(what);
  }

  /** Returns the statistics. A tenant owns no objects, so it takes their counts from its pool. */
  public PoolStats snapshot(Occupancy occupancy, Subject ownerOfObjects, long now) {
    load.add(0, 0, now);
    return new Snapshot(occupancy, counters.copy(), ownerOfObjects.counters.copy(), load.offered());
  }
}
