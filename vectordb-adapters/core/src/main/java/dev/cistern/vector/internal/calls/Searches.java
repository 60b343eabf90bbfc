package dev.cistern.vector.internal.calls;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.internal.records.Mapping;
import dev.cistern.vector.internal.records.Pushdown;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Lists;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Purpose;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.Selection;
import dev.cistern.vector.spi.Session;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs the searches of one call. Where the server cannot decide a filter, its results are tested,
 * and more are asked for until enough match.
 *
 * <p>A translator sends no requests of its own for a search, since the closest records mostly
 * suffice. Once a call has asked for more in vain, the filter is translated as for a count, which
 * may show that the server can decide it after all.
 *
 * @param <W> the backend's form of one condition
 */
final class Searches<W> {
  private static final int WIDENING = 10;
  private static final int BYTES_PER_MATCH = 256;

  /** One query on its way, with its place among the call's. */
  private record Planned<W>(int place, Search<W> search, Selected<W> selected) {}

  /** What the vectors of one request have in common, where a server demands that. */
  private record Shape(Filter filter, int limit, boolean withVectors) {}

  private final Session session;
  private final View<W> view;
  private final Mapping mapping;
  private final Pushdown<W> pushdown;
  private final Map<Filter, Selected<W>> carefully = new HashMap<>();
  private @Nullable Pushdown<W> careful;
  private boolean hasWidened;

  Searches(Session session, View<W> view) {
    this.session = session;
    this.view = view;
    this.mapping = view.mapping();
    this.pushdown = view.pushdown(session, Purpose.SEARCH);
  }

  static List<Match> closest(List<Match> matches, int limit) {
    return first(matches, limit, Match::score);
  }

  /** Takes each query's filter in normal form. */
  List<List<Match>> run(List<Query> queries, List<Filter> filters) {
    boolean inNamespace = !mapping.isEmulatedDefault() || view.sharing().sawOtherNamespace;
    List<Planned<W>> plans = new ArrayList<>(queries.size());
    List<List<Match>> results = new ArrayList<>(queries.size());
    for (int i = 0; i < queries.size(); i++) {
      results.add(List.of());
      Planned<W> plan = plan(i, queries.get(i), filters.get(i), inNamespace);
      if (!plan.search().where().isNothing()) {
        plans.add(plan);
      }
    }
    while (!plans.isEmpty()) {
      List<Planned<W>> again = new ArrayList<>(0);
      for (Map.Entry<Planned<W>, List<Row>> answer :
          session.inPieces(requests(plans), this::send)) {
        Planned<W> plan = answer.getKey();
        Query query = queries.get(plan.place());
        if (!inNamespace && !allOwn(answer.getValue())) {
          view.sharing().sawOtherNamespace = true;
          return run(queries, filters);
        }
        results.set(
            plan.place(), matches(query, finish(plan, answer.getValue(), query.minScore(), again)));
      }
      plans = again;
    }
    return Collections.unmodifiableList(results);
  }

  private Planned<W> plan(int place, Query query, Filter filter, boolean inNamespace) {
    Selection<W> selection = pushdown.select(filter, inNamespace);
    return new Planned<>(
        place,
        new Search<>(query.vector(), query.limit(), selection.possible(), query.includesVectors()),
        new Selected<>(session, view, filter, pushdown, selection));
  }

  private List<List<Planned<W>>> requests(List<Planned<W>> plans) {
    if (plans.size() == 1) {
      return List.of(plans);
    }
    Map<Object, List<Planned<W>>> alike = new LinkedHashMap<>();
    for (Planned<W> plan : plans) {
      Search<W> search = plan.search();
      Object key =
          mapping.traits().searchesShareSettings()
              ? new Shape(plan.selected().filter(), search.limit(), search.withVectors())
              : this;
      alike.computeIfAbsent(key, unused -> new ArrayList<>()).add(plan);
    }
    List<List<Planned<W>>> requests = new ArrayList<>();
    for (List<Planned<W>> group : alike.values()) {
      requests.addAll(
          Lists.split(
              group, mapping.traits().maxSearches(), Sizes.COMFORTABLE_BYTES, Searches::bytes));
    }
    return requests;
  }

  private static long bytes(Planned<?> plan) {
    Search<?> search = plan.search();
    return Sizes.vectorBytes(search.vector().length) * (search.withVectors() ? search.limit() : 1)
        + (long) BYTES_PER_MATCH * search.limit();
  }

  private List<Map.Entry<Planned<W>, List<Row>>> send(List<Planned<W>> plans) {
    List<Search<W>> searches = new ArrayList<>(plans.size());
    plans.forEach(plan -> searches.add(plan.search()));
    List<List<Row>> rows = view.collection().search(session, view.scope(), searches);
    if (rows.size() != plans.size()) {
      throw BackendException.badResponse(
          plans.size() + " searches got " + rows.size() + " results");
    }
    List<Map.Entry<Planned<W>, List<Row>>> answers = new ArrayList<>(plans.size());
    for (int i = 0; i < plans.size(); i++) {
      answers.add(Map.entry(plans.get(i), rows.get(i)));
    }
    return answers;
  }

