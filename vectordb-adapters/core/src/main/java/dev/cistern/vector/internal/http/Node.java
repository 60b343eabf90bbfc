package dev.cistern.vector.internal.http;

import dev.cistern.pool.PoolConfig;
import dev.cistern.vector.spi.Backend;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.failsafe.CircuitBreaker;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import okhttp3.HttpUrl;

/** One server: its pools, how busy it is, and its circuit breaker. */
public final class Node {
  private final Settings settings;
  private final HttpUrl url;
  private final boolean discovered;
  private final HostPool reads;
  private final HostPool writes;
  private final CircuitBreaker<Object> breaker;
  private final AtomicInteger inFlight = new AtomicInteger();

  /**
   * Opens the pools.
   *
   * @param name starts the pools' names unless the user gave one
   */
  Node(Settings settings, HttpUrl url, boolean discovered, String name) {
    this.settings = settings;
    this.url = url;
    this.discovered = discovered;
    Consumer<PoolConfig.Builder> writeEdit = settings.writePool();
    // Both are checked before either pool starts.
    PoolConfig readConfig = config(name, writeEdit == null ? "" : "-read", pool -> {});
    PoolConfig writeConfig = writeEdit == null ? null : config(name, "-write", writeEdit);
    this.reads = new HostPool(settings, url, discovered, readConfig);
    this.writes =
        writeConfig == null ? reads : new HostPool(settings, url, discovered, writeConfig);
    this.breaker =
        CircuitBreaker.builder()
            .withFailureThreshold(settings.recovery().breakerFailures())
            .withSuccessThreshold(1)
            .withDelay(settings.recovery().breakerDelay())
            .build();
  }

  private PoolConfig config(String name, String role, Consumer<PoolConfig.Builder> edit) {
    PoolConfig.Builder config =
        PoolConfig.builder()
            .name(name)
            .maxTotal(16)
            .maxWait(settings.timeout())
            // A closed socket is replaced during the request, so frequent probes would only delay.
            .validateAfterIdle(Duration.ofSeconds(30))
            .maxLifetime(Duration.ofMinutes(30))
            .shutdownGrace(Duration.ofSeconds(10))
            .destroyLentOnShutdown(true);
    settings.backend().poolDefaults(config);
    settings.pool().andThen(edit).accept(config);
    String prefix = config.build().name().orElse(name);
    // Nodes behind one gateway differ only in their paths.
    String path = url.encodedPath().replaceFirst("/$", "");
    return config.name(prefix + "-" + url.host() + ":" + url.port() + path + role).build();
  }

  public HttpUrl url() {
    return url;
  }

  List<HostPool> pools() {
    return settings.writePool() == null ? List.of(reads) : List.of(reads, writes);
  }

  HostPool pool(boolean write) {
    return write ? writes : reads;
  }

  int inFlight() {
    return inFlight.get();
  }

  /** Returns whether calls should come here. If not, it has the node probed when that is due. */
  public boolean isHealthy(Executor background) {
    if (breaker.isClosed()) {
      return true;
    }
    if (breaker.tryAcquirePermit()) {
      background.execute(this::probeForRecovery);
    }
    return false;
  }

  <T> T send(Exchange<T> exchange, boolean write, Deadline deadline) {
    inFlight.incrementAndGet();
    try {
      T result = pool(write).send(exchange, deadline);
      if (breaker.isClosed()) {
        breaker.recordSuccess();
      } else {
        breaker.close();
      }
      return result;
    } catch (AttemptFailure e) {
      if (e.blamesNode()) {
        breaker.recordFailure();
      }
      throw e;
    } finally {
      inFlight.decrementAndGet();
    }
  }

  /** Sends the backend's probe, throwing if it fails. */
  public void probe(Deadline deadline) {
    probe(Exchange.probe(settings.backend(), discovered), deadline);
  }

  private void probe(Exchange<Boolean> probe, Deadline deadline) {
    try {
      send(probe, false, deadline);
    } catch (AttemptFailure e) {
      throw e.failure;
    }
  }

  private void probeForRecovery() {
    boolean answers = false;
    try {
      Backend backend = settings.backend();
      probe(
          backend
              .readinessProbe()
              .map(request -> Exchange.of(backend, request, false, in -> true))
              .orElseGet(() -> Exchange.probe(backend, discovered)),
          new Deadline(settings.connectTimeout()));
      answers = true;
    } catch (BackendException e) {
      // The probe may need a permission, but a gateway's own page says nothing of the node.
      answers = e.status() != 0 && e.status() < 500 && e.kind() != Kind.BAD_RESPONSE;
    } finally {
      if (answers) {
        breaker.close();
      } else if (breaker.isHalfOpen()) {
        breaker.open();
      }
    }
  }
}
