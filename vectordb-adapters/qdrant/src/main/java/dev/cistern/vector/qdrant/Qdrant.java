package dev.cistern.vector.qdrant;

import dev.cistern.vector.VectorStoreBuilder;
import dev.cistern.vector.qdrant.internal.QdrantBackend;
import dev.cistern.vector.spi.Backend;
import java.util.LinkedHashMap;
import java.util.Map;

/** Connects to Qdrant 1.11 or newer over its REST API, which is usually on port 6333. */
public final class Qdrant {
  private Qdrant() {}

  /** Returns a builder of a store on the given nodes of one cluster. */
  public static Builder builder(String... urls) {
    return new Builder(urls);
  }

  /** The common settings, and those of new collections. Unset ones are left to the server. */
  public static final class Builder extends VectorStoreBuilder<Builder> {
    private Builder(String... urls) {
      super(QdrantBackend.NAME, urls);
    }

    /** Sets the shards of new collections, as the option {@code shards} does. */
    public Builder shards(int shards) {
      return option("shards", Integer.toString(shards));
    }

    /**
     * Sets how many nodes hold each shard of new collections, as the option {@code
     * replicationFactor} does. It takes 2 or more for a collection to outlive a node.
     */
    public Builder replicationFactor(int copies) {
      return option("replicationFactor", Integer.toString(copies));
    }

    /**
     * Sets how many copies must take a write to a new collection for it to succeed, as the option
     * {@code writeConsistencyFactor} does.
     */
    public Builder writeConsistencyFactor(int copies) {
      return option("writeConsistencyFactor", Integer.toString(copies));
    }

    @Override
    protected Backend backend(Map<String, String> options) {
      Map<String, Integer> settings = new LinkedHashMap<>();
      takeNumber(options, "shards", 1, 9999)
          .ifPresent(count -> settings.put("shard_number", count));
      takeNumber(options, "replicationFactor", 1, 9999)
          .ifPresent(count -> settings.put("replication_factor", count));
      takeNumber(options, "writeConsistencyFactor", 1, 9999)
          .ifPresent(count -> settings.put("write_consistency_factor", count));
      return new QdrantBackend(settings);
    }
  }
}
