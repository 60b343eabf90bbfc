package dev.cistern.vector.opensearch.internal;

import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.FilterTranslator;
import java.util.Optional;

/** The negation and the limits that filters have in any index. */
interface OpenSearchFilters extends FilterTranslator<Condition> {

  @Override
  default Optional<Clause<Condition>> complement(Clause<Condition> clause) {
    return Optional.of(clause.not());
  }

  @Override
  default int size(Clause<Condition> clause) {
    return Condition.query(clause).size();
  }

  /** The server takes 1,024 clauses in all by default, and an alias's filter adds its own. */
  @Override
  default int maxSize() {
    return 1000;
  }
}
