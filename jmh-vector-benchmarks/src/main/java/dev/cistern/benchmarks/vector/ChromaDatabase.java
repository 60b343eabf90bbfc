package dev.cistern.benchmarks.vector;

import dev.cistern.vector.chroma.Chroma;
import java.util.List;

/** The Java clients of Chroma. Its makers publish none. */
final class ChromaDatabase implements Database {
  static final String TENANT = "default_tenant";
  static final String DATABASE = "default_database";

  @Override
  public Client open(Library library, Endpoint endpoint) {
    String url = endpoint.httpUrl();
    String collection = endpoint.collection();
    return switch (library) {
      case CISTERN, CISTERN_WITH_VECTORS ->
          new CisternClient(Chroma.builder(url).build(), collection, library);
      case LANGCHAIN4J -> LangChain4jStores.chroma(endpoint);
      case SPRING_AI -> SpringAiClient.atDefaults(url, collection);
      case SPRING_AI_TUNED -> SpringAiClient.tuned(url, collection);
      case SPRING_AI_TUNED_URLCONNECTION -> SpringAiClient.tunedOnUrlConnection(url, collection);
      case VENDOR -> throw library.missingFor("Chroma");
    };
  }

  @Override
  public int recordsPerLoad() {
    return 250;
  }

  @Override
  public int usualGrpcPort() {
    return 0; // its clients all use HTTP
  }

  @Override
  public List<Library> searchers() {
    return List.of(
        Library.CISTERN,
        Library.CISTERN_WITH_VECTORS,
        Library.LANGCHAIN4J,
        Library.SPRING_AI,
        Library.SPRING_AI_TUNED,
        Library.SPRING_AI_TUNED_URLCONNECTION);
  }

  @Override
  public List<Library> loaders() {
    return List.of(Library.CISTERN, Library.LANGCHAIN4J, Library.SPRING_AI_TUNED_URLCONNECTION);
  }

  @Override
  public List<Integer> dimensions() {
    return List.of(384, 768, 1536);
  }

  @Override
  public List<Integer> threads() {
    return List.of(1);
  }

  @Override
  public boolean takesTurns() {
    return false;
  }

  @Override
  public Corpus corpus(int dimension) {
    return Corpus.of(dimension);
  }
}
