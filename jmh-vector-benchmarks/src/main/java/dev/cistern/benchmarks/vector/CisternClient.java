package dev.cistern.benchmarks.vector;

import dev.cistern.vector.Match;
import dev.cistern.vector.Query;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorStore;
import java.util.List;

/** Cistern, with the settings that its store was built with. */
final class CisternClient implements Client {
  private final VectorStore store;
  private final VectorCollection collection;
  private final boolean withVectors;

  CisternClient(VectorStore store, String collection, Library library) {
    this.store = store;
    this.collection = store.collection(collection);
    this.withVectors = library == Library.CISTERN_WITH_VECTORS;
  }

  @Override
  public List<Match> search(float[] vector) {
    return collection.search(Query.nearest(vector, LIMIT).withVectors(withVectors));
  }

  @Override
  public Hit closest(float[] vector) {
    Match match = search(vector).get(0);
    return new Hit(match.id(), match.score(), match.text().orElse(null), match.metadata());
  }

  @Override
  public void load(Corpus corpus, int first, int count) {
    collection.upsert(corpus.records(first, count));
  }

  @Override
  public void close() {
    store.close();
  }
}
