package dev.cistern.internal.observe;

import dev.cistern.internal.runtime.Clock;

/**
 * What the objects and borrowers of a pool, key or tenant are doing at one moment.
 *
 * @param overdue the objects whose validation is taking too long for them to count as idle
 * @param oldestLoan in nanoseconds, if anything is on loan
 */
public record Occupancy(
    int maxTotal,
    int total,
    int active,
    int idle,
    int overdue,
    int makingOrDestroying,
    int waiting,
    long oldestLoan) {

  @Override
  public String toString() {
    return "active="
        + active
        + ", idle="
        + idle
        + (overdue == 0 ? "" : ", slow to validate=" + overdue)
        + ", making or destroying="
        + makingOrDestroying
        + ", max="
        + maxTotal
        + ", waiting="
        + waiting
        + (active == 0 ? "" : ", oldest loan=" + Clock.format(oldestLoan));
  }
}
