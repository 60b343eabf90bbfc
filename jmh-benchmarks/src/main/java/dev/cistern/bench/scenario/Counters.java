package dev.cistern.bench.scenario;

import dev.cistern.bench.strategy.Item;

/** A pooled object whose plain fields each count its loans, on cache lines of their own. */
final class Counters extends Item {
  static final int COUNT = 6;

  // 128 bytes apart, since some processors fetch cache lines in pairs.
  private static final int STRIDE = 16;

  private final long[] words = new long[(COUNT + 1) * STRIDE];

  /** Returns whether every counter shows all the earlier loans. */
  boolean allShow(long loans) {
    boolean fresh = true;
    for (int counter = 0; counter < COUNT; counter++) {
      fresh &= words[place(counter)] == loans;
    }
    return fresh;
  }

  void setAll(long loans) {
    for (int counter = 0; counter < COUNT; counter++) {
      set(counter, loans);
    }
  }

  void set(int counter, long loans) {
    words[place(counter)] = loans;
  }

  private static int place(int counter) {
    return (counter + 1) * STRIDE;
  }
}
