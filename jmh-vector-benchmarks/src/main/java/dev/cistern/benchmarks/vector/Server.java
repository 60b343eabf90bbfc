package dev.cistern.benchmarks.vector;

import dev.cistern.vector.Metric;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStores;
import java.util.List;
import java.util.UUID;

/**
 * The real server of a run. The launcher tells the forked JVMs of it through system properties.
 *
 * @param url a store's URL, such as {@code chroma+http://127.0.0.1:8000}
 * @param grpcPort where the rivals find its gRPC service; empty for the usual port
 * @param prefix starts the name of every collection that the run makes, and of no other
 */
record Server(String url, String grpcPort, String prefix) {
  private static final String URL = "cistern.bench.server";
  private static final String GRPC_PORT = "bench.grpcPort";
  private static final String PREFIX = "cistern.bench.prefix";

  /** Makes this the server of the run. */
  static Server use(String url) {
    System.setProperty(URL, url);
    System.setProperty(PREFIX, "bench" + UUID.randomUUID().toString().substring(0, 8));
    return ofThisRun();
  }

  static Server ofThisRun() {
    return new Server(
        System.getProperty(URL),
        System.getProperty(GRPC_PORT, "").strip(),
        System.getProperty(PREFIX));
  }

  List<String> jvmArguments() {
    return List.of(
        "-D" + URL + "=" + url, "-D" + GRPC_PORT + "=" + grpcPort, "-D" + PREFIX + "=" + prefix);
  }

  String httpUrl() {
    return url.substring(url.indexOf('+') + 1);
  }

  String backend() {
    return url.substring(0, url.indexOf('+'));
  }

  Database database() {
    return Database.named(backend());
  }

  Endpoint endpoint(String collection) {
    int port = grpcPort.isEmpty() ? database().usualGrpcPort() : Integer.parseInt(grpcPort);
    return new Endpoint(httpUrl(), port, collection);
  }

  VectorStore openStore() {
    return VectorStores.builder(url).build();
  }

  /** Returns a name that every backend accepts. */
  String collection(String purpose) {
    return prefix + purpose;
  }

  String corpusCollection(int dimension) {
    return collection("corpus" + dimension);
  }

  /** Stores the corpus, unless an earlier suite of this run has. */
  void storeCorpus(int dimension) {
    try (VectorStore store = openStore()) {
      if (store.describeCollection(corpusCollection(dimension)).isEmpty()) {
        store
            .createCollection(corpusCollection(dimension), dimension, Metric.COSINE)
            .load(Corpus.of(dimension).records(0, Corpus.SIZE).iterator());
      }
    }
  }

  /** Returns the collection that all the clients of a {@link Comparison} search. */
  String searchedCollection(int dimension) {
    return collection("searched" + dimension);
  }

  /** Fills {@link #searchedCollection}, unless an earlier suite of this run has. */
  void storeSearched(int dimension) {
    String name = searchedCollection(dimension);
    try (VectorStore store = openStore()) {
      if (store.describeCollection(name).isEmpty()) {
        database().createCollection(store, name, dimension, Library.CISTERN);
        store
            .collection(name)
            .load(database().corpus(dimension).records(0, Corpus.SIZE).iterator());
      }
    }
  }

  void dropCollections() {
    try (VectorStore store = openStore()) {
      store.listCollections().stream()
          .filter(name -> name.regionMatches(true, 0, prefix, 0, prefix.length()))
          .forEach(store::dropCollection);
    }
  }
}
