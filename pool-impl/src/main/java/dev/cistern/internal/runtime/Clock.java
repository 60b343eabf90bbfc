package dev.cistern.internal.runtime;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** A ticker, counted from a start so that times compare without wrapping. */
public final class Clock {
  public static final long NEVER = Long.MAX_VALUE;

  private final LongSupplier ticker;
  private final long origin;
  private final boolean realTime;

  public Clock(LongSupplier ticker, boolean realTime) {
    this.ticker = ticker;
    this.origin = ticker.getAsLong();
    this.realTime = realTime;
  }

  public long now() {
    return Math.max(0, ticker.getAsLong() - origin);
  }

  /** Returns whether sleeping until a time on this clock reaches it. */
  public boolean isRealTime() {
    return realTime;
  }

  /** Adds two times that are not negative, giving {@link #NEVER} on overflow. */
  public static long plus(long time, long nanos) {
    long sum = time + nanos;
    return sum < 0 ? NEVER : sum;
  }

  /** Converts a duration, giving {@link #NEVER} on overflow. */
  public static long nanos(Duration duration) {
    return TimeUnit.NANOSECONDS.convert(duration);
  }

  public static long nanos(Optional<Duration> duration) {
    return duration.map(Clock::nanos).orElse(NEVER);
  }

  /** Writes a span for a message. */
  public static String format(long nanos) {
    return nanos < 10_000_000_000L ? nanos / 1_000_000 + " ms" : nanos / 1_000_000_000 + " s";
  }
}
