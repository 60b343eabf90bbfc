package dev.cistern.vector.weaviate;

import dev.cistern.vector.VectorStoreBuilder;
import dev.cistern.vector.spi.Backend;
import dev.cistern.vector.weaviate.internal.WeaviateBackend;
import java.util.Map;

/** Connects to Weaviate 1.38.3 or newer, on its REST port alone. */
public final class Weaviate {
  private Weaviate() {}

  /**
   * Starts a store.
   *
   * @param urls the nodes of one cluster, without {@code /v1}, such as {@code
   *     http://localhost:8080}
   */
  public static Builder builder(String... urls) {
    return new Builder(urls);
  }

  /** The settings of a Weaviate store. */
  public static final class Builder extends VectorStoreBuilder<Builder> {
    private Builder(String... urls) {
      super(WeaviateBackend.NAME, urls);
    }

    @Override
    protected Backend backend(Map<String, String> options) {
      return new WeaviateBackend();
    }
  }
}
