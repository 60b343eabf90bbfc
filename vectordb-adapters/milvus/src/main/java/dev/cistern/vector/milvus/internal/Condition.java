package dev.cistern.vector.milvus.internal;

import dev.cistern.vector.spi.Clause;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * An expression in Milvus's language.
 *
 * @param others works out the expression of just the other rows, if there is one. That is not
 *     {@code not}, which leaves out the rows for which an expression is "unknown".
 */
record Condition(String text, Supplier<Optional<String>> others) {
  static Clause<Condition> of(String text, Supplier<Optional<String>> others) {
    return Clause.of(new Condition(text, others));
  }

  static String text(Clause<Condition> clause) {
    return clause.fold(
        Condition::text,
        (join, parts) ->
            join == Clause.Join.AND
                ? Expressions.all(parts.toArray(String[]::new))
                : Expressions.any(parts.toArray(String[]::new)));
  }

  /** Returns the clause of the other rows, if each of its conditions has one. */
  static Optional<Clause<Condition>> complement(Clause<Condition> clause) {
    return clause.fold(
        it -> it.others.get().map(others -> of(others, () -> Optional.of(it.text))),
        (join, parts) ->
            parts.stream().allMatch(Optional::isPresent)
                ? Optional.of(
                    Clause.join(
                        join == Clause.Join.OR, parts.stream().map(Optional::orElseThrow).toList()))
                : Optional.empty());
  }
}
