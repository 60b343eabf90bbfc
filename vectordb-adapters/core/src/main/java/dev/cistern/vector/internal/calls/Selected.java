package dev.cistern.vector.internal.calls;

import dev.cistern.vector.Filter;
import dev.cistern.vector.internal.records.Mapping;
import dev.cistern.vector.internal.records.Pushdown;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Selection;
import dev.cistern.vector.spi.Session;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * The records of a namespace that match one filter. Where the server can decide, each operation is
 * a single request. Otherwise the server deals with the records that it is sure of, and the
 * doubtful ones are read and tested here, on just what a fetch would show of them.
 *
 * @param filter in normal form
 * @param <W> the backend's form of one condition
 */
record Selected<W>(
    Session session, View<W> view, Filter filter, Pushdown<W> pushdown, Selection<W> selection) {

  long count() {
    if (selection.isExact()) {
      return count(selection.possible());
    }
    Optional<Clause<W>> others = pushdown.apartFromSure(selection);
    if (others.isPresent()) {
      long sure = count(selection.sure());
      long doubtful = countMatches(others.get());
      // A write or a new index can make sure records doubtful, which would count them twice.
      if (doubtful == 0 || count(selection.sure()) >= sure) {
        return sure + doubtful;
      }
    }
    return countMatches(selection.possible());
  }

  void delete() {
    if (selection.possible().isNothing()) {
      return;
    }
    var unusedChange = view.collection().catchUp(session, view.scope(), selection);
    if (selection.isExact()) {
      deleteAll(selection.possible(), view.scope());
      return;
    }
    Clause<W> doubtful = pushdown.doubtful(selection);
    if (!selection.sure().isNothing()) {
      // Only this clause names every field. If the server refuses one, or cannot list records at
      // all, nothing is deleted yet.
      var unused = view.collection().scan(session, view.scope(), doubtful, null, 1, Parts.IDS);
      // It waits, so that whatever it leaves is seen below, even behind an index being built.
      deleteAll(selection.sure(), view.mapping().scope(true));
    }
    forEachPage(doubtful, Parts.FIELDS, rows -> deleteAmong(matching(rows), selection.possible()));
  }

  /** Returns the rows that match. */
  List<Row> matching(List<Row> rows) {
    Mapping mapping = view.mapping();
    return rows.stream()
        .filter(row -> mapping.owns(row) && filter.matches(mapping.metadata(row)))
        .toList();
  }

  void forEachPage(Clause<W> where, Parts parts, Consumer<List<Row>> action) {
    Cursor cursor = new Cursor(parts);
    while (!where.isNothing() && !cursor.hasEnded()) {
      action.accept(cursor.nextPage(session, view, where));
    }
  }

  private long count(Clause<W> where) {
    if (where.isNothing()) {
      return 0;
    }
    return view.collection()
        .count(session, view.scope(), where)
        .orElseGet(() -> sum(where, Parts.IDS, rows -> rows));
  }

  private long countMatches(Clause<W> candidates) {
    return sum(candidates, Parts.FIELDS, this::matching);
  }

  private long sum(Clause<W> where, Parts parts, UnaryOperator<List<Row>> counted) {
    LongAdder sum = new LongAdder();
    forEachPage(where, parts, rows -> sum.add(counted.apply(rows).size()));
    return sum.sum();
  }

  private void deleteAll(Clause<W> where, Scope scope) {
    if (where.isNothing()) {
      return;
    }
    try {
      view.collection().deleteWhere(session, scope, where);
    } catch (BackendException e) {
      if (e.kind() != BackendException.Kind.TOO_LARGE) {
        throw e;
      }
      forEachPage(where, Parts.IDS, rows -> deleteAmong(rows, where));
    }
  }

  private void deleteAmong(List<Row> rows, Clause<W> where) {
    view.inRequests(
        session,
        rows.stream().map(Row::id).toList(),
        ids -> view.collection().deleteAmong(session, view.scope(), ids, where));
  }
}
