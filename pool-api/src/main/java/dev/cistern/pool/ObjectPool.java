package dev.cistern.pool;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * A pool of interchangeable objects. Every method is safe to call from any thread.
 *
 * <p>What every kind of pool guarantees is listed in the manual, in {@code docs/pool.md}.
 *
 * @param <T> the type of the pooled objects
 */
public interface ObjectPool<T> extends Lender<T>, ManagedPool {
  /**
   * Borrows a bare object, to be given to {@link #returnObject} or {@link #invalidateObject}. This
   * is weaker than a lease: a second return cannot be told from the next holder's.
   */
  T borrowObject() throws InterruptedException;

  /** Like {@link #borrowObject()} with its own deadline. */
  T borrowObject(Duration maxWait) throws InterruptedException;

  /**
   * Gives back an object that {@link #borrowObject} lent.
   *
   * @throws IllegalStateException if the object is not on loan from this pool
   */
  void returnObject(T object);

  /**
   * Has an object that {@link #borrowObject} lent destroyed.
   *
   * @throws IllegalStateException if the object is not on loan from this pool
   */
  void invalidateObject(T object);

  /**
   * Makes objects in the background until that many exist.
   *
   * @return a future that completes then, or fails with an {@link ObjectCreationException}
   * @throws IllegalArgumentException if {@code objects} is negative or above {@code maxTotal}
   */
  CompletableFuture<Void> warmUp(int objects);

  /**
   * Returns a tenant's share of this pool's objects. Asking again with an equal quota returns the
   * same share until it is closed.
   *
   * @throws IllegalArgumentException if the tenant has a different quota, or the reservations would
   *     exceed {@code maxTotal}
   */
  Share<T> share(String tenant, Quota quota);
}
