package dev.cistern.vector.internal.http;

import dev.cistern.pool.PoolConfig;
import dev.cistern.vector.spi.Backend;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** A builder's settings once they are fixed. */
public record Settings(
    Backend backend,
    List<HttpUrl> urls,
    ApiKey apiKey,
    Map<String, String> headers,
    HttpClients httpClients,
    Consumer<PoolConfig.Builder> pool,
    @Nullable Consumer<PoolConfig.Builder> writePool,
    Duration timeout,
    Duration connectTimeout,
    Duration readTimeout,
    Duration refreshInterval,
    Recovery recovery,
    int parallelism,
    int maxQueuedCalls,
    ReplyMemory.Limit replyLimit) {

  /** The settings of retries and circuit breakers. */
  public record Recovery(
      int maxRetries, Duration retryDelay, int breakerFailures, Duration breakerDelay) {}

  // Headers may hold secrets.
  @Override
  public String toString() {
    return backend.name() + urls;
  }
}
