package dev.cistern.commonspool2;

import static java.util.Objects.requireNonNull;

import dev.cistern.Cistern;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolConfig;
import java.time.Duration;
import java.util.NoSuchElementException;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.PooledObjectFactory;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

/**
 * A Cistern pool behind commons-pool2's {@link org.apache.commons.pool2.ObjectPool}, to stand in
 * for {@code GenericObjectPool}.
 *
 * <p>A borrow throws {@link NoSuchElementException} when it times out or the pool is exhausted,
 * {@link IllegalStateException} when the pool is closed, and the factory's own exception when no
 * object can be made.
 *
 * @param <T> the type of the pooled objects
 */
public final class CisternObjectPool<T> implements org.apache.commons.pool2.ObjectPool<T> {
  private final ObjectPool<T> pool;
  private final CommonsContract<T> contract;
  private final Borrowing<T> borrowing;
  private final int maxIdle;

  /** Makes a pool with commons-pool2's default settings. */
  public CisternObjectPool(PooledObjectFactory<T> factory) {
    this(factory, new GenericObjectPoolConfig<T>());
  }

  /** Makes a pool with converted settings, and logs a warning for each that has no equivalent. */
  public CisternObjectPool(PooledObjectFactory<T> factory, GenericObjectPoolConfig<T> config) {
    this(factory, ConvertedConfig.of(config).logUnmatched());
  }

  private CisternObjectPool(PooledObjectFactory<T> factory, ConvertedConfig settings) {
    this(factory, settings.config(), settings.waitsOnlyWhenAsked());
  }

  /** Makes a pool with Cistern's settings. */
  public CisternObjectPool(PooledObjectFactory<T> factory, PoolConfig config) {
    this(factory, config, false);
  }

  private CisternObjectPool(
      PooledObjectFactory<T> factory, PoolConfig config, boolean waitsOnlyWhenAsked) {
    Wrappers<T> objects = new Wrappers<>(config);
    this.pool = Cistern.pool(new FactoryAdapter<>(factory, objects), config);
    this.contract = new CommonsContract<>(pool, objects);
    this.borrowing = new Borrowing<>(pool, waitsOnlyWhenAsked);
    this.maxIdle = config.maxIdle().orElse(Integer.MAX_VALUE);
  }

  /** Wraps an existing pool. Closing either closes both. */
  public CisternObjectPool(ObjectPool<T> pool) {
    this.pool = requireNonNull(pool, "pool");
    this.contract = new CommonsContract<>(pool, new Wrappers<>());
    this.borrowing = new Borrowing<>(pool, false);
    this.maxIdle = Integer.MAX_VALUE;
  }

  /** Returns the same pool under Cistern's API, for leases, statistics, metrics and resizing. */
  public ObjectPool<T> cistern() {
    return pool;
  }

  @Override
  public T borrowObject() throws Exception {
    return borrowing.from(pool).get();
  }

  /**
   * Like {@link #borrowObject()} with its own deadline. A negative one means none. Zero waits for
   * no other borrower, but does wait for a new object if there is room for one.
   */
  public T borrowObject(Duration maxWait) throws Exception {
    return borrowing.from(pool, maxWait).get();
  }

  @Override
  public void returnObject(T object) {
    pool.returnObject(object);
  }

  @Override
  public void invalidateObject(T object) {
    invalidateObject(object, DestroyMode.NORMAL);
  }

  /**
   * Destroys a lent object on this thread. What {@code destroyObject} throws is thrown as it is,
   * even if it is checked, as {@link org.apache.commons.pool2.ObjectPool} declares.
   */
  @Override
  public void invalidateObject(T object, DestroyMode mode) {
    contract.invalidate(object, mode, () -> pool.invalidateObject(object));
  }

  /**
   * Makes one more idle object and waits for it. Does nothing at {@code maxTotal} or {@code
   * maxIdle}.
   */
  @Override
  public void addObject() throws Exception {
    contract.addObject(pool::stats, maxIdle, pool::warmUp);
  }

  @Override
  public int getNumActive() {
    return pool.stats().active();
  }

  @Override
  public int getNumIdle() {
    return pool.stats().idle();
  }

  /** Destroys the idle objects, and waits for that for at most ten seconds. */
  @Override
  public void clear() {
    pool.clearIdle();
    contract.awaitCleared();
  }

  /** Refuses new loans and clears the pool. Lent objects are destroyed as they come back. */
  @Override
  public void close() {
    contract.close();
  }
}
