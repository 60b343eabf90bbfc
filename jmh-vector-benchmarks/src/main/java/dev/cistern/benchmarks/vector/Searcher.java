package dev.cistern.benchmarks.vector;

import java.io.IOException;
import java.util.List;

/** One way to search a collection. */
interface Searcher extends AutoCloseable {
  /** How many matches a search asks for. */
  int LIMIT = 10;

  /** Returns the closest records, each with at least its id, score, metadata and text. */
  List<?> search(float[] vector) throws IOException;

  @Override
  default void close() {}

  /** Fails unless a search returns a full list of matches, so that no error is ever timed. */
  default List<?> checkedSearch(float[] vector) throws IOException {
    List<?> matches = search(vector);
    if (matches.size() != LIMIT) {
      throw new IllegalStateException("Expected " + LIMIT + " matches, but got " + matches);
    }
    return matches;
  }
}
