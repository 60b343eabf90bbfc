package dev.cistern.vector.internal.http;

import dev.cistern.pool.PooledObjectFactory;
import dev.cistern.vector.Operation;
import dev.cistern.vector.VectorConnection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;

/** Makes and checks the connections to one host. */
public final class ConnectionFactory implements PooledObjectFactory<VectorConnection> {
  private final Settings settings;
  private final HttpUrl url;
  private final OkHttpClient http;
  private final boolean discovered;
  private final Set<Deadline> probes = ConcurrentHashMap.newKeySet();

  /** Makes a factory for one of the store's nodes, or for a host that the server named. */
  public ConnectionFactory(Settings settings, HttpUrl url, boolean discovered) {
    this.settings = settings;
    this.url = url;
    this.http = settings.httpClients().forHost(url);
    this.discovered = discovered;
  }

  @Override
  public VectorConnection makeObject() {
    HttpConnection connection = new HttpConnection(settings, http, url, discovered);
    try {
      probe(connection);
      return connection;
    } catch (AttemptFailure e) {
      connection.close();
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

  /** Ends the probes in flight, so that a silent server does not hold up closing. */
  void cancelProbes() {
    probes.forEach(Deadline::cancel);
  }

  private void probe(HttpConnection connection) {
    Deadline deadline = new Deadline(settings.timeout());
    probes.add(deadline);
    try {
      connection.connect(deadline);
    } finally {
      probes.remove(deadline);
    }
  }
}
