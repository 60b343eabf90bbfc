package dev.cistern.vector.pinecone.internal;

import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.Session;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs searches, with more than one request where Pinecone cannot give the answer in one. */
record Searches(DataPlane plane, Replies replies, Records records) {
  /** The most results of a query. */
  static final int MAX_RESULTS = 10_000;

  private static final int WIDENING = 10;
  private static final Comparator<Row> CLOSEST_FIRST =
      Comparator.comparingDouble(Row::score).reversed();

  /**
   * The answer to a query.
   *
   * @param ranked how many records it ranked, some of which may have gone before they were fetched
   */
  private record Found(List<Row> rows, int ranked) {}

  List<Row> search(Session session, Scope scope, Search search, Selection selection) {
    if (selection.isExact()) {
      return query(session, scope, search).rows();
    }
    // Ask for ever more candidates, until enough of them match or there are no more.
    int asked = search.limit();
    do {
      asked = Math.min(asked * WIDENING, MAX_RESULTS);
      Found candidates =
          query(session, scope, new Search(search.vector(), asked, selection.candidates(), false));
      List<Row> matches = closest(selection.keep(candidates.rows()).stream(), search.limit());
      if (matches.size() == search.limit() || candidates.ranked() < asked) {
        return search.withVectors() ? fill(session, scope, matches, search.filter()) : matches;
      }
    } while (asked < MAX_RESULTS);
    return scoreEveryMatch(session, scope, search, selection);
  }

  /** A reply holds at most 4 MB. Beyond that, ids and scores come first and the rest is fetched. */
  private Found query(Session session, Scope scope, Search search) {
    if (!search.withVectors() || !records.vectorsCannotFit(search.limit())) {
      try {
        List<Row> rows = send(session, scope, search, true);
        return new Found(rows, rows.size());
      } catch (BackendException e) {
        if (!records.mayHaveBeenTooLarge(e, search.limit())) {
          throw e;
        }
      }
    }
    List<Row> scored = send(session, scope, search, false);
    List<Row> filled = new ArrayList<>();
    for (int from = 0; from < scored.size(); from += DataPlane.MAX_RECORDS) {
      List<Row> part = scored.subList(from, Math.min(from + DataPlane.MAX_RECORDS, scored.size()));
      for (Row row : fill(session, scope, part, search.filter())) {
        // A fetch always brings the vectors, and 10,000 unwanted ones could fill the heap.
        filled.add(
            search.withVectors() ? row : new Row(row.id(), row.score(), null, row.fields(), null));
      }
    }
    return new Found(filled, scored.size());
  }

  private List<Row> send(Session session, Scope scope, Search search, boolean withContent) {
    Request.Body members =
        out -> {
          out.field("vector", search.vector()).field("topK", search.limit());
          out.field("includeMetadata", withContent);
          out.field("includeValues", withContent && search.withVectors());
          if (!search.filter().equals(Filter.ALL)) {
            out.field("filter", Expressions.of(search.filter()));
          }
        };
    return DataPlane.send(session, plane.post(scope, members, "query"), replies::page)
        .map(Page::rows)
        .orElse(List.of());
  }

  /** Fetches the records of scored rows. One that has since gone or ceased to match is left out. */
  private List<Row> fill(Session session, Scope scope, List<Row> scored, Filter filter) {
    Map<String, Row> fetched = records.byId(session, scope, scored.stream().map(Row::id).toList());
    List<Row> filled = new ArrayList<>();
    for (Row ranked : scored) {
      Row whole = fetched.get(ranked.id());
      if (whole != null && filter.matches(whole.fields())) {
        filled.add(withScore(whole, ranked.score()));
      }
    }
    return filled;
  }

  /** The last resort, for a filter that too few of the closest 10,000 candidates match. */
  private List<Row> scoreEveryMatch(
      Session session, Scope scope, Search search, Selection selection) {
    List<Row> best = new ArrayList<>();
    records.forEachPage(
        session,
        scope,
        selection,
        rows -> {
          rows.forEach(row -> best.add(withScore(row, score(search.vector(), row))));
          best.sort(CLOSEST_FIRST);
          best.subList(Math.min(search.limit(), best.size()), best.size()).clear();
        });
    return best;
  }

  private double score(float[] query, Row row) {
    float[] stored = row.vector();
    if (stored == null || stored.length != query.length) {
      throw BackendException.badResponse("a record came without its vector");
    }
    return switch (replies.metric()) {
      case DOT_PRODUCT -> dot(query, stored);
      case COSINE -> dot(query, stored) / Math.sqrt(dot(query, query) * dot(stored, stored));
      case EUCLIDEAN ->
          Row.scoreOfSquaredDistance(
              dot(query, query) - 2 * dot(query, stored) + dot(stored, stored));
    };
  }

  private static double dot(float[] a, float[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += (double) a[i] * b[i];
    }
    return sum;
  }

  private static List<Row> closest(Stream<Row> rows, int limit) {
    return rows.sorted(CLOSEST_FIRST).limit(limit).toList();
  }

  private static Row withScore(Row row, double score) {
    return new Row(row.id(), score, row.vector(), row.fields(), null);
  }
}
