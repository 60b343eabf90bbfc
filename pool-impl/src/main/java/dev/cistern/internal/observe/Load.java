package dev.cistern.internal.observe;

/**
 * Measures how many objects are in use on average, which by Little's law is the arrival rate times
 * the hold time. It keeps sums in which the past fades away.
 */
public final class Load {
  private static final double MEMORY_NANOS = 30e9;

  private long fadedAt = -1;
  private double elapsedNanos;
  private double heldNanos;
  private double loans;
  private double losses;

  Load() {}

  /** The measurement starts at the first call. */
  void add(long newLoans, long newHeldNanos, long now) {
    if (fadedAt >= 0 && now > fadedAt) {
      double fade = Math.exp((fadedAt - now) / MEMORY_NANOS);
      elapsedNanos = elapsedNanos * fade + (now - fadedAt);
      heldNanos *= fade;
      loans *= fade;
      losses *= fade;
    }
    fadedAt = now;
    loans += newLoans;
    heldNanos += newHeldNanos;
  }

  void addLoss() {
    losses++;
  }

  /** Returns the mean number that would be in use if no borrower were turned away. */
  double offered() {
    return elapsedNanos == 0 ? 0 : heldNanos / elapsedNanos * (1 + losses / Math.max(1, loans));
  }

  /** Adds room for bursts: the spread of the number in use is about its square root. */
  public static double withHeadroom(double meanInUse) {
    return meanInUse + 2 * Math.sqrt(meanInUse);
  }
}
