package dev.cistern.vector.pinecone;

import dev.cistern.vector.VectorStoreBuilder;
import dev.cistern.vector.pinecone.internal.Options;
import dev.cistern.vector.pinecone.internal.PineconeBackend;
import dev.cistern.vector.spi.Backend;
import java.util.Locale;
import java.util.Map;

/**
 * Connects to Pinecone. A collection is one of its indexes. The store's URL is that of the control
 * plane; each index's own host is discovered, and gets a pool of its own.
 */
public final class Pinecone {
  private Pinecone() {}

  /** Returns a builder for a control plane, which is {@code https://api.pinecone.io} by default. */
  public static Builder builder(String... urls) {
    return urls.length == 0 ? new Builder("https://api.pinecone.io") : new Builder(urls);
  }

  /** The settings of a Pinecone store. Each of its own is also a URL option of the same name. */
  public static final class Builder extends VectorStoreBuilder<Builder> {
    private Builder(String... urls) {
      super(PineconeBackend.NAME, urls);
    }

    /** Sets the cloud of new serverless indexes: {@code aws} (the default), gcp or azure. */
    public Builder cloud(String cloud) {
      return option("cloud", cloud);
    }

    /** Sets the region of new serverless indexes. {@code us-east-1} by default. */
    public Builder region(String region) {
      return option("region", region);
    }

    /** Sets the version of the API to ask for. {@code 2026-07} by default. */
    public Builder apiVersion(String apiVersion) {
      return option("apiVersion", apiVersion);
    }

    /**
     * Sets whether to reach indexes only through the project's private endpoint. By default an
     * index's private host is used only if its public one turns the store away.
     */
    public Builder privateEndpoint(boolean privateEndpoint) {
      return option("privateEndpoint", Boolean.toString(privateEndpoint));
    }

    @Override
    protected Backend backend(Map<String, String> options) {
      String privateEndpoint = take(options, "privateEndpoint", "false");
      if (!privateEndpoint.equals("true") && !privateEndpoint.equals("false")) {
        throw new IllegalArgumentException("privateEndpoint must be true or false");
      }
      return new PineconeBackend(
          new Options(
              take(options, "apiVersion", "2026-07"),
              take(options, "cloud", "aws"),
              take(options, "region", "us-east-1"),
              privateEndpoint.equals("true")),
          System::nanoTime);
    }

    private static String take(Map<String, String> options, String name, String otherwise) {
      return takeName(options, name, otherwise).toLowerCase(Locale.ROOT);
    }
  }
}
