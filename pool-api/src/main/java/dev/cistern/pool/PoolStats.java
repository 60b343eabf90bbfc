package dev.cistern.pool;

import java.time.Duration;

/**
 * A snapshot of the counts of a pool, a key or a tenant. It is taken without stopping the pool, so
 * the counts agree with each other exactly only when nothing is happening. A tenant owns no
 * objects: its idle, total, creation and destruction figures are the pool's.
 */
public interface PoolStats {
  /** Returns the most objects allowed: the pool's current cap, or the quota's maximum. */
  int maxTotal();

  /** Returns the number of objects on loan. */
  int active();

  /** Returns the number of objects not on loan, except those whose validation is overdue. */
  int idle();

  /** Returns the number of places taken under the cap: also objects being made or destroyed. */
  int total();

  /** Returns the number of borrowers waiting. */
  int waiting();

  /** Returns the number of loans so far. */
  long loans();

  /** Returns the number of borrows that queued, however they ended. */
  long waits();

  /** Returns the time that those borrows spent queueing, added up. */
  Duration waitTime();

  /** Returns the number of objects made. */
  long created();

  /** Returns the time spent making those objects, added up. */
  Duration creationTime();

  /** Returns the number of attempts that yielded no usable object. */
  long creationFailures();

  /** Returns the number of objects destroyed. */
  long destroyed();

  /** Returns the number of objects destroyed for one reason. */
  long destroyed(DestroyReason reason);

  /** Returns the number of validations that returned false or threw. */
  long validationFailures();

  /** Returns the number of borrows that reached their deadline. */
  long timeouts();

  /** Returns the number of borrows refused because {@code maxWaiters} were waiting. */
  long rejections();

  /** Returns the number of loans reported as leaks. */
  long leaks();

  /**
   * Returns a size that fits the recent load. By Little's law the mean number of objects in use is
   * the arrival rate times the hold time; this adds twice its square root as room for bursts.
   */
  int suggestedSize();
}
