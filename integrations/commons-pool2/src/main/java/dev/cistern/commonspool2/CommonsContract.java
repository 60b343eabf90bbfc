package dev.cistern.commonspool2;

import dev.cistern.pool.ManagedPool;
import dev.cistern.pool.ObjectCreationException;
import dev.cistern.pool.PoolClosedException;
import dev.cistern.pool.PoolException;
import dev.cistern.pool.PoolStats;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.commons.pool2.DestroyMode;
import org.jspecify.annotations.Nullable;

/** What commons-pool2's plain and keyed interfaces both promise, kept on a Cistern pool. */
final class CommonsContract<T> {
  static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

  /** How long clearing and closing wait for destroy hooks, which run in the background. */
  private static final Duration DESTROY_WAIT = Duration.ofSeconds(10);

  private final ManagedPool pool;
  private final Wrappers<T> objects;
  // Two additions at once would ask for the same count and make one object between them.
  private final ReentrantLock additions = new ReentrantLock();

  CommonsContract(ManagedPool pool, Wrappers<T> objects) {
    this.pool = pool;
    this.objects = objects;
  }

  /** Returns the exception that commons-pool2 documents for a failed borrow. */
  static Exception translate(PoolException failure) {
    if (failure instanceof PoolClosedException) {
      return new IllegalStateException(failure.getMessage(), failure);
    }
    if (failure instanceof ObjectCreationException
        && failure.getCause() instanceof Unusable object) {
      return new NoSuchElementException(object.getMessage(), object.getCause());
    }
    if (failure instanceof ObjectCreationException
        && failure.getCause() instanceof Exception cause) {
      return cause;
    }
    if (failure instanceof ObjectCreationException && failure.getCause() instanceof Error error) {
      throw error;
    }
    return new NoSuchElementException(failure.getMessage(), failure);
  }

  /** A negative wait is commons-pool2's way of saying no limit. */
  static Duration waitOf(Duration maxWait) {
    return maxWait.isNegative() ? FOREVER : maxWait;
  }

  /** Adds one idle object to the pool or key that {@code stats} describes, if there is room. */
  void addObject(
      Supplier<PoolStats> stats, int maxIdle, IntFunction<CompletableFuture<Void>> warmUp)
      throws Exception {
    additions.lockInterruptibly();
    objects.additions.incrementAndGet();
    try {
      if (pool.isClosed()) {
        throw new PoolClosedException("Pool '" + pool.name() + "' is closed");
      }
      if (!hasRoom(pool.stats())) {
        return;
      }
      PoolStats now = stats.get();
      if (hasRoom(now) && now.idle() < maxIdle) {
        warmUp.apply(usableOrComing(now) + 1).get();
      }
    } catch (PoolException failure) {
      throw translate(failure);
    } catch (ExecutionException failure) {
      if (!(failure.getCause() instanceof PoolException cause)) {
        throw failure;
      }
      // An object that testOnCreate turns down is simply not added.
      if (!(cause.getCause() instanceof Unusable object && object.getCause() == null)) {
        throw translate(cause);
      }
    } finally {
      objects.additions.decrementAndGet();
      additions.unlock();
    }
  }

  private static boolean hasRoom(PoolStats stats) {
    return usableOrComing(stats) < stats.maxTotal();
  }

  /**
   * Has {@code endLoan} invalidate the object in the pool, then destroys it on this thread. A hook
   * may need a lock that this thread holds, so waiting for the background would not do.
   */
  void invalidate(T object, DestroyMode mode, Runnable endLoan) {
    Tracked<T> tracked = objects.lookUp(object);
    if (tracked == null || !tracked.isLent()) {
      endLoan.run();
      return;
    }
    tracked.condemn(mode);
    tracked.destruction.runAfter(endLoan).ifPresent(CommonsContract::<RuntimeException>rethrow);
  }

  /** Declaring the exception would break callers that compile against the bridge's own classes. */
  @SuppressWarnings("unchecked")
  private static <X extends Throwable> void rethrow(Throwable failure) throws X {
    throw (X) failure;
  }

  static <F> F requireFactory(@Nullable F factory) {
    if (factory == null) {
      throw new IllegalArgumentException("The factory must not be null");
    }
    return factory;
  }

  /** As in commons-pool2, a pool that takes objects back cannot blame their late holders. */
  void refuseUnlessReclaiming(IllegalStateException notOnLoan) {
    if (!objects.poolEndsLoans()) {
      throw notOnLoan;
    }
  }

  /** Waits until the objects that have just been cleared are destroyed. */
  void awaitCleared() {
    PoolStats before = pool.stats();
    long target = before.destroyed() + beingDestroyed(before);
    await(
        () -> {
          PoolStats now = pool.stats();
          return beingDestroyed(now) <= 0 || now.destroyed() >= target;
        });
  }

  /** Shuts down and waits for the idle objects to be destroyed, but not for loans or makes. */
  void close() {
    CompletableFuture<Void> finished = pool.shutdown();
    await(
        () -> {
          PoolStats now = pool.stats();
          return finished.isDone() || (now.total() > 0 && existing(now) <= now.active());
        });
  }

  private static int existing(PoolStats stats) {
    return (int) (stats.created() - stats.destroyed());
  }

  private static int beingDestroyed(PoolStats stats) {
    return existing(stats) - stats.active() - stats.idle();
  }

  private static int usableOrComing(PoolStats stats) {
    return stats.active() + stats.idle() + Math.max(0, stats.total() - existing(stats));
  }

  /** Polls, because the pool signals only the end of its last object. An interrupt stays set. */
  private static void await(BooleanSupplier done) {
    long start = System.nanoTime();
    while (!done.getAsBoolean()
        && !Thread.currentThread().isInterrupted()
        && System.nanoTime() - start < DESTROY_WAIT.toNanos()) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
    }
  }
}
