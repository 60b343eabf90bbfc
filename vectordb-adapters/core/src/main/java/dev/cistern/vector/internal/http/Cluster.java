package dev.cistern.vector.internal.http;

import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.BackendException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** A store's nodes, and the hosts that its server has named. */
public final class Cluster {
  private static final AtomicInteger STORES = new AtomicInteger();

  private final Settings settings;
  private final Listeners listeners;
  private final String name;
  private final List<Node> nodes;
  private final Map<String, Node> discovered = new ConcurrentHashMap<>();
  private volatile boolean closed;

  public Cluster(Settings settings, Listeners listeners) {
    this.settings = settings;
    this.listeners = listeners;
    this.name = settings.backend().name() + "-" + STORES.incrementAndGet();
    this.nodes = settings.urls().stream().map(url -> new Node(settings, url, false, name)).toList();
    nodes.forEach(this::announce);
  }

  Settings settings() {
    return settings;
  }

  public List<Node> nodes() {
    return nodes;
  }

  /** Returns the nodes that can serve a request for this discovered host, or for none. */
  List<Node> nodes(@Nullable String host) {
    if (host == null) {
      return nodes;
    }
    Node node = discovered.get(host);
    return List.of(node == null ? discover(host) : node);
  }

  public Stream<HostPool> pools() {
    return allNodes().flatMap(node -> node.pools().stream());
  }

  /** Returns how many requests of this kind the pools allow at once. */
  public int capacity(boolean write) {
    long sum = allNodes().mapToLong(node -> node.pool(write).pool().maxTotal()).sum();
    return (int) Math.min(sum, 1 << 20);
  }

  public boolean isClosed() {
    return closed;
  }

  public synchronized void forget(String host) {
    Node node = discovered.remove(host);
    if (node != null) {
      for (HostPool pool : node.pools()) {
        var unused = pool.shutdown(); // requests in flight finish in their own time
        listeners.poolClosed(pool.pool());
      }
    }
  }

  public void close() {
    synchronized (this) {
      closed = true;
    }
    List<HostPool> pools = pools().toList();
    for (HostPool pool : pools) {
      var unused = pool.shutdown(); // first, so that the grace periods run side by side
    }
    for (HostPool pool : pools) {
      pool.pool().close();
      listeners.poolClosed(pool.pool());
    }
  }

  private Stream<Node> allNodes() {
    return Stream.concat(nodes.stream(), discovered.values().stream());
  }

  private synchronized Node discover(String host) {
    if (closed) {
      throw Failures.closed();
    }
    Node node = discovered.get(host);
    if (node == null) {
      HttpUrl own = nodes.get(0).url();
      HttpUrl url = HttpUrl.parse(host.contains("://") ? host : own.scheme() + "://" + host);
      if (url == null || (own.isHttps() && !url.isHttps())) {
        throw BackendException.badResponse(
            "the server named the host "
                + Values.quote(host)
                + ", which is malformed or not HTTPS");
      }
      node = new Node(settings, url, true, name);
      discovered.put(host, node);
      announce(node);
    }
    return node;
  }

  private void announce(Node node) {
    node.pools().forEach(pool -> listeners.poolOpened(pool.pool()));
  }
}
