package dev.cistern.benchmarks.vector;

import dev.cistern.vector.VectorStore;
import dev.cistern.vector.weaviate.Weaviate;

/** The Java clients of Weaviate. */
final class WeaviateDatabase implements Database {
  private static final int BATCH = 500;

  @Override
  public Client open(Library library, Endpoint endpoint) {
    return switch (library) {
      case CISTERN, CISTERN_WITH_VECTORS ->
          new CisternClient(
              Weaviate.builder(endpoint.httpUrl()).build(), endpoint.collection(), library);
      case VENDOR -> new ParallelBatches(new WeaviateVendorClient(endpoint), BATCH);
      case LANGCHAIN4J -> new ParallelBatches(LangChain4jStores.weaviate(endpoint), BATCH);
      default -> throw library.missingFor("Weaviate");
    };
  }

  @Override
  public int recordsPerLoad() {
    return 2000;
  }

  @Override
  public int usualGrpcPort() {
    return 50051;
  }

  @Override
  public void createCollection(VectorStore store, String name, int dimension, Library writer) {
    WeaviateClass.create(store, name, corpus(dimension), writer);
  }
}
