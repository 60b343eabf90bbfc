package dev.cistern.spring;

import dev.cistern.vector.VectorStoreBuilder;
import dev.cistern.vector.VectorStores;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import javax.net.ssl.X509TrustManager;
import okhttp3.ConnectionSpec;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.PropertyMapper;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.util.unit.DataSize;

/**
 * The properties under {@code cistern.vector}. One that is null keeps the builder's default.
 *
 * @param url URL of the database, such as qdrant+https://host:6333, or of each node of a cluster.
 * @param apiKey API key or token; for a user and password, user:password.
 * @param headers Headers to add to every request.
 * @param options Settings of the adapter by name, such as Chroma's tenant.
 * @param sslBundle Name of the SSL bundle with the certificates to trust and to present.
 * @param timeout Deadline of a call, over waiting, requests and retries. 60 seconds by default.
 * @param connectTimeout Longest time to open a socket, or to check health. 5 seconds by default.
 * @param readTimeout Longest silence of a socket during a read. 30 seconds by default.
 * @param maxRetries Repeats of a request after every node has been tried once. 4 by default.
 * @param retryDelay First back-off, which doubles with each retry. 100 ms by default.
 * @param parallelism Most requests that one large call has in flight. 4 by default.
 * @param maxQueuedCalls Most asynchronous reads, and writes, that may wait. By default it follows
 *     the heap.
 * @param maxResponseSize Size above which a reply is refused. 128MB by default, or less in a small
 *     heap.
 * @param refreshInterval Age at which a collection's description is read again. 3 seconds by
 *     default.
 * @param circuitBreaker When a failing node is avoided.
 * @param pool Settings of each host's pool.
 * @param writePool Settings of a separate pool for writes, which exists if any is set.
 */
@ConfigurationProperties(prefix = VectorStoreProperties.PREFIX, ignoreUnknownFields = false)
public record VectorStoreProperties(
    List<String> url,
    @Nullable String apiKey,
    @DefaultValue Map<String, String> headers,
    @DefaultValue Map<String, String> options,
    @Nullable String sslBundle,
    @Nullable Duration timeout,
    @Nullable Duration connectTimeout,
    @Nullable Duration readTimeout,
    @Nullable Integer maxRetries,
    @Nullable Duration retryDelay,
    @Nullable Integer parallelism,
    @Nullable Integer maxQueuedCalls,
    @Nullable DataSize maxResponseSize,
    @Nullable Duration refreshInterval,
    @Nullable CircuitBreaker circuitBreaker,
    @NestedConfigurationProperty @Nullable PoolProperties pool,
    @NestedConfigurationProperty @Nullable PoolProperties writePool) {

  static final String PREFIX = "cistern.vector";

  private static final Pattern SECRET = Pattern.compile("cisternvector(url|apikey|headers).*");

  /**
   * When a failing node is avoided.
   *
   * @param failures Failures in a row after which a node is avoided.
   * @param probeInterval How often an avoided node is probed.
   */
  public record CircuitBreaker(
      @DefaultValue("3") int failures, @DefaultValue("1s") Duration probeInterval) {}

  /** Returns whether a property, in any of its spellings, can hold a secret. */
  static boolean maybeSecret(String name) {
    return SECRET.matcher(name.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "")).matches();
  }

  VectorStoreBuilder<?> toBuilder(Supplier<SslBundles> bundles) {
    // Spring splits at every comma, also one in a password. The builder knows where a URL starts.
    VectorStoreBuilder<?> store = VectorStores.builder(String.join(",", url));
    headers.forEach(store::header);
    options.forEach(store::option);
    PropertyMapper ifSet = PropertyMapper.get();
    ifSet.from(apiKey).whenHasText().to(key -> store.apiKey(key.strip()));
    ifSet
        .from(sslBundle)
        .whenHasText()
        .to(name -> store.httpClient(clientFor(bundles.get().getBundle(name.strip()))));
    ifSet.from(timeout).to(store::timeout);
    ifSet.from(connectTimeout).to(store::connectTimeout);
    ifSet.from(readTimeout).to(store::readTimeout);
    ifSet.from(maxRetries).to(store::maxRetries);
    ifSet.from(retryDelay).to(store::retryDelay);
    ifSet.from(parallelism).to(store::parallelism);
    ifSet.from(maxQueuedCalls).to(store::maxQueuedCalls);
    ifSet.from(refreshInterval).to(store::refreshInterval);
    ifSet.from(maxResponseSize).to(size -> store.maxResponseBytes(size.toBytes()));
    ifSet.from(circuitBreaker).to(set -> store.circuitBreaker(set.failures(), set.probeInterval()));
    ifSet.from(pool).to(set -> store.pool(set::applyTo));
    ifSet.from(writePool).to(set -> store.writePool(set::applyTo));
    return store;
  }

  private static OkHttpClient clientFor(SslBundle bundle) {
    ConnectionSpec.Builder tls = new ConnectionSpec.Builder(ConnectionSpec.MODERN_TLS);
    PropertyMapper ifSet = PropertyMapper.get();
    ifSet.from(bundle.getOptions().getCiphers()).to(tls::cipherSuites);
    ifSet.from(bundle.getOptions().getEnabledProtocols()).to(tls::tlsVersions);
    X509TrustManager trust = (X509TrustManager) bundle.getManagers().getTrustManagers()[0];
    return new OkHttpClient.Builder()
        .sslSocketFactory(bundle.createSslContext().getSocketFactory(), trust)
        .connectionSpecs(List.of(tls.build()))
        .build();
  }

  /** Leaves out the URL, the key and the headers. */
  @Override
  public String toString() {
    return "VectorStoreProperties[pool=" + pool + ", writePool=" + writePool + "]";
  }
}
