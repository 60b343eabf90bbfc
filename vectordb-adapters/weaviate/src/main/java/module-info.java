/** The Weaviate adapter. */
module dev.cistern.vector.weaviate {
  requires transitive dev.cistern.vector;
  requires okio;
  requires wire.runtime.jvm;
  requires static org.jspecify;

  exports dev.cistern.vector.weaviate;

  provides dev.cistern.vector.spi.VectorStoreProvider with
      dev.cistern.vector.weaviate.internal.WeaviateProvider;
}
