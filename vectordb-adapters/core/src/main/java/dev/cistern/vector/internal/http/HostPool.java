package dev.cistern.vector.internal.http;

import static java.util.Objects.requireNonNullElse;

import dev.cistern.Cistern;
import dev.cistern.pool.Lease;
import dev.cistern.pool.ObjectCreationException;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolClosedException;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PoolExhaustedException;
import dev.cistern.pool.PoolTimeoutException;
import dev.cistern.vector.VectorConnection;
import dev.cistern.vector.VectorStoreException;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** A pool of connections to one host, whose failures are told in a store's terms. */
public final class HostPool {
  private final HttpUrl url;
  private final ConnectionFactory factory;
  private final ObjectPool<VectorConnection> pool;
  private final long maxWaitNanos;
  private final Set<Consumer<BackendException>> waiters = ConcurrentHashMap.newKeySet();

  HostPool(Settings settings, HttpUrl url, boolean discovered, PoolConfig config) {
    this.url = url;
    this.maxWaitNanos = TimeUnit.NANOSECONDS.convert(config.maxWait());
    this.factory = new ConnectionFactory(settings, url, discovered, this::failWaiters);
    this.pool = Cistern.pool(factory, config);
  }

  public ObjectPool<VectorConnection> pool() {
    return pool;
  }

  <T> T send(Exchange<T> exchange, Deadline deadline) {
    Lease<VectorConnection> lease = borrow(deadline);
    boolean reusable = false;
    try {
      HttpConnection connection = (HttpConnection) lease.get();
      try {
        T result = connection.send(exchange, deadline);
        reusable = true;
        return result;
      } catch (AttemptFailure e) {
        reusable = !connection.isBroken();
        throw e;
      }
    } finally {
      if (reusable) {
        lease.close();
      } else {
        lease.invalidate();
      }
    }
  }

  CompletableFuture<Void> shutdown() {
    CompletableFuture<Void> done = pool.shutdown();
    factory.cancelProbes();
    return done;
  }

  private Lease<VectorConnection> borrow(Deadline deadline) {
    Lease<VectorConnection> lease;
    do {
      lease = borrowUnlessOutdated(deadline);
    } while (lease == null);
    return lease;
  }

  /** Returns null if all that came back is a failure to connect from before this call waited. */
  private @Nullable Lease<VectorConnection> borrowUnlessOutdated(Deadline deadline) {
    CompletableFuture<Lease<VectorConnection>> loan =
        pool.borrowAsync(Duration.ofNanos(Math.min(deadline.check(), maxWaitNanos)));
    if (loan.isDone() && !loan.isCompletedExceptionally()) {
      return loan.join();
    }
    Runnable abort = () -> loan.completeExceptionally(Deadline.cancellation());
    Consumer<BackendException> waiter = loan::completeExceptionally;
    waiters.add(waiter);
    deadline.watch(abort);
    try {
      return loan.get();
    } catch (InterruptedException e) {
      abort.run();
      if (!loan.isCompletedExceptionally()) {
        loan.join().close();
      }
      throw Deadline.interrupted();
    } catch (ExecutionException e) {
      Throwable failure = requireNonNullElse(e.getCause(), e);
      // failWaiters tells everybody who is waiting at the time, before the pool hears of it. So one
      // that comes from the pool is older than this wait, and the server may be back by now.
      if (failure instanceof ObjectCreationException
          && failure.getCause() instanceof VectorStoreException made
          && made.getCause() instanceof BackendException told
          && told.kind() != Kind.CANCELLED) {
        return null;
      }
      throw AttemptFailure.unsent(explain(failure));
    } finally {
      deadline.unwatch(abort);
      waiters.remove(waiter);
    }
  }

  /**
   * The pool would keep them waiting for a retry. But a wrong key should fail at once, and calls
   * queued for a dead node should move to another.
   */
  private void failWaiters(BackendException failure) {
    if (failure.kind() != Kind.CANCELLED) {
      waiters.forEach(waiter -> waiter.accept(failure));
    }
  }

  public BackendException explain(Throwable failure) {
    if (failure instanceof PoolClosedException) {
      return Failures.closed();
    }
    if (failure instanceof PoolTimeoutException && pool.stats().active() == 0) {
      // Nobody else is using the pool, so the wait was for the server.
      return new BackendException(Kind.TIMEOUT, "no answer from " + url + " in time", 0, failure);
    }
    if (failure instanceof PoolTimeoutException || failure instanceof PoolExhaustedException) {
      return new BackendException(Kind.BUSY, String.valueOf(failure.getMessage()), 0, failure);
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof BackendException known) {
        return known;
      }
    }
    return new BackendException(Kind.UNAVAILABLE, url + ": " + failure.getMessage(), 0, failure);
  }
}
