package dev.cistern.benchmarks.vector;

/** One library's way to search a collection, and to fill it. Many threads may share it. */
interface Client extends Searcher {
  /** Searches, and returns the first match in a form that can be checked. */
  Hit closest(float[] vector);

  /**
   * Builds the library's own form of these records of the corpus, writes them, and waits until the
   * server has applied them.
   */
  void load(Corpus corpus, int first, int count);
}
