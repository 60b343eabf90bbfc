package dev.cistern.benchmarks.vector;

import dev.cistern.vector.qdrant.Qdrant;
import dev.cistern.vector.spi.Reserved;
import dev.langchain4j.store.embedding.qdrant.QdrantEmbeddingStore;
import io.qdrant.client.QdrantClient;

/** The Java clients of Qdrant. Cistern uses REST, and the other two gRPC. */
final class QdrantDatabase implements Database {
  private static final int BATCH = 250;

  @Override
  public Client open(Library library, Endpoint endpoint) {
    return switch (library) {
      case CISTERN, CISTERN_WITH_VECTORS ->
          new CisternClient(
              Qdrant.builder(endpoint.httpUrl()).build(), endpoint.collection(), library);
      case VENDOR -> new ParallelBatches(new QdrantVendorClient(endpoint), BATCH);
      case LANGCHAIN4J -> new ParallelBatches(langChain4j(endpoint), BATCH);
      default -> throw library.missingFor("Qdrant");
    };
  }

  @Override
  public int recordsPerLoad() {
    return 8000;
  }

  @Override
  public int usualGrpcPort() {
    return 6334;
  }

  /** The store wraps the vendor's client, so it gets the tuned one. */
  private static Client langChain4j(Endpoint endpoint) {
    QdrantClient tuned = QdrantVendorClient.connect(endpoint);
    return new LangChain4jClient(
        new QdrantEmbeddingStore(tuned, endpoint.collection(), Reserved.TEXT), tuned::close);
  }
}
