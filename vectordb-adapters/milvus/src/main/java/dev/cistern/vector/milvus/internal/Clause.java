package dev.cistern.vector.milvus.internal;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A filter in Milvus's expression language.
 *
 * @param complement works out the clause of just the other rows, if there is one. That is not
 *     {@code not}, which leaves out the rows for which an expression is "unknown".
 */
record Clause(String text, Supplier<Optional<Clause>> complement) {
  static final Clause ALL = new Clause(Expressions.ALL, Optional::empty);
  static final Clause NONE = new Clause(Expressions.NONE, Optional::empty);

  /** Returns a clause, given the expression of the other rows. */
  static Clause of(String text, Supplier<Optional<String>> others) {
    if (text.equals(Expressions.NONE)) {
      return NONE;
    }
    return new Clause(text, () -> others.get().map(it -> of(it, () -> Optional.of(text))));
  }

  /** Joins clauses by "and", or else by "or". */
  static Clause join(boolean conjunction, List<Clause> all) {
    Clause neutral = conjunction ? ALL : NONE;
    Clause decisive = conjunction ? NONE : ALL;
    List<Clause> parts = all.stream().filter(part -> !part.equals(neutral)).toList();
    if (parts.contains(decisive)) {
      return decisive;
    }
    if (parts.size() < 2) {
      return parts.isEmpty() ? neutral : parts.get(0);
    }
    String[] texts = parts.stream().map(Clause::text).toArray(String[]::new);
    return new Clause(
        conjunction ? Expressions.all(texts) : Expressions.any(texts),
        () -> {
          List<Clause> others = parts.stream().flatMap(it -> it.complement.get().stream()).toList();
          return others.size() < parts.size()
              ? Optional.empty()
              : Optional.of(join(!conjunction, others));
        });
  }
}
