package dev.cistern.bench.report;

import java.util.Map;

/**
 * One strategy's result in one scenario. A figure that was not measured is NaN.
 *
 * @param error half the width of the 95% confidence interval
 * @param bytes the allocation for each cycle
 * @param readings JMH's secondary results by name
 */
record Row(
    String strategy, double score, double error, double bytes, Map<String, Double> readings) {
  boolean isCistern() {
    return strategy.startsWith("cistern");
  }

  boolean isNoPool() {
    return strategy.equals("no-pool");
  }

  /** Plain allocation has no limit and no waiters, so it is a yardstick and not a rival. */
  boolean isRival() {
    return !isCistern() && !isNoPool();
  }

  /**
   * Returns whether the pool is written so that a return happens-before the next loan. Stormpot
   * frees its slot with an opaque store. No measurement can clear it, as x86 orders all stores.
   */
  boolean ordersReturns() {
    return !strategy.startsWith("stormpot");
  }

  /** Returns whether the confidence intervals are known and do not overlap. */
  boolean differsFrom(Row other) {
    return Math.abs(score - other.score) > error + other.error;
  }

  /** Says why this row cannot be told apart from another. */
  String doubt() {
    return Double.isNaN(error) ? "too few iterations to tell" : "within the noise";
  }

  double reading(String name) {
    return readings.getOrDefault(name, Double.NaN);
  }
}
