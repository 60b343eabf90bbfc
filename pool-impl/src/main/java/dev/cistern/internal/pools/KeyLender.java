package dev.cistern.internal.pools;

import dev.cistern.internal.control.Management;
import dev.cistern.internal.lending.Lane;
import dev.cistern.internal.lending.LaneLender;
import dev.cistern.pool.PoolStats;

/** The lender of one key or tenant. */
class KeyLender<T> extends LaneLender<T> {
  private static final int HINT_ROWS =
      Math.min(64, Integer.highestOneBit(8 * Runtime.getRuntime().availableProcessors() - 1));

  final Management<T> management;

  KeyLender(Lane<T> lane, Management<T> management) {
    super(lane, HINT_ROWS);
    this.management = management;
  }

  @Override
  public final PoolStats stats() {
    return management.stats(this);
  }
}
