package dev.cistern.vector.pinecone.internal;

import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Session;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Notices that an index has been made again with another metric. It keeps its host, so searches
 * would go on working with their scores misread. This asks the index's own statistics, so that
 * searches need no control plane.
 */
final class MetricWatch {
  private static final long INTERVAL_NANOS = Duration.ofSeconds(3).toNanos();

  /** The statistics list every namespace, which can be slow. They get 1% of the time at most. */
  private static final int IDLE_PER_BUSY = 100;

  private final DataPlane plane;
  private final Metric expected;
  private final LongSupplier ticker;
  private final AtomicLong due;
  private volatile boolean changed;

  MetricWatch(DataPlane plane, Metric expected, LongSupplier ticker) {
    this.plane = plane;
    this.expected = expected;
    this.ticker = ticker;
    this.due = new AtomicLong(ticker.getAsLong() + INTERVAL_NANOS);
  }

  /** Fails in a way that has the core open the index again, and repeat the call. */
  void check(Session session) {
    long start = ticker.getAsLong();
    long wasDue = due.get();
    // One caller asks, while the others go on.
    if (start - wasDue >= 0 && due.compareAndSet(wasDue, start + INTERVAL_NANOS)) {
      String metric =
          BackendException.emptyIf(
                  BackendException::isOutage,
                  () -> plane.statistics(session, null, Clause.everything()).metric())
              .orElse("");
      changed = !metric.isEmpty() && !metric.equalsIgnoreCase(PineconeSchema.METRICS.of(expected));
      long end = ticker.getAsLong();
      due.set(end + Math.max(INTERVAL_NANOS, IDLE_PER_BUSY * (end - start)));
    }
    if (changed) {
      throw BackendException.badResponse("the index no longer has the metric " + expected);
    }
  }
}
