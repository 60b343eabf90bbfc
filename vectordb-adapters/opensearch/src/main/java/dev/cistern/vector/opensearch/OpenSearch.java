package dev.cistern.vector.opensearch;

import dev.cistern.vector.VectorStoreBuilder;
import dev.cistern.vector.opensearch.internal.OpenSearchBackend;
import dev.cistern.vector.spi.Backend;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Makes stores on OpenSearch 2.13 or newer with the k-NN plugin. A collection is an index. A key of
 * the form {@code user:password} is sent as basic authentication, and any other as a bearer token.
 */
public final class OpenSearch {
  private OpenSearch() {}

  /** Returns a builder for the nodes of one cluster, such as {@code http://localhost:9200}. */
  public static Builder builder(String... urls) {
    return new Builder(urls);
  }

  /** The common settings, and those of new indexes. */
  public static final class Builder extends VectorStoreBuilder<Builder> {
    private Builder(String... urls) {
      super(OpenSearchBackend.NAME, urls);
    }

    /** Sets the primary shards of new indexes, as the option {@code shards} does. */
    public Builder shards(int shards) {
      return option("shards", Integer.toString(shards));
    }

    /** Sets the replicas of new indexes, as the option {@code replicas} does. */
    public Builder replicas(int replicas) {
      return option("replicas", Integer.toString(replicas));
    }

    @Override
    protected Backend backend(Map<String, String> options) {
      Map<String, Object> settings = new LinkedHashMap<>();
      takeNumber(options, "shards", 1, 9999).ifPresent(it -> settings.put("number_of_shards", it));
      takeNumber(options, "replicas", 0, 9999)
          .ifPresent(it -> settings.put("number_of_replicas", it));
      return new OpenSearchBackend(settings);
    }
  }
}
