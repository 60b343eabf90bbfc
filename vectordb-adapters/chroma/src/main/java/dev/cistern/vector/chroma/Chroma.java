package dev.cistern.vector.chroma;

import dev.cistern.vector.VectorStoreBuilder;
import dev.cistern.vector.chroma.internal.ChromaBackend;
import dev.cistern.vector.spi.Backend;
import java.util.Map;

/**
 * Connects to Chroma through version 2 of its HTTP API. The server must support lists in metadata.
 * An API key is sent in the header {@code x-chroma-token}.
 */
public final class Chroma {
  private Chroma() {}

  /** Returns a builder for the server at these URLs, such as {@code http://localhost:8000}. */
  public static Builder builder(String... urls) {
    return new Builder(urls);
  }

  /** Chroma's own settings. Each can also be a parameter of the URL, under the same name. */
  public static final class Builder extends VectorStoreBuilder<Builder> {
    private static final String TENANT = "tenant";
    private static final String DATABASE = "database";
    private static final String MAX_RECORDS = "maxRecordsPerRequest";

    private Builder(String... urls) {
      super(ChromaBackend.NAME, urls);
    }

    /** Sets the tenant, which must exist. {@code default_tenant} by default. */
    public Builder tenant(String tenant) {
      return option(TENANT, tenant);
    }

    /** Sets the database, which must exist. {@code default_database} by default. */
    public Builder database(String database) {
      return option(DATABASE, database);
    }

    /**
     * Sets the most records that one request writes, reads or lists, for a server with a quota on
     * that. By default it is 100,000 when listing ids, and fewer otherwise.
     */
    public Builder maxRecordsPerRequest(int records) {
      return option(MAX_RECORDS, Integer.toString(records));
    }

    @Override
    protected Backend backend(Map<String, String> options) {
      return new ChromaBackend(
          takeName(options, TENANT, "default_tenant"),
          takeName(options, DATABASE, "default_database"),
          takeNumber(options, MAX_RECORDS, 1, 999_999_999).orElse(100_000));
    }
  }
}
