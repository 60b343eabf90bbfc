package dev.cistern.langchain4j;

import dev.cistern.vector.Capability;
import dev.cistern.vector.Metric;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStoreBuilder;
import dev.cistern.vector.VectorStores;
import dev.cistern.vector.testkit.EmbeddedOpenSearch;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * The real server that all these tests share: the one that {@code -Dcistern.it.url} names, or else
 * an embedded OpenSearch node.
 */
final class Database implements AutoCloseable {
  private final EmbeddedOpenSearch node;
  private final String url;
  private final VectorStore store;
  private final List<String> collections = new ArrayList<>();

  Database() {
    String given = System.getProperty("cistern.it.url");
    node = given == null ? EmbeddedOpenSearch.start() : null;
    url = given == null ? "opensearch+" + node.url() : given;
    store = builder().build();
  }

  static Database of(ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .computeIfAbsent(Database.class, type -> new Database(), Database.class);
  }

  /** Returns a builder for the server, with the key in {@code CISTERN_IT_KEY} if there is one. */
  VectorStoreBuilder<?> builder() {
    String key = System.getenv("CISTERN_IT_KEY");
    VectorStoreBuilder<?> builder = VectorStores.builder(url);
    return key == null ? builder : builder.apiKey(key);
  }

  boolean supports(Capability capability) {
    return store.capabilities().supports(capability);
  }

  /** Returns an unused name. A collection of that name is dropped at the end. */
  String newName() {
    String name = "langchain4j" + UUID.randomUUID().toString().replace("-", "");
    collections.add(name);
    return name;
  }

  VectorCollection newCollection(int dimension, Metric metric) {
    return store.createCollection(newName(), dimension, metric);
  }

  @Override
  public void close() {
    try (node;
        store) {
      collections.forEach(store::dropCollection);
    }
  }

  /** Passes the database to test methods. JUnit closes it after the last test. */
  static final class Resolver implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Database.class;
    }

    @Override
    public Database resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return of(context);
    }
  }
}
