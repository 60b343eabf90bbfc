package dev.cistern.vector;

import static java.util.Objects.requireNonNull;

import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PooledObjectFactory;
import dev.cistern.vector.internal.calls.DefaultStore;
import dev.cistern.vector.internal.http.ApiKey;
import dev.cistern.vector.internal.http.ConnectionFactory;
import dev.cistern.vector.internal.http.HeaderRules;
import dev.cistern.vector.internal.http.HttpClients;
import dev.cistern.vector.internal.http.ReplyMemory;
import dev.cistern.vector.internal.http.Settings;
import dev.cistern.vector.internal.http.StoreUrls;
import dev.cistern.vector.spi.Backend;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * The settings that every adapter has. A bad value fails with an {@link IllegalArgumentException}.
 *
 * @param <B> the adapter's own builder type
 */
public abstract class VectorStoreBuilder<B extends VectorStoreBuilder<B>> {
  // Twice what a search of 3,072 dimensions holds while it waits.
  private static final long HEAP_PER_QUEUED_CALL = 24 << 10;

  private final String backend;
  private final StoreUrls urls;
  private final Map<String, String> options;
  private final Map<String, String> headers = new LinkedHashMap<>();
  private ApiKey apiKey;
  private @Nullable OkHttpClient httpClient;
  private Consumer<PoolConfig.Builder> pool = config -> {};
  private @Nullable Consumer<PoolConfig.Builder> writePool;
  private Duration timeout = Duration.ofSeconds(60);
  private Duration connectTimeout = Duration.ofSeconds(5);
  private Duration refreshInterval = Duration.ofSeconds(3);
  private Duration readTimeout = Duration.ofSeconds(30);
  private int maxRetries = 4;
  private Duration retryDelay = Duration.ofMillis(100);
  private int breakerFailures = 3;
  private Duration breakerDelay = Duration.ofSeconds(1);
  private int parallelism = 4;
  private int maxQueuedCalls =
      (int) Math.min(Runtime.getRuntime().maxMemory() / HEAP_PER_QUEUED_CALL, Integer.MAX_VALUE);
  private ReplyMemory.Limit replyLimit = ReplyMemory.Limit.DEFAULT;

  /**
   * Starts a builder.
   *
   * @param backend the adapter's name, which a URL's scheme may start with
   * @param urls the nodes; {@code user:password@} in one becomes the key
   */
  protected VectorStoreBuilder(String backend, String... urls) {
    this.backend = backend;
    this.urls = StoreUrls.parse(backend, urls);
    this.options = new LinkedHashMap<>(this.urls.options());
    this.apiKey = ApiKey.fixed(this.urls.credentials());
  }

  /**
   * Returns a new backend with the adapter's settings as they are now.
   *
   * @param options the options by name, of which the adapter removes those that it knows
   */
  protected abstract Backend backend(Map<String, String> options);

  /** Sets the API key or token; for a user and password, {@code user:password}. */
  public B apiKey(String apiKey) {
    this.apiKey = ApiKey.fixed(requireNonNull(apiKey, "apiKey"));
    return self();
  }

  /**
   * Sets a source of the key that is asked before each request, so that keys can rotate. It is
   * asked on another thread, so that a call can stop waiting for it at its deadline.
   */
  public B apiKey(Supplier<String> apiKey) {
    this.apiKey = ApiKey.from(requireNonNull(apiKey, "apiKey"));
    return self();
  }

  /**
   * Sets a key that you replace whenever it rotates. Each request reads it, which cannot block and
   * so takes no other thread.
   */
  public B apiKey(AtomicReference<String> apiKey) {
    this.apiKey = ApiKey.in(requireNonNull(apiKey, "apiKey"));
    return self();
  }

  /** Adds a header to every request. {@code Accept-Encoding} may ask for gzip. */
  public B header(String name, String value) {
    HeaderRules.check(
        requireNonNull(name, "name"),
        requireNonNull(value, "value"),
        IllegalArgumentException::new);
    headers.put(name, value);
    return self();
  }

  /** Sets one of the adapter's own settings by name, as a URL's query string does. */
  public B option(String name, String value) {
    options.put(requireNonNull(name, "name"), requireNonNull(value, "value"));
    return self();
  }

  /**
   * Sets the client that connections derive from, for its TLS settings, proxy, DNS and
   * interceptors. Its timeouts, retries, protocols, redirects and connection pool are not used.
   */
  public B httpClient(OkHttpClient httpClient) {
    this.httpClient = requireNonNull(httpClient, "httpClient");
    return self();
  }

  /** Edits the adapter's defaults for each host's pool, which holds up to 16 sockets. */
  public B pool(Consumer<PoolConfig.Builder> edit) {
    pool = pool.andThen(edit);
    return self();
  }

  /**
   * Gives writes a pool of their own on each host, so that they cannot starve searches. It starts
   * from the settings of {@link #pool}.
   */
  public B writePool(Consumer<PoolConfig.Builder> edit) {
    writePool = writePool == null ? requireNonNull(edit, "edit") : writePool.andThen(edit);
    return self();
  }

  /** Sets the one deadline of a call, over waiting, requests and retries. 60 seconds by default. */
  public B timeout(Duration timeout) {
    this.timeout = time("timeout", timeout);
    return self();
  }

  /** Sets how long opening a socket may take. 5 seconds by default. */
  public B connectTimeout(Duration connectTimeout) {
    this.connectTimeout = time("connectTimeout", connectTimeout);
    return self();
  }

