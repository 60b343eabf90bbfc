package dev.cistern.bench.strategy;

import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.CompilerControl;
import org.openjdk.jmh.infra.Blackhole;

/**
 * An open, full pool. A fork loads one implementation, so the JIT compiler inlines these methods
 * and the interface costs nothing.
 *
 * @param <H> what the pool gives a borrower
 */
public interface Contender<H> {
  /** Borrows, waiting if need be. */
  H borrow() throws Exception;

  /** Returns the object that a handle stands for. */
  Item item(H handle);

  /** Ends a loan, on any thread. */
  void release(H handle) throws Exception;

  /** Starts shutting the pool down. */
  default void close() throws Exception {}

  /** Borrows one object, works on it and gives it back. */
  @CompilerControl(CompilerControl.Mode.INLINE)
  default void cycle(Cost hold, Blackhole sink) throws Exception {
    H handle = borrow();
    try {
      hold.spendOn(item(handle), sink);
    } finally {
      release(handle);
    }
  }

  /** Holds four objects at once, and gives them back in reverse order. */
  @CompilerControl(CompilerControl.Mode.INLINE)
  default void nested(Cost hold, Blackhole sink) throws Exception {
    // An exception ends the fork, so there is nothing for a finally block to save.
    H first = borrow();
    H second = borrow();
    H third = borrow();
    H fourth = borrow();
    hold.spendOn(item(first), sink);
    hold.spendOn(item(second), sink);
    hold.spendOn(item(third), sink);
    hold.spendOn(item(fourth), sink);
    release(fourth);
    release(third);
    release(second);
    release(first);
  }

  /** A pool that can refuse at once. */
  interface Polling<H> extends Contender<H> {
    /** Borrows if an object is free. Null is a refusal, so that no wrapper is measured. */
    @Nullable H tryBorrow() throws Exception;
  }

  /** A pool that lends without blocking. */
  interface Async<H> extends Contender<H> {
    /** Starts a cycle. The future is done once the object is back. */
    Future<?> submit(Cost hold, Blackhole sink);

    @Override
    @CompilerControl(CompilerControl.Mode.INLINE)
    default void cycle(Cost hold, Blackhole sink) throws Exception {
      Future<?> done = submit(hold, sink);
      // Another thread may be running the callback. Parking would charge the pool for a wake-up.
      while (!done.isDone()) {
        Thread.onSpinWait();
      }
      done.get();
    }
  }

  /** A pool with keys. The methods that take no key use the first. */
  interface Keyed<H> extends Contender<H> {
    /** Runs a cycle on one key's objects. */
    void cycle(String key, Cost hold, Blackhole sink) throws Exception;
  }
}
