package dev.cistern.benchmarks.vector;

import dev.cistern.vector.Metric;
import dev.cistern.vector.VectorStore;
import java.util.List;

/** A kind of server on which clients are compared, with its clients. */
interface Database {
  /** The backends that have one. */
  List<String> NAMES = List.of("chroma", "qdrant", "weaviate");

  static Database named(String backend) {
    return switch (backend) {
      case "chroma" -> new ChromaDatabase();
      case "qdrant" -> new QdrantDatabase();
      case "weaviate" -> new WeaviateDatabase();
      default -> throw new IllegalArgumentException("No clients are compared on " + backend);
    };
  }

  Client open(Library library, Endpoint endpoint);

  /** Returns the port on which the server usually serves gRPC. */
  int usualGrpcPort();

  /** Returns how many records one invocation of the load benchmark writes. */
  int recordsPerLoad();

  default List<Library> searchers() {
    return List.of(
        Library.CISTERN, Library.CISTERN_WITH_VECTORS, Library.VENDOR, Library.LANGCHAIN4J);
  }

  default List<Library> loaders() {
    return List.of(Library.CISTERN, Library.VENDOR, Library.LANGCHAIN4J);
  }

  default List<Integer> dimensions() {
    return List.of(384, 1536);
  }

  default List<Integer> threads() {
    return List.of(1, 16);
  }

  /** Returns whether the clients take short turns in one JVM. If not, each gets its own. */
  default boolean takesTurns() {
    return true;
  }

  /** Returns records whose ids every client can store. */
  default Corpus corpus(int dimension) {
    return Corpus.of(dimension).withUuids();
  }

  /** Makes an empty collection that {@code writer} can fill and every client can search. */
  default void createCollection(VectorStore store, String name, int dimension, Library writer) {
    store.createCollection(name, dimension, Metric.COSINE);
  }
}
