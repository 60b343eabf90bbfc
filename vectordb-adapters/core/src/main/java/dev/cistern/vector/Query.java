package dev.cistern.vector;

import static java.util.Objects.requireNonNull;

import dev.cistern.vector.internal.values.Values;

/** An immutable nearest-neighbour search. */
public final class Query {
  private final float[] vector;
  private final int limit;
  private final Filter filter;
  private final double minScore;
  private final boolean vectors;

  private Query(float[] vector, int limit, Filter filter, double minScore, boolean vectors) {
    this.vector = vector;
    this.limit = limit;
    this.filter = filter;
    this.minScore = minScore;
    this.vectors = vectors;
  }

  /** Returns a search for the {@code limit} records closest to a vector. */
  public static Query nearest(float[] vector, int limit) {
    if (limit < 1) {
      throw Values.invalid("The query's limit must be at least 1, but is " + limit);
    }
    float[] copy = Values.vector(vector, () -> "The query");
    return new Query(copy, limit, Filter.ALL, Double.NEGATIVE_INFINITY, false);
  }

  /** Returns a copy limited to records that match this filter, as well as any earlier one. */
  public Query where(Filter filter) {
    requireNonNull(filter, "filter");
    Filter both = this.filter.equals(Filter.ALL) ? filter : Filter.and(this.filter, filter);
    return new Query(vector, limit, both, minScore, vectors);
  }

  /** Returns a copy that leaves out matches scoring below this. */
  public Query minScore(double minScore) {
    if (Double.isNaN(minScore)) {
      throw Values.invalid("The query's minScore is NaN");
    }
    return new Query(vector, limit, filter, minScore, vectors);
  }

  /** Returns the lowest score wanted, by default minus infinity. */
  public double minScore() {
    return minScore;
  }

  /** Returns a copy whose matches carry their vectors, which makes replies much larger. */
  public Query withVectors() {
    return withVectors(true);
  }

  /** Returns a copy whose matches do or do not carry their vectors. */
  public Query withVectors(boolean vectors) {
    return new Query(vector, limit, filter, minScore, vectors);
  }

  /** Returns the length of the vector. */
  public int dimension() {
    return vector.length;
  }

  /** Returns a copy of the vector. */
  public float[] vector() {
    return vector.clone();
  }

  /** Returns the most matches wanted. */
  public int limit() {
    return limit;
  }

  /** Returns the filter, by default {@link Filter#ALL}. */
  public Filter filter() {
    return filter;
  }

  /** Returns whether matches carry their vectors. */
  public boolean includesVectors() {
    return vectors;
  }

  @Override
  public String toString() {
    return "Query[dimension=" + vector.length + ", limit=" + limit + ", filter=" + filter + "]";
  }
}
