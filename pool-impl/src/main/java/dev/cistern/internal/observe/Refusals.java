package dev.cistern.internal.observe;

import dev.cistern.internal.runtime.Clock;
import dev.cistern.pool.ObjectCreationException;
import dev.cistern.pool.PoolClosedException;
import dev.cistern.pool.PoolException;
import dev.cistern.pool.PoolExhaustedException;
import dev.cistern.pool.PoolTimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The reasons why a borrow gets no object. The coordinator picks one, and the exception is built
 * later on the borrower's own thread, so that it has that thread's stack.
 */
public final class Refusals {
  private Refusals() {}

  public static Supplier<PoolException> closed(Subject subject) {
    return () -> new PoolClosedException(subject.describe() + " is closed");
  }

  public static Supplier<PoolException> queueFull(
      Subject subject, int maxWaiters, Occupancy occupancy) {
    return () ->
        new PoolExhaustedException(
            subject.describe()
                + ": no object is free and the queue is at maxWaiters ("
                + maxWaiters
                + "); "
                + occupancy);
  }

  /** Takes what the pool was doing, and why making objects is failing if it is. */
  public static Supplier<PoolException> timeout(
      Subject subject, long waited, Object state, @Nullable Throwable cause) {
    return () ->
        new PoolTimeoutException(
            subject.describe()
                + ": no object after "
                + Clock.format(waited)
                + " ("
                + state
                + ")"
                + (cause == null ? "" : "; making objects is failing: " + cause),
            cause);
  }

  public static Supplier<PoolException> cannotMake(Subject subject, Throwable cause) {
    return () ->
        new ObjectCreationException(
            subject.describe() + ": could not make an object: " + cause, cause);
  }
}
