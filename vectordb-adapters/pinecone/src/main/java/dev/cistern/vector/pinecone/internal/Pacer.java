package dev.cistern.vector.pinecone.internal;

import java.time.Duration;
import java.util.function.LongSupplier;

/** Spreads work over time, so that all threads together stay under a rate. */
final class Pacer {
  private final long nanosPerItem;
  private final LongSupplier ticker;
  private long nextTurn;

  Pacer(int itemsPerSecond, LongSupplier ticker) {
    this.nanosPerItem = Duration.ofSeconds(1).toNanos() / itemsPerSecond;
    this.ticker = ticker;
    this.nextTurn = ticker.getAsLong();
  }

  /** Books the next turn for so many items, and returns how long it is until then. */
  synchronized Duration book(int items) {
    long now = ticker.getAsLong();
    long wait = Math.max(0, nextTurn - now);
    nextTurn = now + wait + items * nanosPerItem;
    return Duration.ofNanos(wait);
  }
}
