package dev.cistern.vector.opensearch.internal;

import dev.cistern.vector.VectorStoreBuilder;
import dev.cistern.vector.opensearch.OpenSearch;
import dev.cistern.vector.spi.VectorStoreProvider;

/** Serves URLs that start with {@code opensearch+}. */
public final class OpenSearchProvider implements VectorStoreProvider {
  @Override
  public String backend() {
    return OpenSearchBackend.NAME;
  }

  @Override
  public VectorStoreBuilder<?> builder(String... urls) {
    return OpenSearch.builder(urls);
  }
}
