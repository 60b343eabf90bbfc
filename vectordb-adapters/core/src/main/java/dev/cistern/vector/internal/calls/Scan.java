package dev.cistern.vector.internal.calls;

import dev.cistern.vector.Filter;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Purpose;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A user's scan between two of its pages, each of which is a call of its own. */
final class Scan {
  /** The filter as one view sends it. That is kept, as translating may take requests of its own. */
  private record Translated<W>(View<W> view, Clause<W> where) {
    static <W> Translated<W> of(Session session, View<W> view, Filter filter) {
      return new Translated<>(
          view, view.select(session, filter, Purpose.READ).selection().possible());
    }

    List<Row> nextPage(Session session, Cursor cursor) {
      return cursor.nextPage(session, view, where);
    }
  }

  private final Filter filter;
  private final Cursor cursor = new Cursor(Parts.WHOLE);

  private @Nullable Object identity;
  private @Nullable Translated<?> translated;
  private boolean selectsNothing;

  /** Takes a filter in normal form. */
  Scan(Filter filter) {
    this.filter = filter;
    this.selectsNothing = filter.equals(Filter.NONE);
  }

  boolean hasBegun() {
    return identity != null;
  }

  boolean hasEnded() {
    return selectsNothing || cursor.hasEnded();
  }

  List<VectorRecord> nextPage(Session session, View<?> view) {
    Object now = OpenCollection.identity(view.collection(), view.mapping().traits());
    if (identity != null && !identity.equals(now)) {
      throw new BackendException(
          BackendException.Kind.NOT_FOUND, "another collection has taken its name during the scan");
    }
    if (translated == null || !translated.view().equals(view)) {
      translated = Translated.of(session, view, filter);
    }
    if (translated.where().isNothing()) {
      selectsNothing = true;
      return List.of();
    }
    List<Row> rows = translated.nextPage(session, cursor);
    identity = now;
    // Even under an exact clause, a record may have changed since it was listed.
    return view.records(rows.stream().filter(view.mapping()::owns)).stream()
        .filter(record -> filter.matches(record.metadata()))
        .toList();
  }
}
