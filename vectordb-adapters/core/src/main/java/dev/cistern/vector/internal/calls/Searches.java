package dev.cistern.vector.internal.calls;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Query;
import dev.cistern.vector.internal.records.Mapping;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Search;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Runs the searches of one view of a collection. */
final class Searches {
  private static final Comparator<Match> CLOSEST_FIRST =
      Comparator.comparingDouble(Match::score).reversed();

  // Most collections use no namespaces, and a filter makes a search slower. So the default
  // namespace searches without its filter until a row of another turns up, and then repeats that
  // search with it: where no such row is among the closest, the filter would change nothing.
  private volatile boolean sawOtherNamespace;

  static List<Match> closest(Stream<Match> matches, int limit) {
    return matches.sorted(CLOSEST_FIRST).limit(limit).toList();
  }

  List<Match> search(Call call, View view, Query query) {
    Search search = view.mapping().search(query);
    return matches(
        view.mapping(),
        query,
        isEmpty(search) ? List.of() : send(call, view, List.of(search)).get(0));
  }

  List<List<Match>> searchAll(Call call, View view, List<Query> queries) {
    Mapping mapping = view.mapping();
    List<Search> searches = queries.stream().map(mapping::search).toList();
    List<List<Search>> requests =
        Chunks.of(
            searches.stream().filter(search -> !isEmpty(search)).toList(),
            mapping.traits().maxSearches(),
            Chunks.COMFORTABLE_BYTES,
            search ->
                Chunks.vectorBytes(search.vector().length)
                        * (search.withVectors() ? search.limit() : 1)
                    + 256L * search.limit());
    Iterator<List<Row>> rows =
        call.inParallel(requests, request -> send(call, view, request)).stream()
            .flatMap(List::stream)
            .iterator();
    List<List<Match>> results = new ArrayList<>();
    for (int i = 0; i < queries.size(); i++) {
      results.add(
          matches(mapping, queries.get(i), isEmpty(searches.get(i)) ? List.of() : rows.next()));
    }
    return Collections.unmodifiableList(results);
  }

  private List<List<Row>> send(Call call, View view, List<Search> searches) {
    Mapping mapping = view.mapping();
    if (mapping.isEmulatedDefault() && !sawOtherNamespace) {
      List<List<Row>> results = sendAsTheyAre(call, view, searches);
      if (results.stream().flatMap(List::stream).allMatch(mapping::owns)) {
        return results;
      }
      sawOtherNamespace = true;
    }
    return sendAsTheyAre(
        call, view, searches.stream().map(search -> scoped(mapping, search)).toList());
  }

  private static List<List<Row>> sendAsTheyAre(Call call, View view, List<Search> searches) {
    if (searches.size() == 1) {
      return List.of(view.collection().search(call, view.scope(), searches.get(0)));
    }
    List<List<Row>> results = view.collection().searchAll(call, view.scope(), searches);
    if (results.size() != searches.size()) {
      throw BackendException.badResponse(
          searches.size() + " searches got " + results.size() + " results");
    }
    return results;
  }

  private static Search scoped(Mapping mapping, Search search) {
    Filter filter = mapping.scoped(search.filter());
    return new Search(search.vector(), search.limit(), filter, search.withVectors());
  }

  private static List<Match> matches(Mapping mapping, Query query, List<Row> rows) {
    return closest(
        rows.stream()
            .filter(row -> row.score() >= query.minScore() && mapping.owns(row))
            .map(row -> mapping.match(row, query.includesVectors())),
        query.limit());
  }

  private static boolean isEmpty(Search search) {
    return search.filter().equals(Filter.NONE);
  }
}
