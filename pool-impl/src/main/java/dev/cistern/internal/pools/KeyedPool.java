package dev.cistern.internal.pools;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.control.Coordinator;
import dev.cistern.internal.control.Management;
import dev.cistern.internal.lending.LaneLender;
import dev.cistern.internal.runtime.Background;
import dev.cistern.pool.KeyedObjectPool;
import dev.cistern.pool.Lender;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PoolStats;
import dev.cistern.pool.PooledObjectFactory;
import dev.cistern.pool.Quota;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** A pool with a factory, and a lender, for each key. */
public final class KeyedPool<K, T> implements KeyedObjectPool<K, T>, Managed<T> {
  private final Management<T> management;
  private final Map<Object, LaneLender<T>> lenders;
  private final Function<? super K, ? extends PooledObjectFactory<T>> factories;
  private final Quota quotaForOtherKeys;
  private final Map<K, Quota> quotasByKey;

  private KeyedPool(
      Management<T> management,
      Function<? super K, ? extends PooledObjectFactory<T>> factories,
      Quota quotaForOtherKeys,
      Map<K, Quota> quotasByKey) {
    this.management = management;
    this.lenders = management.lendersByKey();
    this.factories = factories;
    this.quotaForOtherKeys = quotaForOtherKeys;
    this.quotasByKey = Map.copyOf(quotasByKey);
  }

  public static <K, T> KeyedPool<K, T> open(
      Function<? super K, ? extends PooledObjectFactory<T>> factories,
      PoolConfig config,
      Quota quotaForOtherKeys,
      Map<K, Quota> quotasByKey,
      Background.Factory backgrounds) {
    requireNonNull(factories, "factories");
    if (quotaForOtherKeys.reserved() > 0) {
      throw new IllegalArgumentException(
          "Only keys listed in quotasByKey can reserve objects, but the quota for all others is "
              + quotaForOtherKeys);
    }
    Management<T> management =
        new Coordinator<T>(config, factories.getClass(), backgrounds).management;
    KeyedPool<K, T> pool = new KeyedPool<>(management, factories, quotaForOtherKeys, quotasByKey);
    // Keys with a reservation exist from the start.
    management.start(
        pool,
        pool.quotasByKey.entrySet().stream()
            .filter(each -> each.getValue().reserved() > 0)
            .map(each -> pool.newSource(each.getKey()))
            .toList());
    return pool;
  }

  private LaneLender<T> newSource(K key) {
    PooledObjectFactory<T> factory =
        requireNonNull(
            factories.apply(key),
            () -> "Pool '" + name() + "': no factory for key '" + nameOf(key) + "'");
    Quota quota = quotasByKey.getOrDefault(key, quotaForOtherKeys);
    return management.newSource(key, factory, quota, lane -> new KeyLender<>(lane, management));
  }

  @Override
  public Management<T> management() {
    return management;
  }

  @Override
  public LaneLender<T> forKey(K key) {
    LaneLender<T> lender = lenders.get(requireNonNull(key, "key"));
    return lender != null ? lender : management.addKey(key, newSource(key));
  }

  @Override
  public CompletableFuture<Void> warmUp(K key, int objects) {
    return management.warmUp(forKey(key), objects);
  }

  @Override
  public void clear(K key) {
    LaneLender<T> lender = lenders.get(requireNonNull(key, "key"));
    if (lender != null) {
      management.clearIdle(lender);
    }
  }

  @Override
  public Optional<PoolStats> stats(K key) {
    return Optional.ofNullable(lenders.get(requireNonNull(key, "key"))).map(Lender::stats);
  }

  @Override
  @SuppressWarnings("unchecked") // Every source of this pool was made from a K.
  public Map<K, PoolStats> statsByKey() {
    Map<K, PoolStats> stats = new LinkedHashMap<>();
    management.statsByKey().forEach(each -> stats.put((K) each.getKey(), each.getValue()));
    return Collections.unmodifiableMap(stats);
  }
}
