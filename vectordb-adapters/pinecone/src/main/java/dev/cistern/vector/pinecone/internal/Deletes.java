package dev.cistern.vector.pinecone.internal;

import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Deletes records.
 *
 * @param paced whether the index has a limit on the rate of deletes, as all but pods do
 */
record Deletes(DataPlane plane, Records records, boolean paced) {
  void byId(Session session, Scope scope, List<String> ids) {
    for (int from = 0; from < ids.size(); from += DataPlane.MAX_RECORDS) {
      List<String> part = ids.subList(from, Math.min(from + DataPlane.MAX_RECORDS, ids.size()));
      if (paced) {
        plane.awaitTurnToDelete(session, part.size());
      }
      send(session, scope, "ids", part);
    }
  }

  void matching(Session session, Scope scope, Selection selection) {
    if (selection.filter().equals(Filter.ALL)) {
      send(session, scope, "deleteAll", true);
      return;
    }
    // Reading comes first, so that nothing is deleted if it fails.
    List<String> hidden = selection.isExact() ? List.of() : hiddenIds(session, scope, selection);
    send(session, scope, "filter", Expressions.of(selection.filter()));
    byId(session, scope, hidden);
  }

  /** Finds the matches that Pinecone's filter can miss, for holding something besides a number. */
  private List<String> hiddenIds(Session session, Scope scope, Selection selection) {
    Set<String> fields = selection.negatedRangeFields();
    Predicate<Row> holdsOtherType =
        row ->
            fields.stream()
                .map(row.fields()::get)
                .anyMatch(value -> value != null && !(value instanceof Number));
    List<String> ids = new ArrayList<>();
    records.forEachPage(
        session,
        scope,
        selection,
        rows -> rows.stream().filter(holdsOtherType).map(Row::id).forEach(ids::add));
    return ids;
  }

  private void send(Session session, Scope scope, String selector, Object value) {
    Request request = plane.post(scope, out -> out.field(selector, value), "vectors", "delete");
    DataPlane.sendPatiently(session, request, JsonIn::tree);
  }
}
