package dev.cistern.vector.opensearch.internal;

import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.Lists;
import java.util.List;
import java.util.Optional;

/** The joins and limits that filters have in any index. */
interface OpenSearchFilters extends FilterTranslator<Clause> {
  /** The default of {@code index.max_terms_count}. */
  int MOST_TERMS = 65_536;

  /** Returns the clause for any of a keyword field's values, with the size of one such query. */
  static Clause terms(String field, List<?> values, int size) {
    return Clause.or(
        Lists.split(values, MOST_TERMS).stream()
            .map(some -> Clause.of("terms", field, some, size))
            .toList());
  }

  @Override
  default Clause everything() {
    return Clause.EVERYTHING;
  }

  @Override
  default Clause nothing() {
    return Clause.NOTHING;
  }

  @Override
  default Clause and(List<Clause> clauses) {
    return Clause.and(clauses);
  }

  @Override
  default Clause or(List<Clause> clauses) {
    return Clause.or(clauses);
  }

  @Override
  default Optional<Clause> complement(Clause clause) {
    return Optional.of(clause.not());
  }

  @Override
  default int size(Clause clause) {
    return clause.size();
  }

  /** The server takes 1,024 clauses in all by default, and an alias's filter adds its own. */
  @Override
  default int maxSize() {
    return 1000;
  }
}
