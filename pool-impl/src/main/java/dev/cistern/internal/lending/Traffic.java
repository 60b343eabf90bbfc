package dev.cistern.internal.lending;

/**
 * Tells whether a pool is busy enough for timing its loans to matter. Returners update it without
 * synchronisation: a lost count only delays the fast path.
 */
final class Traffic {
  /** How many timed loans within one window count as heavy use. */
  private static final int HEAVY_USE = 128;

  private final long window;
  private long windowStart;
  private int timedLoans;

  Traffic(long window) {
    this.window = window;
  }

  /** Counts a loan that has just ended, and returns whether use is heavy. */
  boolean countTimedLoan(long now) {
    if (now - windowStart > window) {
      windowStart = now;
      timedLoans = 0;
    }
    return timedLoans >= HEAVY_USE || ++timedLoans >= HEAVY_USE;
  }
}
