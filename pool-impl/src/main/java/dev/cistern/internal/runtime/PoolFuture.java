package dev.cistern.internal.runtime;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A future that a static initialiser can wait for; see {@link StaticInitialiser}. */
public class PoolFuture<R extends @Nullable Object> extends CompletableFuture<R> {
  private static final long LOOK_NANOS = 1_000_000;

  protected final UserCode userCode;

  public PoolFuture(UserCode userCode) {
    this.userCode = userCode;
  }

  @Override
  public <U> CompletableFuture<U> newIncompleteFuture() {
    return userCode.needsHelp() ? new PoolFuture<>(userCode) : new CompletableFuture<>();
  }

  @Override
  public R join() {
    help(Clock.NEVER);
    return super.join();
  }

  @Override
  public R get() throws InterruptedException, ExecutionException {
    help(Clock.NEVER);
    return super.get();
  }

  @Override
  public R get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    return super.get(help(unit.toNanos(timeout)), TimeUnit.NANOSECONDS);
  }

  /** Returns how much of the time is left. */
  private long help(long nanos) {
    long left = nanos;
    while (left > 0
        && !isDone()
        && userCode.needsHelp()
        && !Thread.currentThread().isInterrupted()) {
      long start = System.nanoTime();
      if (!userCode.help()) {
        LockSupport.parkNanos(LOOK_NANOS);
      }
      left -= System.nanoTime() - start;
    }
    return left;
  }
}
