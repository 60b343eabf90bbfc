/** The OpenSearch adapter. */
module dev.cistern.vector.opensearch {
  requires transitive dev.cistern.vector;
  requires static org.jspecify;

  exports dev.cistern.vector.opensearch;

  provides dev.cistern.vector.spi.VectorStoreProvider with
      dev.cistern.vector.opensearch.internal.OpenSearchProvider;
}
