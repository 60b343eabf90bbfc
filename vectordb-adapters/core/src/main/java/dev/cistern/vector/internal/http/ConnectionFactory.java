package dev.cistern.vector.internal.http;

import dev.cistern.pool.PooledObjectFactory;
import dev.cistern.vector.Operation;
import dev.cistern.vector.VectorConnection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/** Makes and checks the connections to one host. */
public final class ConnectionFactory implements PooledObjectFactory<VectorConnection> {
  private final Settings settings;
  private final HttpUrl url;
  private final OkHttpClient http;
  private final boolean discovered;
  private final Set<Deadline> probes = ConcurrentHashMap.newKeySet();
  // When the newest of the attempts to connect that have failed began.
  private final AtomicLong failedAttemptBegan = new AtomicLong(System.nanoTime());

  /** Makes a factory for one of the store's nodes, or for a host that the server named. */
  public ConnectionFactory(Settings settings, HttpUrl url, boolean discovered) {
    this.settings = settings;
    this.url = url;
    this.http = settings.httpClients().forHost(url);
    this.discovered = discovered;
  }

  @Override
  public VectorConnection makeObject() {
    long began = System.nanoTime();
    HttpConnection connection = new HttpConnection(settings, http, url, discovered);
    try {
      probe(connection);
      return connection;
    } catch (AttemptFailure e) {
      connection.close();
      failedAttemptBegan.accumulateAndGet(began, (a, b) -> a - b > 0 ? a : b);
      throw Failures.translate(settings.backend().name(), Operation.CONNECT, null, e.failure);
    } catch (RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public boolean validateObject(VectorConnection connection) {
    try {
      probe((HttpConnection) connection);
      return true;
    } catch (AttemptFailure e) {
      return false;
    }
  }

  /** Returns whether an attempt to connect that began at or after a time has failed. */
  boolean hasFailedSince(long nanoTime) {
    return failedAttemptBegan.get() - nanoTime >= 0;
  }

  /** Ends the probes in flight, so that a silent server does not hold up closing. */
  void cancelProbes() {
    probes.forEach(Deadline::cancel);
  }

  private void probe(HttpConnection connection) {
    Deadline deadline = new Deadline(settings.timeout());
    probes.add(deadline);
    try {
      connection.connect(deadline);
      connection.checkReady(deadline);
    } finally {
      probes.remove(deadline);
    }
  }
}
