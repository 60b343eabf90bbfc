package dev.cistern.benchmarks.vector;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A match in plain Java values, whichever library found it. */
record Hit(String id, double score, @Nullable String text, Map<String, ?> metadata) {
  /** How many records, from the first, a check looks for. */
  static final int CHECKED_RECORDS = 10;

  /**
   * Fails unless the client finds records of the corpus, whole, by their own vectors. Searches are
   * approximate, so it is enough that most do.
   */
  static void check(Client client, Corpus corpus) {
    int misses = 0;
    for (int number = 0; number < CHECKED_RECORDS; number++) {
      Hit hit = client.closest(corpus.vector(number));
      if (!hit.isRecord(corpus, number) && ++misses >= CHECKED_RECORDS / 2) {
        throw new IllegalStateException("Expected " + corpus.record(number) + ", but got " + hit);
      }
    }
  }

  private boolean isRecord(Corpus corpus, int number) {
    return id.equals(corpus.idOf(number))
        && corpus.text(number).equals(text)
        && metadata.keySet().containsAll(Corpus.metadata(number).keySet());
  }
}