  /**
   * Returns rows among which are the closest that match, or else adds an exact plan to {@code
   * again}.
   */
  private List<Row> finish(
      Planned<W> plan, List<Row> firstRows, double minScore, List<Planned<W>> again) {
    if (plan.selected().selection().isExact()) {
      return firstRows;
    }
    Search<W> search = plan.search();
    int most = mapping.traits().maxCandidates();
    List<Row> rows = firstRows;
    for (int asked = search.limit(); ; ) {
      List<Row> matching = plan.selected().matching(rows);
      if (matching.size() >= search.limit()
          || rows.size() < asked
          || rows.stream().anyMatch(row -> row.score() < minScore)) {
        return asked == search.limit() ? matching : withVectorsIfWanted(search, matching);
      }
      if ((hasWidened || asked >= most) && carefully(plan).selection().isExact()) {
        Clause<W> exact = carefully(plan).selection().sure();
        if (!exact.isNothing()) {
          again.add(new Planned<>(plan.place(), within(exact, search), carefully(plan)));
        }
        return List.of();
      }
      if (asked >= most) {
        return scoreEveryDoubtfulMatch(plan);
      }
      hasWidened = true;
      asked = (int) Math.min((long) asked * WIDENING, most);
      try {
        rows = sendOne(new Search<>(search.vector(), asked, search.where(), false));
      } catch (BackendException e) {
        if (e.kind() != BackendException.Kind.TOO_LARGE) {
          throw e;
        }
        return scoreEveryDoubtfulMatch(plan);
      }
    }
  }

  private Selected<W> carefully(Planned<W> plan) {
    if (careful == null) {
      careful =
          new Pushdown<>(
              mapping,
              view.collection().filters(session, view.scope(), Purpose.READ),
              Purpose.SEARCH);
    }
    Pushdown<W> by = careful;
    return carefully.computeIfAbsent(
        plan.selected().filter(),
        filter -> new Selected<>(session, view, filter, by, by.select(filter, true)));
  }

  private static <W> Search<W> within(Clause<W> where, Search<W> search) {
    return new Search<>(search.vector(), search.limit(), where, search.withVectors());
  }

  /** The last resort, for a filter that too few of the closest candidates match. */
  private List<Row> scoreEveryDoubtfulMatch(Planned<W> plan) {
    Search<W> search = plan.search();
    Selected<W> selected = carefully(plan);
    Selection<W> selection = selected.selection();
    Map<String, Row> best = new LinkedHashMap<>();
    Consumer<List<Row>> consider =
        rows -> {
          rows.forEach(row -> best.put(row.id(), row));
          List<Row> kept = first(new ArrayList<>(best.values()), search.limit(), Row::score);
          best.clear();
          kept.forEach(row -> best.put(row.id(), row));
        };
    Optional<Clause<W>> doubtful = selected.pushdown().apartFromSure(selection);
    if (doubtful.isPresent() && !selection.sure().isNothing()) {
      consider.accept(sendOne(within(selection.sure(), search)));
    }
    Metric metric = mapping.info().metric();
    selected.forEachPage(
        doubtful.orElse(selection.possible()),
        Parts.FIELDS,
        rows ->
            consider.accept(
                selected.matching(whole(selected.matching(rows))).stream()
                    .filter(row -> row.vector() != null)
                    .map(row -> row.scoredAgainst(search.vector(), metric))
                    .toList()));
    return List.copyOf(best.values());
  }

  /** Candidates come without vectors, which could fill the heap for the sake of a few. */
  private List<Row> withVectorsIfWanted(Search<W> search, List<Row> matching) {
    if (!search.withVectors()) {
      return matching;
    }
    List<Row> wanted = first(new ArrayList<>(matching), search.limit(), Row::score);
    Map<String, Double> scores =
        wanted.stream().collect(Collectors.toMap(Row::id, Row::score, (a, b) -> a));
    return whole(wanted).stream()
        .map(row -> row.withScore(scores.getOrDefault(row.id(), 0.0)))
        .toList();
  }

  private List<Row> whole(List<Row> rows) {
    List<String> ids = rows.stream().map(Row::id).distinct().toList();
    Map<String, Row> found = view.rows(session, ids, Parts.WHOLE);
    return ids.stream().map(found::get).filter(Objects::nonNull).toList();
  }

  private List<Row> sendOne(Search<W> search) {
    return view.collection().search(session, view.scope(), List.of(search)).get(0);
  }

  private boolean allOwn(List<Row> rows) {
    for (Row row : rows) {
      if (!mapping.owns(row)) {
        return false;
      }
    }
    return true;
  }

  private List<Match> matches(Query query, List<Row> rows) {
    List<Match> matches = new ArrayList<>(rows.size());
    for (Row row : rows) {
      if (row.score() >= query.minScore() && mapping.owns(row)) {
        view.sharing().note(row);
        matches.add(mapping.match(row, query.includesVectors()));
      }
    }
    return closest(matches, query.limit());
  }

  /** Sorts a list that the caller gives up, and returns the items with the highest scores. */
  private static <T> List<T> first(List<T> items, int limit, ToDoubleFunction<T> score) {
    items.sort((a, b) -> Double.compare(score.applyAsDouble(b), score.applyAsDouble(a)));
    return List.copyOf(items.size() > limit ? items.subList(0, limit) : items);
  }
}
