package dev.cistern.commonspool2;

import dev.cistern.pool.Lease;
import dev.cistern.pool.Lender;
import dev.cistern.pool.ManagedPool;
import dev.cistern.pool.ObjectCreationException;
import dev.cistern.pool.PoolException;
import dev.cistern.pool.PoolExhaustedException;
import dev.cistern.pool.PoolStats;
import dev.cistern.pool.PoolTimeoutException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Borrows from a pool or a key so that it waits and fails when commons-pool2 would. */
final class Borrowing<T> {
  private static final long POLL_MILLIS = 5;

  private final ManagedPool pool;
  private final boolean waitsOnlyWhenAsked;

  /** For {@code waitsOnlyWhenAsked}, see {@link ConvertedConfig#waitsOnlyWhenAsked}. */
  Borrowing(ManagedPool pool, boolean waitsOnlyWhenAsked) {
    this.pool = pool;
    this.waitsOnlyWhenAsked = waitsOnlyWhenAsked;
  }

  Lease<T> from(Lender<T> lender) throws Exception {
    try {
      return lender.borrow();
    } catch (PoolException failure) {
      throw CommonsContract.translate(failure);
    }
  }

  Lease<T> from(Lender<T> lender, Duration maxWait) throws Exception {
    try {
      if (maxWait.isZero()) {
        return withoutQueueing(lender);
      }
      Duration wait = CommonsContract.waitOf(maxWait);
      return waitsOnlyWhenAsked ? polling(lender, wait) : lender.borrow(wait);
    } catch (PoolException failure) {
      throw CommonsContract.translate(failure);
    }
  }

  /** To commons-pool2 a zero wait means: for no other borrower, but still for a new object. */
  private Lease<T> withoutQueueing(Lender<T> lender)
      throws InterruptedException, ExecutionException {
    Optional<Lease<T>> ready = lender.tryBorrow();
    if (ready.isEmpty()) {
      PoolStats now = lender.stats();
      ready = isExhausted(now) ? ready : awaitNewObject(lender, now.creationFailures());
    }
    if (ready.isPresent()) {
      return ready.get();
    }
    try {
      return lender.borrow(Duration.ZERO); // For the pool's own account of what is wrong.
    } catch (PoolTimeoutException timeout) {
      Throwable cause = timeout.getCause();
      if (cause == null || isExhausted(lender.stats())) {
        throw timeout;
      }
      throw new ObjectCreationException("Could not make an object: " + cause, cause);
    }
  }

  /** Waits until making fails or others have taken all the room, within the pool's own deadline. */
  private Optional<Lease<T>> awaitNewObject(Lender<T> lender, long earlierFailures)
      throws InterruptedException, ExecutionException {
    CompletableFuture<Lease<T>> borrowed = lender.borrowAsync();
    while (true) {
      try {
        return Optional.of(borrowed.get(POLL_MILLIS, TimeUnit.MILLISECONDS));
      } catch (TimeoutException notYet) {
        PoolStats now = lender.stats();
        boolean hopeless = now.creationFailures() > earlierFailures || isExhausted(now);
        if (hopeless && borrowed.cancel(false)) {
          return Optional.empty();
        }
      } catch (InterruptedException interrupt) {
        if (!borrowed.cancel(false) && !borrowed.isCompletedExceptionally()) {
          borrowed.join().close();
        }
        throw interrupt;
      } catch (ExecutionException failure) {
        if (failure.getCause() instanceof PoolException cause) {
          throw cause;
        }
        throw failure;
      }
    }
  }

  private boolean isExhausted(PoolStats lender) {
    return isAllLent(lender) || isAllLent(pool.stats());
  }

  private static boolean isAllLent(PoolStats stats) {
    return stats.active() >= stats.maxTotal();
  }

  /** Waits in a pool that has no queue. */
  private Lease<T> polling(Lender<T> lender, Duration maxWait) throws InterruptedException {
    long start = System.nanoTime();
    Duration left = maxWait;
    while (true) {
      try {
        return lender.borrow(left);
      } catch (PoolExhaustedException refusal) {
        TimeUnit.MILLISECONDS.sleep(POLL_MILLIS);
        left = maxWait.minusNanos(System.nanoTime() - start);
        if (left.isNegative()) {
          throw refusal;
        }
      }
    }
  }
}
