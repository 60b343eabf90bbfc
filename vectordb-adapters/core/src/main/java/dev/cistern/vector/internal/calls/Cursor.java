package dev.cistern.vector.internal.calls;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A position among the rows that meet a clause. Its pages shrink to what a reply can hold. */
final class Cursor {
  private final Parts parts;

  private int pageSize = Integer.MAX_VALUE;
  private @Nullable Object next;
  private boolean ended;

  Cursor(Parts parts) {
    this.parts = parts;
  }

  boolean hasEnded() {
    return ended;
  }

  /** Returns the next page, which may be empty. After a failure it can be asked again. */
  <W> List<Row> nextPage(Session session, View<W> view, W where) {
    pageSize = Math.min(pageSize, view.pageSize(parts));
    while (true) {
      try {
        Page page = view.collection().scan(session, view.scope(), where, next, pageSize, parts);
        if (next != null && next.equals(page.next())) {
          throw BackendException.badResponse("the scan's cursor did not move");
        }
        next = page.next();
        ended = next == null;
        return page.rows();
      } catch (BackendException e) {
        pageSize = Sizes.halved(pageSize, e);
      }
    }
  }
}
