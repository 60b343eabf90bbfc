package dev.cistern.benchmarks.vector;

import dev.cistern.vector.spi.Reserved;
import dev.langchain4j.store.embedding.chroma.ChromaApiVersion;
import dev.langchain4j.store.embedding.chroma.ChromaEmbeddingStore;
import dev.langchain4j.store.embedding.qdrant.QdrantEmbeddingStore;
import dev.langchain4j.store.embedding.weaviate.WeaviateEmbeddingStore;
import io.qdrant.client.QdrantClient;
import java.time.Duration;

/**
 * Opens LangChain4j's stores. They are kept out of each {@link Database} because the JVM would load
 * their types to verify it, and so add to the start-up of the other clients.
 */
final class LangChain4jStores {
  private LangChain4jStores() {}

  static Client chroma(Endpoint endpoint) {
    return new LangChain4jClient(
        ChromaEmbeddingStore.builder()
            .apiVersion(ChromaApiVersion.V2)
            .baseUrl(endpoint.httpUrl())
            .tenantName(ChromaDatabase.TENANT)
            .databaseName(ChromaDatabase.DATABASE)
            .collectionName(endpoint.collection())
            .timeout(Duration.ofMinutes(1))
            .build(),
        () -> {});
  }

  /** The store wraps the vendor's client, so it gets the tuned one. */
  static Client qdrant(Endpoint endpoint) {
    QdrantClient tuned = QdrantVendorClient.connect(endpoint);
    return new LangChain4jClient(
        new QdrantEmbeddingStore(tuned, endpoint.collection(), Reserved.TEXT), tuned::close);
  }

  /** The store always searches through GraphQL. It writes through gRPC if asked to. */
  static Client weaviate(Endpoint endpoint) {
    return new LangChain4jClient(
        WeaviateEmbeddingStore.builder()
            .scheme("http")
            .host(endpoint.host())
            .port(endpoint.httpPort())
            .useGrpcForInserts(true)
            .grpcPort(endpoint.grpcPort())
            .objectClass(WeaviateClass.name(endpoint.collection()))
            .textFieldName(Reserved.TEXT)
            .metadataFieldName("") // each field is a property, as the others store it
            .metadataKeys(Corpus.metadata(0).keySet())
            .build(),
        () -> {});
  }
}
