package dev.cistern.vector.internal.http;

import static java.util.Objects.requireNonNullElse;

import dev.cistern.Cistern;
import dev.cistern.pool.Lease;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.Outage;
import dev.cistern.pool.PoolClosedException;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PoolExhaustedException;
import dev.cistern.pool.PoolTimeoutException;
import dev.cistern.vector.VectorConnection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import okhttp3.HttpUrl;

/** A pool of connections to one host, whose failures are told in a store's terms. */
public final class HostPool {
  private final HttpUrl url;
  private final ConnectionFactory factory;
  private final ObjectPool<VectorConnection> pool;
  private final long maxWaitNanos;

  HostPool(Settings settings, HttpUrl url, boolean discovered, PoolConfig config) {
    this.url = url;
    this.maxWaitNanos = TimeUnit.NANOSECONDS.convert(config.maxWait());
    this.factory = new ConnectionFactory(settings, url, discovered);
    // A wrong key should fail at once, and calls queued for a dead node should move to another.
    this.pool = Cistern.pool(factory, config.toBuilder().outage(Outage.FAIL).build());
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

  /** The key may have changed since an attempt to connect began, so an older one does not count. */
  private Lease<VectorConnection> borrow(Deadline deadline) {
    long since = System.nanoTime();
    while (true) {
      try {
        return borrowOnce(deadline);
      } catch (AttemptFailure e) {
        if (e.failure.kind() != Kind.AUTHENTICATION || factory.hasFailedSince(since)) {
          throw e;
        }
      }
    }
  }

  private Lease<VectorConnection> borrowOnce(Deadline deadline) {
    CompletableFuture<Lease<VectorConnection>> loan =
        pool.borrowAsync(Duration.ofNanos(Math.min(deadline.check(), maxWaitNanos)));
    if (loan.isDone() && !loan.isCompletedExceptionally()) {
      return loan.join();
    }
    Runnable abort = () -> loan.completeExceptionally(Deadline.cancellation());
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
      throw AttemptFailure.unsent(explain(requireNonNullElse(e.getCause(), e)));
    } finally {
      deadline.unwatch(abort);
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
