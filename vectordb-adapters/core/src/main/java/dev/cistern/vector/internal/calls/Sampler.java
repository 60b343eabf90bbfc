package dev.cistern.vector.internal.calls;

import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.FilterTranslator;
import dev.cistern.vector.spi.Lists;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Purpose;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Reads a few stored rows of a collection, whose layout need not be known yet.
 *
 * @param <W> the backend's form of one condition
 */
record Sampler<W>(Session session, BackendCollection<W> collection, int most) {
  /** How many rows usually make a sample. */
  static final int SIZE = 16;

  private static final Scope DEFAULT = new Scope(null, true);
  private static final int MOST_NAMESPACES = 3;

  Sampler(Session session, BackendCollection<W> collection) {
    this(session, collection, SIZE);
  }

  /** Returns rows of the default namespace or, if that is empty, of another. */
  List<Row> anywhere(Parts parts) {
    List<Row> rows;
    try {
      rows = inDefaultNamespace(parts);
    } catch (BackendException e) {
      // A key may be good for some namespaces only.
      List<String> others = e.status() == 403 ? collection.someNamespaces(session) : List.of();
      if (others.isEmpty()) {
        throw e;
      }
      return inFirstWithRows(others, parts);
    }
    if (rows.isEmpty()) {
      return inFirstWithRows(collection.someNamespaces(session), parts);
    }
    if (rows.stream().allMatch(Sampler::isInEmulatedNamespace)) {
      // A framework's records are in the default namespace, which a large one can crowd out.
      return Stream.concat(rows.stream(), byNamespaceMark(true).stream()).toList();
    }
    return rows;
  }

  List<Row> inDefaultNamespace(Parts parts) {
    return read(DEFAULT, it -> Clause.everything(), parts);
  }

  boolean findsEmulatedNamespace() {
    return byNamespaceMark(false).stream().anyMatch(Sampler::isInEmulatedNamespace);
  }

  /** Returns rows that may have a field, as far as the server can be asked. */
  List<Row> having(String name) {
    Field field = Field.of(name);
    return read(
        DEFAULT, it -> it.accepts(field) ? it.presence(field) : Clause.nothing(), Parts.FIELDS);
  }

  /** Returns some rows that meet a clause, as many as a reply can hold. */
  List<Row> matching(Scope scope, Clause<W> where, Parts parts) {
    for (int size = most; ; ) {
      try {
        return collection.sample(session, scope, where, size, parts);
      } catch (BackendException e) {
        size = Lists.halved(size, e);
      }
    }
  }

  private List<Row> inFirstWithRows(List<String> namespaces, Parts parts) {
    return namespaces.stream()
        .limit(MOST_NAMESPACES)
        .map(name -> read(new Scope(name, true), it -> Clause.everything(), parts))
        .filter(found -> !found.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private List<Row> byNamespaceMark(boolean negated) {
    Comparison marked = Comparison.of(Reserved.SCOPED, Filter.Operator.EQ, true, negated);
    return read(DEFAULT, it -> it.equality(marked).possible(), Parts.FIELDS);
  }

  private List<Row> read(
      Scope scope, Function<FilterTranslator<W>, Clause<W>> clause, Parts parts) {
    Clause<W> where = clause.apply(collection.filters(session, scope, Purpose.READ));
    if (where.isNothing()) {
      return List.of();
    }
    try {
      return matching(scope, where, parts);
    } catch (BackendException e) {
      if (e.status() != 403) {
        throw e;
      }
      throw e.retold(
          "its records must be read to tell their layout, unless it is opened with"
              + " FieldNames.of(Framework.NONE): "
              + e.getMessage(),
          e.status(),
          e.getCause());
    }
  }

  private static boolean isInEmulatedNamespace(Row row) {
    return row.fields().containsKey(Reserved.SCOPED);
  }
}
