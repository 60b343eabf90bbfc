package dev.cistern.pool;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A pool with separate objects for each key, under one {@code maxTotal}. {@code initialSize},
 * {@code minIdle}, {@code maxIdle}, {@code maxWaiters} and {@code maxConcurrentCreations} apply to
 * each key.
 *
 * <p>A key with no objects, waiters or reservation is forgotten, with its counts.
 *
 * @param <K> the type of the keys, which need {@code equals} and {@code hashCode}
 * @param <T> the type of the pooled objects
 */
public interface KeyedObjectPool<K, T> extends ManagedPool {
  /** Returns the lender of a key's objects. It may be kept: it outlives the key being forgotten. */
  Lender<T> forKey(K key);

  /**
   * Like {@link ObjectPool#warmUp} for one key. It evicts nothing: at the cap it waits for room. It
   * fails if it cannot fit beside the unfinished warm-ups of other keys.
   */
  CompletableFuture<Void> warmUp(K key, int objects);

  /** Destroys a key's idle objects. */
  void clear(K key);

  /** Returns a snapshot of a key's counts, if the pool remembers the key. */
  Optional<PoolStats> stats(K key);

  /** Returns a snapshot of the counts of each key that the pool remembers. */
  Map<K, PoolStats> statsByKey();
}
