package dev.cistern.langchain4j;

import static dev.langchain4j.store.embedding.filter.MetadataFilterBuilder.metadataKey;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.Metric;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorStore;
import dev.langchain4j.data.document.Document;
import dev.langchain4j.data.document.Metadata;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.model.embedding.EmbeddingModel;
import dev.langchain4j.rag.content.Content;
import dev.langchain4j.rag.content.retriever.ContentRetriever;
import dev.langchain4j.rag.content.retriever.EmbeddingStoreContentRetriever;
import dev.langchain4j.rag.query.Query;
import dev.langchain4j.store.embedding.EmbeddingStore;
import dev.langchain4j.store.embedding.EmbeddingStoreIngestor;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The examples of docs/langchain4j.md. */
@ExtendWith(Database.Resolver.class)
final class LangChain4jDocsTest {
  private final EmbeddingModel model = new TrigramModel();
  private final List<Document> documents =
      List.of(
          document("Idle sockets are closed after a while.", 2026),
          document("Waiters queue in order of arrival.", 2026),
          document("Idle sockets are closed at once.", 2019));

  @Test
  void ingestsAndRetrieves(Database database) {
    String name = database.newName();
    try (VectorStore store = database.builder().build()) {
      VectorCollection collection = store.ensureCollection(name, model.dimension(), Metric.COSINE);
      EmbeddingStore<TextSegment> embeddings = CisternEmbeddingStore.of(collection);

      EmbeddingStoreIngestor.builder()
          .embeddingModel(model)
          .embeddingStore(embeddings)
          .build()
          .ingest(documents);

      ContentRetriever retriever =
          EmbeddingStoreContentRetriever.builder()
              .embeddingModel(model)
              .embeddingStore(embeddings)
              .filter(metadataKey("year").isGreaterThan(2020))
              .build();
      List<Content> found = retriever.retrieve(Query.from("When are idle sockets closed?"));

      assertThat(found)
          .extracting(content -> content.textSegment().text())
          .containsExactly(documents.get(0).text(), documents.get(1).text());

      EmbeddingStore<TextSegment> tenant =
          CisternEmbeddingStore.of(collection.namespace("acme")).withoutEmbeddingsInMatches();

      tenant.add(model.embed("Acme's own").content());
      assertThat(collection.namespace("acme").count()).isOne();
      tenant.removeAll();
      assertThat(collection.namespace("acme").count()).isZero();
      assertThat(collection.count()).isEqualTo(3);
    }
  }

  private static Document document(String text, int year) {
    return Document.from(text, new Metadata().put("year", year));
  }
}
