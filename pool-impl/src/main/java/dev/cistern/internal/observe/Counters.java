package dev.cistern.internal.observe;

import dev.cistern.pool.DestroyReason;
import java.util.Arrays;

/** Running totals. */
@SuppressWarnings("EnumOrdinal") // The index never leaves this class.
public final class Counters {
  /** What is counted. */
  public enum Kind {
    LOANS,
    HELD_NANOS,
    WAITS,
    WAIT_NANOS,
    TIMEOUTS,
    REJECTIONS,
    LEAKS,
    CREATED,
    CREATION_NANOS,
    CREATION_FAILURES,
    VALIDATION_FAILURES
  }

  private static final int KINDS = Kind.values().length;
  private static final int REASONS = DestroyReason.values().length;

  private final long[] values = new long[KINDS + REASONS];

  Counters() {}

  Counters copy() {
    Counters copy = new Counters();
    System.arraycopy(values, 0, copy.values, 0, values.length);
    return copy;
  }

  void add(Kind kind, long amount) {
    values[kind.ordinal()] += amount;
  }

  void addDestroyed(DestroyReason reason) {
    values[KINDS + reason.ordinal()]++;
  }

  long get(Kind kind) {
    return values[kind.ordinal()];
  }

  long destroyed(DestroyReason reason) {
    return values[KINDS + reason.ordinal()];
  }

  long destroyed() {
    return Arrays.stream(values, KINDS, values.length).sum();
  }
}
