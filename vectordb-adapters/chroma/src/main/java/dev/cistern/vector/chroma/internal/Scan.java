package dev.cistern.vector.chroma.internal;

import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Session;
import java.util.List;
import java.util.function.Function;

/**
 * A position in a scan. Chroma has only offsets, which cost a pass over the collection each and
 * shift when records go. So a scan lists a large window of ids at once and fetches them page by
 * page, and it takes the windows last to first: changing or deleting what it has returned then
 * moves nothing that it has yet to list.
 *
 * @param offset where the current window starts
 * @param left its ids that have yet to be fetched
 */
record Scan(long offset, List<String> left, int windowSize, Clause<Condition> where) {
  /** Returns the position at the start of the last window. */
  static Scan start(Session session, Endpoint endpoint, Clause<Condition> where, int windowSize) {
    for (long offset = 0; ; offset += windowSize) {
      List<String> ids = endpoint.ids(session, where, offset, windowSize);
      if (ids.size() < windowSize) {
        return new Scan(offset, ids, windowSize, where);
      }
    }
  }

  Page nextPage(
      Session session, Endpoint endpoint, int pageSize, Function<List<String>, List<Row>> fetch) {
    int end = Math.min(pageSize, left.size());
    List<Row> rows = end == 0 ? List.of() : fetch.apply(left.subList(0, end));
    if (end < left.size()) {
      return new Page(rows, new Scan(offset, left.subList(end, left.size()), windowSize, where));
    }
    if (offset == 0) {
      return new Page(rows, null);
    }
    List<String> earlier = endpoint.ids(session, where, offset - windowSize, windowSize);
    return new Page(rows, new Scan(offset - windowSize, earlier, windowSize, where));
  }
}
