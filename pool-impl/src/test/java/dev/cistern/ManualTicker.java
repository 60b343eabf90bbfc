package dev.cistern;

import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** Time that moves only when a test says so. */
final class ManualTicker implements LongSupplier {
  // Like System.nanoTime it may start anywhere: this one overflows within most tests.
  private final AtomicLong nanos = new AtomicLong(Long.MAX_VALUE - 50_000_000);
  private final Map<Thread, Long> reads = Collections.synchronizedMap(new WeakHashMap<>());

  @Override
  public long getAsLong() {
    reads.merge(Thread.currentThread(), 1L, Long::sum);
    return nanos.get();
  }

  /** Returns how often the calling thread has read the time. */
  long reads() {
    return reads.getOrDefault(Thread.currentThread(), 0L);
  }

  /** Moves the time and leaves the pool to notice. */
  void jump(Duration time) {
    nanos.addAndGet(time.toNanos());
  }
}
