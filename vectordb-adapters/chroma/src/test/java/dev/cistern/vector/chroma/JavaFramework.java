package dev.cistern.vector.chroma;

import dev.langchain4j.data.document.Metadata;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.chroma.ChromaApiVersion;
import dev.langchain4j.store.embedding.chroma.ChromaEmbeddingStore;
import dev.langchain4j.store.embedding.filter.comparison.IsEqualTo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.springframework.ai.chroma.vectorstore.ChromaApi;
import org.springframework.ai.chroma.vectorstore.ChromaVectorStore;
import org.springframework.ai.document.Document;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.embedding.EmbeddingRequest;
import org.springframework.ai.embedding.EmbeddingResponse;
import org.springframework.ai.vectorstore.SearchRequest;
import org.springframework.ai.vectorstore.filter.FilterExpressionBuilder;

/** A framework's own store on one collection, which it has made. Every text has one vector. */
interface JavaFramework {
  /** A record as a framework shows it, with its whole numbers as longs. */
  record Shown(String id, String text, Map<String, Object> metadata) {
    public Shown {
      metadata = new HashMap<>(metadata);
      metadata.replaceAll(
          (name, value) -> value instanceof Integer it ? (Object) (long) it : value);
    }
  }

  void add(Shown record);

  /** Returns what its search finds: everything for a null tenant, or else by its own filter. */
  List<Shown> search(String tenant);

  static float[] vector() {
    return new float[] {0.3f, 0.7f, 0.11f, 0.9f};
  }

  static JavaFramework langChain4j(String url, String tenant, String database, String collection) {
    ChromaEmbeddingStore store =
        ChromaEmbeddingStore.builder()
            .apiVersion(ChromaApiVersion.V2)
            .baseUrl(url)
            .tenantName(tenant)
            .databaseName(database)
            .collectionName(collection)
            .build();
    return new JavaFramework() {
      @Override
      public void add(Shown record) {
        store.addAll(
            List.of(record.id()),
            List.of(Embedding.from(vector())),
            List.of(TextSegment.from(record.text(), new Metadata(record.metadata()))));
      }

      @Override
      public List<Shown> search(String tenant) {
        EmbeddingSearchRequest request =
            EmbeddingSearchRequest.builder()
                .queryEmbedding(Embedding.from(vector()))
                .maxResults(100)
                .filter(tenant == null ? null : new IsEqualTo("tenant", tenant))
                .build();
        return store.search(request).matches().stream()
            .map(
                it ->
                    new Shown(
                        it.embeddingId(), it.embedded().text(), it.embedded().metadata().toMap()))
            .toList();
      }
    };
  }

  static JavaFramework springAi(String url, String tenant, String database, String collection)
      throws Exception {
    ChromaVectorStore store =
        ChromaVectorStore.builder(ChromaApi.builder().baseUrl(url).build(), new OneVector())
            .tenantName(tenant)
            .databaseName(database)
            .collectionName(collection)
            .initializeSchema(true)
            .build();
    store.afterPropertiesSet();
    return new JavaFramework() {
      @Override
      public void add(Shown record) {
        store.add(List.of(new Document(record.id(), record.text(), record.metadata())));
      }

      @Override
      public List<Shown> search(String tenant) {
        SearchRequest.Builder request = SearchRequest.builder().query("any").topK(100);
        if (tenant != null) {
          request.filterExpression(new FilterExpressionBuilder().eq("tenant", tenant).build());
        }
        List<Document> found = store.similaritySearch(request.build());
        found.forEach(it -> it.getMetadata().remove("distance")); // which is not stored
        return found.stream()
            .map(it -> new Shown(it.getId(), it.getText(), it.getMetadata()))
            .toList();
      }
    };
  }

  /** Stands in for a model. */
  final class OneVector implements EmbeddingModel {
    @Override
    public float[] embed(Document document) {
      return vector();
    }

    @Override
    public EmbeddingResponse call(EmbeddingRequest request) {
      return new EmbeddingResponse(
          IntStream.range(0, request.getInstructions().size())
              .mapToObj(i -> new org.springframework.ai.embedding.Embedding(vector(), i))
              .toList());
    }
  }
}
