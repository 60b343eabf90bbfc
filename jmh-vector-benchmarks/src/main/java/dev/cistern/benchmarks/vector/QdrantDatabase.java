package dev.cistern.benchmarks.vector;

import dev.cistern.vector.qdrant.Qdrant;

/** The Java clients of Qdrant. Cistern uses REST, and the other two gRPC. */
final class QdrantDatabase implements Database {
  private static final int BATCH = 500;

  @Override
  public Client open(Library library, Endpoint endpoint) {
    return switch (library) {
      case CISTERN, CISTERN_WITH_VECTORS ->
          new CisternClient(
              Qdrant.builder(endpoint.httpUrl()).build(), endpoint.collection(), library);
      case VENDOR -> new ParallelBatches(new QdrantVendorClient(endpoint), BATCH);
      case LANGCHAIN4J -> new ParallelBatches(LangChain4jStores.qdrant(endpoint), BATCH);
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
}
