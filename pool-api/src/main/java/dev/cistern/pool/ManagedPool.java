package dev.cistern.pool;

import java.util.concurrent.CompletableFuture;

/** What plain and keyed pools have in common: watching, retiring objects and shutting down. */
public interface ManagedPool extends AutoCloseable {
  /** Returns the name used in errors, thread names, JMX and metrics. */
  String name();

  /**
   * Returns a key or tenant as this pool writes it in errors, the log, metrics and Flight Recorder.
   *
   * <p>A key may hold a password. So unless {@link PoolConfig#keyNames} says otherwise, only text,
   * numbers, enums, UUIDs, URLs and network addresses are shown, with any credentials in a URL
   * masked. Any other key is its class and a code that tells it from others, as in {@code
   * Login#5f3a9c01}.
   */
  String nameOf(Object key);

  /** Returns the current cap on live objects. Unlike {@link #stats}, it costs nothing. */
  int maxTotal();

  /** Returns a snapshot of the whole pool's counts. */
  PoolStats stats();

  /** Starts telling a listener what happens from now on. */
  void addListener(PoolListener listener);

  /** Stops telling a listener about new events. */
  void removeListener(PoolListener listener);

  /**
   * Changes the limits. Growing serves waiters at once; shrinking destroys idle objects now and
   * lent ones as they return. In a keyed pool {@code minIdle} is per key.
   *
   * @throws IllegalArgumentException if {@code maxTotal} is below 1, {@code minIdle} or the sum of
   *     the reservations
   */
  void resize(int minIdle, int maxTotal);

  /** Destroys the idle objects. */
  void clearIdle();

  /** Destroys the idle objects now, and those being lent or made when they reach the pool. */
  void retireAll();

  /**
   * Refuses new loans, fails the waiters and destroys each object once it is idle.
   *
   * @return a future that completes after the last object has been destroyed
   */
  CompletableFuture<Void> shutdown();

  /** Returns whether {@link #shutdown} or {@link #close} has been called. */
  boolean isClosed();

  /**
   * Calls {@link #shutdown} and waits for it for at most {@link PoolConfig#shutdownGrace}. An
   * interrupt ends the wait and stays set.
   */
  @Override
  void close();
}
