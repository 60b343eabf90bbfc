package dev.cistern.vector.spi;

import dev.cistern.vector.Filter;
import java.util.List;
import java.util.Optional;

/**
 * Turns the parts of a filter into a backend's own form. The core walks the filter, joins the
 * parts, and finishes whatever the server cannot decide. Each kind of comparison has an abstract
 * method, so an adapter that has not heard of a new one does not compile.
 *
 * <p>Comparisons mean what {@link Filter} says, on the values that the adapter returns in a {@link
 * Row}. So they reach the elements of a list and, at the dots of a name, nested fields. A negated
 * one matches every record that the plain one does not. Return {@link #unknown} for any that the
 * server cannot be asked.
 *
 * @param <W> the backend's form of one condition
 */
public interface FilterTranslator<W> {

  /** Translates equality with any of the comparison's values. */
  Selection<W> equality(Comparison comparison);

  /** Translates a comparison with one bound. */
  Selection<W> range(Comparison comparison);

  /**
   * Returns a clause that at least the records with a value in this field meet, other than an empty
   * list or map. It only saves reading, so {@link Clause#everything} is always right.
   */
  Clause<W> presence(Field field);

  /**
   * Returns the clause of just the records that another leaves out, if the server has one. With it,
   * counts and deletes read only the doubtful records and not all possible ones.
   *
   * @param clause neither everything nor nothing
   */
  default Optional<Clause<W>> complement(Clause<W> clause) {
    return Optional.empty();
  }

  /**
   * Returns the translator for the operands of an "and" that has these ranges among them, which are
   * on users' names. Only the join of its selections need be right, so one bound may rely on
   * another.
   */
  default FilterTranslator<W> beside(List<Comparison> ranges) {
    return this;
  }

  /**
   * Returns whether the server accepts a clause on this field, as one that demands indexes may not.
   */
  default boolean accepts(Field field) {
    return true;
  }

  /** Returns what a clause counts against {@link #maxSize}. */
  default int size(Clause<W> clause) {
    return 0;
  }

  /**
   * Returns the largest clause that the server takes. The core sends as much of a filter as fits.
   */
  default int maxSize() {
    return Integer.MAX_VALUE;
  }

  /** Returns how deeply the server lets joins nest. The core tests deeper parts itself. */
  default int maxDepth() {
    return 16;
  }

  /** Returns the selection that leaves everything to the core. */
  default Selection<W> unknown() {
    return atMost(Clause.everything());
  }

  /** Returns the selection of a clause that may let too many records through. */
  default Selection<W> atMost(Clause<W> possible) {
    return Selection.atMost(possible);
  }

  /** Returns the selection of a comparison from that of its plain form, by {@link #complement}. */
  default Selection<W> negatedIf(Comparison comparison, Selection<W> plain) {
    if (!comparison.negated()) {
      return plain;
    }
    Optional<Clause<W>> sure = opposite(plain.possible());
    return new Selection<>(
        sure.orElse(Clause.nothing()),
        (plain.isExact() ? sure : opposite(plain.sure())).orElse(Clause.everything()));
  }

  private Optional<Clause<W>> opposite(Clause<W> clause) {
    return clause.isEverything() || clause.isNothing()
        ? Optional.of(clause.not())
        : complement(clause);
  }
}
