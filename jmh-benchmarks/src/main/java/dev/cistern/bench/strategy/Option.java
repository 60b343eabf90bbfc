package dev.cistern.bench.strategy;

/** A feature that is turned on. */
public enum Option {
  NONE,
  /** Activation before each loan and passivation after it. */
  HOOKS,
  /** Those hooks, and validation before each loan. */
  TEST_ON_BORROW,
  /** Validation only of an object that may have been idle for a second. */
  VALIDATOR,
  /** Borrowers are served in order of arrival. */
  FIFO,
  /** Objects are retired at a certain age. */
  LIFETIME,
  /** A long loan is reported with the borrower's stack. */
  LEAKS,
  /** Micrometer meters. Rivals' counts are read only when scraped, so they run unchanged. */
  METRICS;

  boolean runsHooks() {
    return this == HOOKS || this == TEST_ON_BORROW;
  }
}
