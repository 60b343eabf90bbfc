package dev.cistern.vector.qdrant.internal;

import java.util.List;
import java.util.function.Function;

/**
 * What the server can tell of a filter: every point that meets {@code sure} matches it, and every
 * point that matches it meets {@code possible}. Mostly they are one condition. Where they differ,
 * the points in between have to be read and tested here.
 *
 * <p>For example, with an integer index on {@code n}, a range does not see a stored 2.5. For {@code
 * n > 1} the range is sure, and the points whose {@code n} is not in the index are also possible.
 */
record Selection(Condition sure, Condition possible) {
  static Selection exactly(Condition condition) {
    return new Selection(condition, condition);
  }

  static Selection atMost(Condition possible) {
    return new Selection(Condition.NONE, possible);
  }

  /** Combines the operands by {@link Condition#and} or {@link Condition#or}. */
  static Selection join(List<Selection> operands, Function<List<Condition>, Condition> joiner) {
    Condition possible = joiner.apply(operands.stream().map(Selection::possible).toList());
    return operands.stream().allMatch(Selection::isExact)
        ? exactly(possible)
        : new Selection(joiner.apply(operands.stream().map(Selection::sure).toList()), possible);
  }

  boolean isExact() {
    return sure.equals(possible);
  }

  /** Returns the condition of the points that have to be tested here. */
  Condition doubtful() {
    return isExact() ? Condition.NONE : possible.and(sure.negate());
  }

  Selection negate() {
    return isExact() ? exactly(sure.negate()) : new Selection(possible.negate(), sure.negate());
  }
}
