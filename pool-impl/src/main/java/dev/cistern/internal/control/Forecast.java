package dev.cistern.internal.control;

import dev.cistern.internal.observe.Counters;
import dev.cistern.internal.observe.Load;
import dev.cistern.internal.observe.Subject;

/** Adaptive sizing: follows the level and trend of demand, and looks one creation ahead. */
final class Forecast {
  private static final double LEVEL_NANOS = 100e6;
  private static final double TREND_NANOS = 300e6;
  private static final double SHEDDING_NANOS = 3e9;
  private static final double NEGLIGIBLE = 0.01;

  private long updatedAt;
  private long waitNanosSeen;
  private long heldNanosSeen;
  private double level;
  private double trendPerNano;
  private double peak;

  /** Returns how many objects there should be. */
  int update(Subject counters, long now) {
    double elapsed = (double) Math.max(1, now - updatedAt);
    long waitNanos = counters.get(Counters.Kind.WAIT_NANOS);
    long heldNanos = counters.get(Counters.Kind.HELD_NANOS);
    double inUse = (heldNanos - heldNanosSeen) / elapsed;
    // Waiting shows unmet demand, but a queue of short jobs needs far fewer objects than it has
    // members, so it can at most double the estimate in one step.
    double waiting = Math.min((waitNanos - waitNanosSeen) / elapsed, inUse);
    updatedAt = now;
    waitNanosSeen = waitNanos;
    heldNanosSeen = heldNanos;

    double rise = (inUse + waiting - level) * weight(elapsed, LEVEL_NANOS);
    level += rise;
    trendPerNano += (rise / elapsed - trendPerNano) * weight(elapsed, TREND_NANOS);

    double creationNanos =
        (double) counters.get(Counters.Kind.CREATION_NANOS)
            / Math.max(1, counters.get(Counters.Kind.CREATED));
    double growth = Math.max(0, trendPerNano) * (creationNanos + 2 * LEVEL_NANOS);
    double target = level < NEGLIGIBLE ? 0 : Load.withHeadroom(level + Math.min(growth, level));
    peak = Math.max(target, peak * (1 - weight(elapsed, SHEDDING_NANOS)));
    return (int) Math.round(target);
  }

  private static double weight(double elapsed, double memory) {
    return 1 - Math.exp(-elapsed / memory);
  }

  /**
   * Returns how many objects may stay. It sinks slowly, and leaves the last to the idle timeout.
   */
  int ceiling() {
    return (int) Math.ceil(peak + 1 - NEGLIGIBLE);
  }

  boolean isAtRest() {
    return peak < NEGLIGIBLE;
  }
}