  /**
   * Sets how long a socket may be silent or blocked during a read, which is then retried. 30
   * seconds by default. A write that has been sent is awaited until the call's deadline.
   */
  public B readTimeout(Duration readTimeout) {
    this.readTimeout = time("readTimeout", readTimeout);
    return self();
  }

  /**
   * Sets how old an open collection's description may get before a call reads it again, in case
   * another client has changed the collection or repointed its alias. 3 seconds by default.
   */
  public B refreshInterval(Duration refreshInterval) {
    this.refreshInterval = time("refreshInterval", refreshInterval);
    return self();
  }

  /**
   * Sets how often a request is repeated after every node has been tried once. 4 by default. Unless
   * this is 0, a write that is throttled with a {@code Retry-After} uses up no retry.
   */
  public B maxRetries(int maxRetries) {
    atLeast("maxRetries", maxRetries, 0);
    this.maxRetries = maxRetries;
    return self();
  }

  /** Sets the first back-off, which doubles with each retry, less jitter. 100 ms by default. */
  public B retryDelay(Duration retryDelay) {
    this.retryDelay = time("retryDelay", retryDelay);
    return self();
  }

  /**
   * Sets after how many failures in a row a node is avoided, and how often it is then probed. 3 and
   * 1 second by default.
   */
  public B circuitBreaker(int failures, Duration probeInterval) {
    atLeast("failures", failures, 1);
    this.breakerDelay = time("probeInterval", probeInterval);
    this.breakerFailures = failures;
    return self();
  }

  /** Sets how many requests one large call may have in flight. 4 by default. */
  public B parallelism(int parallelism) {
    atLeast("parallelism", parallelism, 1);
    this.parallelism = parallelism;
    return self();
  }

  /**
   * Sets how many asynchronous reads may wait for their turn, and how many writes. One more fails
   * at once with a {@link StoreBusyException}. By default there is a place for each 24 KiB of the
   * largest heap: about 10,000 in 256 MB, and 170,000 in 4 GB.
   */
  public B maxQueuedCalls(int maxQueuedCalls) {
    atLeast("maxQueuedCalls", maxQueuedCalls, 0);
    this.maxQueuedCalls = maxQueuedCalls;
    return self();
  }

  /**
   * Sets the size above which a reply is refused. By default that is 128 MiB, or less if reading
   * the reply would take more than a third of the heap. Setting it allows a reply six times this
   * size in the heap, if that is more.
   */
  public B maxResponseBytes(long maxResponseBytes) {
    atLeast("maxResponseBytes", maxResponseBytes, 1);
    this.replyLimit = ReplyMemory.Limit.of(maxResponseBytes);
    return self();
  }

  /** Returns the store. It connects when first used. */
  public VectorStore build() {
    return new DefaultStore(settings());
  }

  /**
   * Returns the factory of the first URL's connections, for a pool of your own. Making a connection
   * connects and checks the key, and validating one probes its socket.
   */
  public PooledObjectFactory<VectorConnection> connectionFactory() {
    return new ConnectionFactory(settings(), urls.nodes().get(0), false);
  }

  /** Removes an option that is a whole number within bounds, and returns it if it is set. */
  protected static OptionalInt takeNumber(
      Map<String, String> options, String name, int least, int most) {
    String text = options.remove(name);
    if (text == null) {
      return OptionalInt.empty();
    }
    long number = text.strip().matches("\\d{1,10}") ? Long.parseLong(text.strip()) : Long.MIN_VALUE;
    if (number < least || number > most) {
      throw new IllegalArgumentException(
          name + " must be a whole number from " + least + " to " + most + ", but is " + text);
    }
    return OptionalInt.of((int) number);
  }

  /**
   * Removes an option that is a name, and returns it or its default. It has to be able to stand in
   * a URL's path.
   */
  protected static String takeName(Map<String, String> options, String name, String otherwise) {
    String value = Objects.requireNonNullElse(options.remove(name), otherwise).strip();
    if (value.matches("\\.{0,2}")) {
      throw new IllegalArgumentException(
          name + " must not be blank, \".\" or \"..\", but is \"" + value + "\"");
    }
    return value;
  }

  /** Returns this builder as the adapter's own type. */
  @SuppressWarnings("unchecked") // B is the subclass itself
  protected final B self() {
    return (B) this;
  }

  private Settings settings() {
    Map<String, String> unknown = new LinkedHashMap<>(options);
    Backend adapter = backend(unknown);
    if (!unknown.isEmpty()) {
      throw StoreUrls.unknownOptions(backend, unknown);
    }
    return new Settings(
        adapter,
        urls.nodes(),
        apiKey,
        Map.copyOf(headers),
        new HttpClients(httpClient, connectTimeout),
        pool,
        writePool,
        timeout,
        connectTimeout,
        readTimeout,
        refreshInterval,
        new Settings.Recovery(maxRetries, retryDelay, breakerFailures, breakerDelay),
        parallelism,
        maxQueuedCalls,
        replyLimit);
  }

  private static void atLeast(String setting, long value, int least) {
    if (value < least) {
      throw new IllegalArgumentException(
          setting + " must be at least " + least + ", but is " + value);
    }
  }

  private static Duration time(String setting, Duration time) {
    if (time.compareTo(Duration.ofMillis(1)) < 0) {
      throw new IllegalArgumentException(setting + " must be at least 1 ms, but is " + time);
    }
    // OkHttp counts milliseconds in an int. Anything longer than those 24 days means "never".
    Duration longest = Duration.ofMillis(Integer.MAX_VALUE);
    return time.compareTo(longest) > 0 ? longest : time;
  }
}
