package dev.cistern.commonspool2;

import static java.util.Objects.requireNonNull;

import dev.cistern.Cistern;
import dev.cistern.pool.KeyedObjectPool;
import dev.cistern.pool.Lease;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PoolStats;
import dev.cistern.pool.Quota;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.KeyedPooledObjectFactory;
import org.apache.commons.pool2.impl.GenericKeyedObjectPoolConfig;
import org.jspecify.annotations.Nullable;

/**
 * A keyed Cistern pool behind commons-pool2's {@link org.apache.commons.pool2.KeyedObjectPool}, to
 * stand in for {@code GenericKeyedObjectPool}. It fails as {@link CisternObjectPool} does.
 *
 * @param <K> the type of the keys
 * @param <T> the type of the pooled objects
 */
public final class CisternKeyedObjectPool<K, T>
    implements org.apache.commons.pool2.KeyedObjectPool<K, T> {
  private final KeyedObjectPool<K, T> pool;
  private final CommonsContract<T> contract;
  private final Borrowing<T> borrowing;
  private final LoanBook<T> loans;

  /** Makes a pool with commons-pool2's default settings. */
  public CisternKeyedObjectPool(KeyedPooledObjectFactory<K, T> factory) {
    this(factory, new GenericKeyedObjectPoolConfig<T>());
  }

  /** Makes a pool with converted settings, and logs a warning for each that has no equivalent. */
  public CisternKeyedObjectPool(
      KeyedPooledObjectFactory<K, T> factory, GenericKeyedObjectPoolConfig<T> config) {
    this(factory, ConvertedConfig.of(config).logUnmatched());
  }

  private CisternKeyedObjectPool(KeyedPooledObjectFactory<K, T> factory, ConvertedConfig settings) {
    this(factory, settings.config(), settings.quota(), settings.waitsOnlyWhenAsked());
  }

  /** Makes a pool with Cistern's settings and one quota for every key. */
  public CisternKeyedObjectPool(
      KeyedPooledObjectFactory<K, T> factory, PoolConfig config, Quota quota) {
    this(factory, config, quota, false);
  }

  private CisternKeyedObjectPool(
      KeyedPooledObjectFactory<K, T> factory,
      PoolConfig config,
      Quota quota,
      boolean waitsOnlyWhenAsked) {
    Wrappers<T> objects = new Wrappers<>(config);
    this.pool = Cistern.keyedPool(KeyFactory.adapters(factory, objects), config, quota);
    this.contract = new CommonsContract<>(pool, objects);
    this.borrowing = new Borrowing<>(pool, waitsOnlyWhenAsked);
    this.loans = objects;
  }

  /** Wraps an existing pool, at the cost of a map update per loan. Closing either closes both. */
  public CisternKeyedObjectPool(KeyedObjectPool<K, T> pool) {
    this.pool = requireNonNull(pool, "pool");
    this.contract = new CommonsContract<>(pool, new Wrappers<>());
    this.borrowing = new Borrowing<>(pool, false);
    this.loans = new LoanBook.InMap<>();
  }

  /** Returns the same pool under Cistern's API, for leases, statistics, metrics and resizing. */
  public KeyedObjectPool<K, T> cistern() {
    return pool;
  }

  @Override
  public T borrowObject(K key) throws Exception {
    return lend(key, borrowing.from(pool.forKey(key)));
  }

  /** Like {@link CisternObjectPool#borrowObject(Duration)} for one key. */
  public T borrowObject(K key, Duration maxWait) throws Exception {
    return lend(key, borrowing.from(pool.forKey(key), maxWait));
  }

  private T lend(K key, Lease<T> lease) {
    T object = lease.get();
    loans.open(object, new LoanBook.Loan<>(key, lease));
    return object;
  }

  @Override
  public void returnObject(K key, T object) {
    Lease<T> lease = settle(key, object);
    if (lease != null) {
      lease.close();
    }
  }

  @Override
  public void invalidateObject(K key, T object) {
    invalidateObject(key, object, DestroyMode.NORMAL);
  }

  /**
   * Destroys a lent object on this thread. What {@code destroyObject} throws is thrown as it is,
   * even if it is checked, as {@link org.apache.commons.pool2.KeyedObjectPool} declares.
   */
  @Override
  public void invalidateObject(K key, T object, DestroyMode mode) {
    Lease<T> lease = settle(key, object);
    if (lease != null) {
      contract.invalidate(object, mode, lease::invalidate);
    }
  }

  /** Returns the object's running lease, or null if the pool may have taken the object back. */
  private @Nullable Lease<T> settle(K key, T object) {
    LoanBook.Loan<T> loan = loans.find(object);
    if (loan != null) {
      if (!loan.key().equals(key)) {
        throw new IllegalStateException("The object was borrowed under another key");
      }
      loans.settle(object, loan);
      if (loan.claim()) {
        return loan.lease();
      }
    }
    contract.refuseUnlessReclaiming(
        new IllegalStateException("The object is not on loan from pool '" + pool.name() + "'"));
    return null;
  }

  /** Makes one more idle object and waits for it. Does nothing when the key or pool is full. */
  @Override
  public void addObject(K key) throws Exception {
    // GenericKeyedObjectPool, unlike the plain pool, adds beyond its limit on idle objects.
    contract.addObject(
        () -> pool.forKey(key).stats(), Integer.MAX_VALUE, objects -> pool.warmUp(key, objects));
  }

  /** Returns the keys that have objects or borrowers. */
  @Override
  public List<K> getKeys() {
    List<K> keys = new ArrayList<>();
    // The pool remembers an unused key for a while.
    pool.statsByKey()
        .forEach(
            (key, stats) -> {
              if (stats.total() > 0 || stats.waiting() > 0) {
                keys.add(key);
              }
            });
    return keys;
  }

  @Override
  public int getNumActive() {
    return pool.stats().active();
  }

  @Override
  public int getNumActive(K key) {
    return count(key, PoolStats::active);
  }

  @Override
  public int getNumIdle() {
    return pool.stats().idle();
  }

  @Override
  public int getNumIdle(K key) {
    return count(key, PoolStats::idle);
  }

  /** Not through forKey, which would add an unknown key and make its minIdle objects. */
  private int count(K key, ToIntFunction<PoolStats> which) {
    return pool.stats(key).map(which::applyAsInt).orElse(0);
  }

  /** Destroys the idle objects, and waits for that for at most ten seconds. */
  @Override
  public void clear() {
    pool.clearIdle();
    contract.awaitCleared();
  }

  /** Like {@link #clear()} for one key. */
  @Override
  public void clear(K key) {
    pool.clear(key);
    contract.awaitCleared();
  }

  /** Refuses new loans and clears the pool. Lent objects are destroyed as they come back. */
  @Override
  public void close() {
    contract.close();
  }
}
