package dev.cistern.vector.opensearch.internal;

import dev.cistern.vector.Metric;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Clause;
import dev.cistern.vector.spi.Parts;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Search;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Vectors;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Searches by a vector: in the index's graph or, where that cannot answer, exactly by a script. */
final class Nearest {
  // The Lucene engine explores only as many candidates as k, which is too few for a small limit.
  private static final int LEAST_CANDIDATES = 100;

  private final Reads reads;
  private final Metric metric;
  private final String vector;
  private final String engine;
  private final boolean alwaysExact;
  private final Clause<Condition> aliasFilter;

  Nearest(OpenSearchSchema schema, Reads reads, Metric metric) {
    this.reads = reads;
    this.metric = metric;
    this.vector = schema.vector().name();
    this.engine = schema.vector().get("method", "engine");
    this.alwaysExact = schema.scoresByScript();
    this.aliasFilter =
        schema.isFiltered()
            ? Clause.of(new Condition(schema.aliasFilter().asMap(), 1))
            : Clause.everything();
  }

  List<List<Row>> search(Session session, List<Search<Condition>> searches) {
    List<Map<String, ?>> bodies = new ArrayList<>(searches.size());
    searches.forEach(search -> bodies.add(body(search)));
    List<Replies.Hits> answers = reads.search(session, bodies);
    if (answers.size() != searches.size()) {
      throw BackendException.badResponse(
          searches.size() + " searches got " + answers.size() + " results");
    }
    List<List<Row>> results = new ArrayList<>(searches.size());
    for (int i = 0; i < searches.size(); i++) {
      float[] query = searches.get(i).vector();
      List<Row> rows = answers.get(i).rows();
      results.add(
          rescores() ? rows.stream().map(row -> row.scoredAgainst(query, metric)).toList() : rows);
    }
    return results;
  }

  void checkVector(float[] values) {
    if (metric == Metric.COSINE && Vectors.isZero(values)) {
      throw BackendException.unsupported("a vector of zeros has no cosine");
    }
  }

  private Map<String, ?> body(Search<Condition> search) {
    checkVector(search.vector());
    Parts parts = search.withVectors() || rescores() ? Parts.WHOLE : Parts.FIELDS;
    return reads.body(search.limit(), isExact(search) ? byScript(search) : inGraph(search), parts);
  }

  private Map<String, ?> inGraph(Search<Condition> search) {
    Map<String, Object> knn = new LinkedHashMap<>();
    knn.put("vector", search.vector());
    knn.put("k", Math.max(search.limit(), LEAST_CANDIDATES));
    // The server would apply an alias's filter only to the k nearest.
    Clause<Condition> where = search.where().and(aliasFilter);
    if (!where.isEverything()) {
      knn.put("filter", Condition.query(where).json());
    }
    return Map.of("knn", Map.of(vector, knn));
  }

  private Map<String, ?> byScript(Search<Condition> search) {
    String space = OpenSearchSchema.SPACES.of(metric);
    Map<String, ?> parameters =
        Map.of("field", vector, "query_value", search.vector(), "space_type", space);
    return Map.of(
        "script_score",
        Map.of(
            "query", Condition.query(search.where().and(Condition.exists(vector))).json(),
            "script", Map.of("lang", "knn", "source", "knn_score", "params", parameters)));
  }

  /** The engine nmslib takes no filter, and a field that names no engine may have it. */
  private boolean isExact(Search<Condition> search) {
    boolean takesFilters = engine.equals("lucene") || engine.equals("faiss");
    return alwaysExact || !(takesFilters || search.where().and(aliasFilter).isEverything());
  }

  /** What all but Lucene's graph report for cosine depends on the release that made the index. */
  private boolean rescores() {
    return metric == Metric.COSINE && (alwaysExact || !engine.equals("lucene"));
  }
}
