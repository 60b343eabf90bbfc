package dev.cistern.vector.internal.calls;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Lists;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A position among the rows that meet a clause. Its pages shrink to what a reply, and the heap, can
 * hold.
 */
final class Cursor {
  // A user keeps a page for as long as they like, so the limits on replies do not cover it.
  private static final long MOST_HEAP_BYTES = Runtime.getRuntime().maxMemory() / 16;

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
  <W> List<Row> nextPage(Session session, View<W> view, Clause<W> where) {
    pageSize = Math.min(pageSize, view.pageSize(parts));
    while (true) {
      try {
        Page page = view.collection().scan(session, view.scope(), where, next, pageSize, parts);
        if (next != null && next.equals(page.next())) {
          throw BackendException.badResponse("the scan's cursor did not move");
        }
        long bytes = heapBytes(page);
        int rows = Math.min(pageSize, page.rows().size());
        if (bytes > MOST_HEAP_BYTES && rows > 1) {
          pageSize = (int) Math.max(1, rows * (MOST_HEAP_BYTES / 2) / bytes);
          continue;
        }
        next = page.next();
        ended = next == null;
        return page.rows();
      } catch (BackendException e) {
        pageSize = Lists.halved(pageSize, e);
      }
    }
  }

  private static long heapBytes(Page page) {
    return page.rows().stream()
        .mapToLong(row -> Sizes.heapBytes(row.fields()) + Sizes.heapBytes(row.text()))
        .sum();
  }
}
