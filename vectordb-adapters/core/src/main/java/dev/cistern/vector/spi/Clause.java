package dev.cistern.vector.spi;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * A filter for a server: conditions in the server's own form, joined by "and", "or" and "not". An
 * adapter makes the conditions, and turns the whole into its request with {@link #fold}.
 *
 * <p>The joins simplify, so "everything" and "nothing" are only ever a whole clause, and every
 * "and" or "or" inside one has at least two operands. An adapter is never asked to send "nothing".
 *
 * @param <W> the backend's form of one condition
 */
public sealed interface Clause<W> {
  /** How a clause joins its operands. */
  enum Join {
    /** All are met. */
    AND,
    /** At least one is met. */
    OR,
    /** The only one is not met. */
    NOT
  }

  /**
   * One condition.
   *
   * @param <W> its form
   */
  record Leaf<W>(W condition) implements Clause<W> {}

  /**
   * Joined clauses.
   *
   * @param <W> the form of their conditions
   */
  record Group<W>(Join join, List<Clause<W>> operands) implements Clause<W> {}

  /** Returns the clause of one condition. */
  static <W> Clause<W> of(W condition) {
    return new Leaf<>(condition);
  }

  /** Returns the clause that every record meets: an "and" without operands. */
  static <W> Clause<W> everything() {
    return new Group<>(Join.AND, List.of());
  }

  /** Returns the clause that no record meets: an "or" without operands. */
  static <W> Clause<W> nothing() {
    return new Group<>(Join.OR, List.of());
  }

  /** Joins clauses by "and". */
  static <W> Clause<W> all(List<Clause<W>> clauses) {
    return join(true, clauses);
  }

  /** Joins clauses by "or". */
  static <W> Clause<W> any(List<Clause<W>> clauses) {
    return join(false, clauses);
  }

  /** Joins clauses by "and", or else by "or". */
  static <W> Clause<W> join(boolean conjunction, List<Clause<W>> clauses) {
    List<Clause<W>> kept = new ArrayList<>(clauses.size());
    for (Clause<W> clause : clauses) {
      if (conjunction ? clause.isNothing() : clause.isEverything()) {
        return clause;
      }
      if (!clause.isEverything() && !clause.isNothing()) {
        kept.add(clause);
      }
    }
    return kept.size() == 1 ? kept.get(0) : new Group<>(conjunction ? Join.AND : Join.OR, kept);
  }

  /** Returns the clause of the records that meet both. */
  default Clause<W> and(Clause<W> other) {
    return all(List.of(this, other));
  }

  /** Returns the clause of the records that meet either. */
  default Clause<W> or(Clause<W> other) {
    return any(List.of(this, other));
  }

  /** Returns the opposite. The core gets one only from {@link FilterTranslator#complement}. */
  default Clause<W> not() {
    if (isEverything()) {
      return nothing();
    }
    return isNothing() ? everything() : new Group<>(Join.NOT, List.of(this));
  }

  /** Returns whether it is {@link #everything}. */
  default boolean isEverything() {
    return this instanceof Group<W> group && group.join() == Join.AND && group.operands().isEmpty();
  }

  /** Returns whether it is {@link #nothing}. */
  default boolean isNothing() {
    return this instanceof Group<W> group && group.join() == Join.OR && group.operands().isEmpty();
  }

  /** Works out a result for each condition, and then for each join from those of its operands. */
  default <R> R fold(Function<W, R> ofCondition, BiFunction<Join, List<R>, R> ofJoin) {
    if (!(this instanceof Group<W> group)) {
      return ofCondition.apply(((Leaf<W>) this).condition());
    }
    List<R> results = new ArrayList<>(group.operands().size());
    for (Clause<W> operand : group.operands()) {
      results.add(operand.fold(ofCondition, ofJoin));
    }
    return ofJoin.apply(group.join(), results);
  }

  /** Returns whether a record meets it, given which conditions the record meets. */
  default boolean holds(Predicate<W> meets) {
    return fold(
        meets::test,
        (join, results) ->
            switch (join) {
              case AND -> !results.contains(false);
              case OR -> results.contains(true);
              case NOT -> !results.get(0);
            });
  }

  /** Adds up a measure of its conditions. */
  default int sum(ToIntFunction<W> measure) {
    if (!(this instanceof Group<W> group)) {
      return measure.applyAsInt(((Leaf<W>) this).condition());
    }
    int sum = 0;
    for (Clause<W> operand : group.operands()) {
      sum += operand.sum(measure);
    }
    return sum;
  }
}
