package dev.cistern.vector.internal.calls;

import dev.cistern.vector.Filter;
import dev.cistern.vector.internal.records.Filters;
import dev.cistern.vector.internal.records.Mapping;
import dev.cistern.vector.internal.records.Pushdown;
import dev.cistern.vector.internal.values.Matching;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Purpose;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Selection;
import dev.cistern.vector.spi.Session;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Which of the fields that a delete negates no record has. Such a negation matches every record,
 * and is far more often a misspelt name than a wish.
 */
record Survey(boolean hasRecords, Set<String> absent) {
  /** For a namespace without records, which says nothing against any name. */
  static final Survey EMPTY = new Survey(false, Set.of());

  /** For one that cannot be looked at, and may have any field. */
  static final Survey UNKNOWN = new Survey(true, Set.of());

  /** Looks for the fields that a filter in normal form negates. */
  static <W> Survey of(Session session, View<W> view, Filter normal) {
    Set<String> absent = new TreeSet<>();
    Filters.comparisons(normal)
        .filter(it -> it.negated() || view.mapping().mayMislead(it.field().name()))
        .forEach(it -> absent.add(it.field().name()));
    absent.removeIf(name -> anyRecordHas(session, view, name));
    boolean empty = !absent.isEmpty() && view.someIds(session).isEmpty();
    // Reads that lag would refuse a new field, or take the namespace for empty and let any name by.
    if (!absent.isEmpty() && catchUp(session, view, absent, empty)) {
      absent.removeIf(name -> anyRecordHas(session, view, name));
      empty = empty && view.someIds(session).isEmpty();
    }
    if (empty) {
      return EMPTY;
    }
    for (String name : absent) {
      if (view.mapping().mayMislead(name)) {
        throw view.mapping().misleading(name);
      }
    }
    return new Survey(true, absent);
  }

  /** Refuses a name such as {@code metadata.tenant}, unless some record's metadata does have it. */
  static void refuseMisleadingNames(Session session, View<?> view, Filter normal) {
    Mapping mapping = view.mapping();
    Filters.comparisons(normal)
        .map(comparison -> comparison.field().name())
        .filter(mapping::mayMislead)
        .forEach(
            name -> {
              if (anyRecordHas(session, view, name)) {
                mapping.findings().confirmedNames().add(name);
              } else if (!view.someIds(session).isEmpty()) {
                throw mapping.misleading(name);
              }
            });
  }

  /** Joins the surveys of two shards. */
  Survey and(Survey other) {
    if (!hasRecords || !other.hasRecords) {
      return hasRecords ? this : other;
    }
    Set<String> both = new TreeSet<>(absent);
    both.retainAll(other.absent);
    return new Survey(true, both);
  }

  static void refuseEverything(Filter normal) {
    if (normal.equals(Filter.ALL)) {
      throw BackendException.invalid(
          "the filter matches every record; call deleteAll if that is meant");
    }
  }

  void refuseMistake() {
    if (!absent.isEmpty()) {
      throw BackendException.invalid(
          "no record has the field "
              + Values.quote(absent.iterator().next())
              + ", so its negation matches every record; check the name, or leave that part out");
    }
  }

  private static <W> boolean catchUp(
      Session session, View<W> view, Set<String> names, boolean empty) {
    Pushdown<W> pushdown = view.pushdown(session, Purpose.DELETE);
    Clause<W> wanted =
        empty ? Clause.everything() : Clause.any(names.stream().map(pushdown::presence).toList());
    return !wanted.isNothing()
        && view.collection().catchUp(session, view.scope(), Selection.atMost(wanted));
  }

  private static <W> boolean anyRecordHas(Session session, View<W> view, String name) {
    Pushdown<W> pushdown = view.pushdown(session, Purpose.DELETE);
    Clause<W> where = pushdown.presence(name);
    if (where.isNothing()) {
      return false;
    }
    Predicate<Row> has =
        row ->
            Matching.anyValue(
                view.mapping().metadata(row),
                name,
                value ->
                    Matching.anyElement(value, it -> !(it instanceof Map || it instanceof List)));
    List<Row> rows = view.sample(session, where);
    Cursor rest = new Cursor(Parts.FIELDS);
    boolean any = !rows.isEmpty();
    while (any && rows.stream().noneMatch(has)) {
      any = !rest.hasEnded();
      rows = any ? rest.nextPage(session, view, where) : rows;
    }
    return any;
  }
}
