package dev.cistern.benchmarks.vector;

import dev.langchain4j.data.document.Metadata;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.EmbeddingMatch;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.EmbeddingStore;
import java.util.ArrayList;
import java.util.List;

/** One of LangChain4j's stores. None has a way to leave vectors out of its matches. */
final class LangChain4jClient implements Client {
  private final EmbeddingStore<TextSegment> store;
  private final Runnable onClose;

  LangChain4jClient(EmbeddingStore<TextSegment> store, Runnable onClose) {
    this.store = store;
    this.onClose = onClose;
  }

  @Override
  public List<EmbeddingMatch<TextSegment>> search(float[] vector) {
    return store
        .search(
            EmbeddingSearchRequest.builder()
                .queryEmbedding(Embedding.from(vector))
                .maxResults(LIMIT)
                .build())
        .matches();
  }

  @Override
  public Hit closest(float[] vector) {
    EmbeddingMatch<TextSegment> match = search(vector).get(0);
    TextSegment segment = match.embedded();
    return new Hit(match.embeddingId(), match.score(), segment.text(), segment.metadata().toMap());
  }

  @Override
  public void load(Corpus corpus, int first, int count) {
    List<String> ids = new ArrayList<>(count);
    List<Embedding> embeddings = new ArrayList<>(count);
    List<TextSegment> segments = new ArrayList<>(count);
    for (int i = first; i < first + count; i++) {
      ids.add(corpus.idOf(i));
      embeddings.add(Embedding.from(corpus.vector(i)));
      segments.add(TextSegment.from(corpus.text(i), Metadata.from(Corpus.metadata(i))));
    }
    store.addAll(ids, embeddings, segments);
  }

  @Override
  public void close() {
    onClose.run();
  }
}
