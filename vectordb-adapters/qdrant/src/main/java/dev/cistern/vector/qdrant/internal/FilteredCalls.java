package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.Filter;
import dev.cistern.vector.qdrant.internal.CollectionApi.Query;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.Session;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The calls that take one filter. Each is a single request where the filter's {@link Selection} is
 * exact. Otherwise the server deals with the sure points, and the doubtful ones are tested here.
 */
final class FilteredCalls {
  private static final int IDS_PER_PAGE = 10_000;
  private static final int IDS_PER_CONDITION = 1000;

  private final CollectionApi api;
  private final StrictMode strictMode;
  private final Session session;
  private final Filter filter;
  private final Selection selection;

  FilteredCalls(CollectionApi api, Session session, Filter filter) {
    this.api = api;
    this.strictMode = api.layout().strictMode();
    this.session = session;
    this.filter = filter;
    this.selection = new FilterTranslator(api.layout()::indexOf, strictMode).translate(filter);
  }

  long count() {
    long sure = countSure();
    int doubtful = doubtfulMatches().size();
    if (doubtful > 0 && api.layout().indexesMayBeComing() && countSure() < sure) {
      // A new index has made sure points doubtful, so they may have been counted twice.
      return matchesAmong(selection.possible()).size();
    }
    return sure + doubtful;
  }

  Page scan(@Nullable Object cursor, int pageSize) {
    Request.Body parts = out -> api.points().select(true, out);
    Page page = api.scroll(session, selection.possible(), cursor, pageSize, parts);
    return new Page(matching(page.rows()), page.next());
  }

  void delete(boolean wait) {
    // The doubtful points go first, as only their condition names every field. So if the server
    // refuses a field, it does so before anything is deleted.
    deleteAmong(doubtfulMatches(), wait);
    if (selection.sure().equals(Condition.NONE)) {
      return;
    }
    if (api.layout().indexesMayBeComing() && !selection.isExact()) {
      // The delete waits its turn behind a new index, which then makes more points doubtful.
      deleteSure(true);
      deleteAmong(doubtfulMatches(), wait);
    } else {
      deleteSure(wait);
    }
  }

  /** Returns the query that most often settles a search. Its rows go to {@link #finish}. */
  Query firstQuery(Search search) {
    return new Query(search, selection.possible());
  }

  /** Returns rows among which are the closest that match. */
  List<Row> finish(Search search, List<Row> firstRows) {
    List<Row> rows = matching(firstRows);
    if (rows.size() == firstRows.size() || firstRows.size() < search.limit()) {
      return rows;
    }
    // Points that do not match may have crowded out some that do.
    List<Condition> parts = new ArrayList<>();
    if (!selection.sure().equals(Condition.NONE)) {
      parts.add(selection.sure());
    }
    conditionSized(doubtfulMatches()).forEach(ids -> parts.add(among(ids)));
    Map<String, Row> byId = new LinkedHashMap<>();
    session
        .inParallel(parts, part -> api.search(session, List.of(new Query(search, part))).get(0))
        .forEach(found -> matching(found).forEach(row -> byId.put(row.id(), row)));
    return List.copyOf(byId.values());
  }

  private long countSure() {
    if (selection.sure().equals(Condition.NONE)) {
      return 0;
    }
    if (strictMode.countsExactly()) {
      return api.count(session, selection.sure());
    }
    // The count that strict mode leaves is an estimate.
    long[] count = {0};
    forEachSurePage(rows -> count[0] += rows.size());
    return count[0];
  }

  private void deleteSure(boolean wait) {
    try {
      api.delete(session, wait, selection.sure());
    } catch (BackendException e) {
      if (e.kind() != BackendException.Kind.TOO_LARGE) {
        throw e;
      }
      // The server expects more matches than its write rate allows at once.
      forEachSurePage(rows -> deleteAmong(rows.stream().map(Row::id).toList(), wait));
    }
  }

  private void deleteAmong(List<String> ids, boolean wait) {
    for (List<String> part : conditionSized(ids)) {
      Lists.sendHalving(
          part,
          some -> {
            api.delete(session, wait, among(some));
            return some;
          });
    }
  }

  /** With more than the ids, a point that has since been rewritten out of the filter is spared. */
  private Condition among(List<String> ids) {
    Condition possible = selection.possible();
    boolean hasRoom = possible.size() < strictMode.maxConditions();
    return (hasRoom ? possible : Condition.ALL).and(Condition.hasId(ids));
  }

  private List<List<String>> conditionSized(List<String> ids) {
    return Lists.split(ids, Math.min(IDS_PER_CONDITION, strictMode.maxList()));
  }

  private List<Row> matching(List<Row> rows) {
    return selection.isExact()
        ? rows
        : rows.stream().filter(row -> ClientFilter.matches(filter, row.fields())).toList();
  }

  /** Returns the ids of the points that match although the server is not sure of them. */
  private List<String> doubtfulMatches() {
    return selection.isExact() ? List.of() : matchesAmong(selection.doubtful());
  }

  private List<String> matchesAmong(Condition candidates) {
    List<String> keys =
        fieldsOf(filter)
            .distinct()
            .flatMap(field -> Stream.of(field, Decimals.EXACT + field))
            .map(Condition::key)
            .toList();
    List<String> ids = new ArrayList<>();
    forEachPage(
        candidates,
        out -> out.field("with_payload", keys),
        rows -> matching(rows).forEach(row -> ids.add(row.id())));
    return ids;
  }

  private void forEachSurePage(Consumer<List<Row>> action) {
    forEachPage(selection.sure(), out -> out.field("with_payload", false), action);
  }

  private void forEachPage(Condition where, Request.Body parts, Consumer<List<Row>> action) {
    Object offset = null;
    do {
      Page page = api.scroll(session, where, offset, IDS_PER_PAGE, parts);
      action.accept(page.rows());
      offset = page.next();
    } while (offset != null);
  }

  private static Stream<String> fieldsOf(Filter filter) {
    if (filter instanceof Filter.And and) {
      return and.operands().stream().flatMap(FilteredCalls::fieldsOf);
    }
    return filter instanceof Filter.Or or
        ? or.operands().stream().flatMap(FilteredCalls::fieldsOf)
        : Stream.of(Comparison.of(filter).field());
  }
}
