package dev.cistern.pool;

/**
 * What becomes of waiting borrowers while making objects fails.
 *
 * <p>Where they fail, they get an {@link ObjectCreationException}. One failure may be bad luck, so
 * it fails only the oldest waiter. When the next attempt fails too, and none from before the first
 * failure is still running, all the others fail together.
 */
public enum Outage {
  /** They fail if the pool or key has no object at all. Otherwise they wait for a return. */
  FAIL_IF_EMPTY,
  /** They fail even while other objects are on loan. For callers that can go elsewhere. */
  FAIL,
  /** They wait until their deadline, while the pool keeps trying. This rides out a restart. */
  WAIT
}
