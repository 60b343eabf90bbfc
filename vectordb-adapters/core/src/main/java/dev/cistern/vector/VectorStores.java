package dev.cistern.vector;

import dev.cistern.vector.internal.calls.ShardedStore;
import dev.cistern.vector.spi.VectorStoreProvider;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes stores without naming an adapter in code. */
public final class VectorStores {
  private static final Pattern BACKEND_URL =
      Pattern.compile("([a-z][a-z0-9-]*)\\+https?://.*", Pattern.CASE_INSENSITIVE);
  private static final Pattern COMMA_BEFORE_URL = Pattern.compile(",\\s*(?=[A-Za-z0-9+-]+://)");

  private VectorStores() {}

  /**
   * Returns the builder of the adapter that the URLs name, as in {@code qdrant+https://host:6333}.
   * Several URLs, apart or joined by commas, are nodes of one cluster. A query string sets the
   * adapter's {@linkplain VectorStoreBuilder#option options}.
   *
   * @throws IllegalArgumentException if a URL is malformed or its adapter is not installed
   */
  public static VectorStoreBuilder<?> builder(String... urls) {
    String[] nodes =
        Stream.of(urls).flatMap(COMMA_BEFORE_URL::splitAsStream).toArray(String[]::new);
    Map<String, VectorStoreProvider> installed = new TreeMap<>();
    for (VectorStoreProvider provider : ServiceLoader.load(VectorStoreProvider.class)) {
      installed.put(provider.backend(), provider);
    }
    Matcher url = BACKEND_URL.matcher(nodes.length == 0 ? "" : nodes[0].strip());
    if (!url.matches()) {
      throw new IllegalArgumentException(
          "The URL must have the form BACKEND+http://host:port or BACKEND+https://host:port,"
              + " where BACKEND is one of "
              + installed.keySet());
    }
    String backend = url.group(1).toLowerCase(Locale.ROOT);
    VectorStoreProvider provider = installed.get(backend);
    if (provider == null) {
      throw new IllegalArgumentException(
          "No adapter for \"%s\" is installed, only %s; check the name or add cistern-vector-%s"
              .formatted(backend, installed.keySet(), backend));
    }
    return provider.builder(nodes);
  }

  /**
   * Returns a store that spreads each collection's records over several stores by id, and merges
   * their closest matches. It is up when all of them are, its listeners hear from each of them, and
   * closing it closes them.
   *
   * <p>A record's place depends on the number and order of the shards, so keep both fixed.
   */
  public static VectorStore sharded(List<? extends VectorStore> shards) {
    return new ShardedStore(shards);
  }
}
