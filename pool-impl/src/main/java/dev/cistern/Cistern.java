package dev.cistern;

import dev.cistern.internal.pools.KeyedPool;
import dev.cistern.internal.pools.PlainPool;
import dev.cistern.internal.runtime.SharedBackground;
import dev.cistern.pool.KeyedObjectPool;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PooledObjectFactory;
import dev.cistern.pool.Quota;
import java.util.Map;
import java.util.function.Function;

/** Makes pools. */
public final class Cistern {
  private Cistern() {}

  /** Returns a pool with the default settings. */
  public static <T> ObjectPool<T> pool(PooledObjectFactory<T> factory) {
    return pool(factory, PoolConfig.builder().build());
  }

  /** Returns a pool. */
  public static <T> ObjectPool<T> pool(PooledObjectFactory<T> factory, PoolConfig config) {
    return PlainPool.open(factory, config, SharedBackground::new);
  }

  /**
   * Returns a pool with separate objects for each key, under one {@code maxTotal}.
   *
   * @param factories gives a key's factory. It should be quick and free of side effects: it is
   *     asked again for a forgotten key, and by each thread that races to use a new one
   * @throws IllegalArgumentException if the quota has a reservation; only listed keys can reserve
   */
  public static <K, T> KeyedObjectPool<K, T> keyedPool(
      Function<? super K, ? extends PooledObjectFactory<T>> factories,
      PoolConfig config,
      Quota quotaForEveryKey) {
    return keyedPool(factories, config, quotaForEveryKey, Map.of());
  }

  /**
   * Like {@link #keyedPool(Function, PoolConfig, Quota)}, where some keys have their own quota.
   *
   * @throws IllegalArgumentException if the reservations exceed {@code maxTotal}, or {@code
   *     quotaForOtherKeys} has one
   */
  public static <K, T> KeyedObjectPool<K, T> keyedPool(
      Function<? super K, ? extends PooledObjectFactory<T>> factories,
      PoolConfig config,
      Quota quotaForOtherKeys,
      Map<K, Quota> quotasByKey) {
    return KeyedPool.open(factories, config, quotaForOtherKeys, quotasByKey, SharedBackground::new);
  }
}
