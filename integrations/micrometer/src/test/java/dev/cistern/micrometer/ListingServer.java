package dev.cistern.micrometer;

import com.sun.net.httpserver.HttpServer;
import dev.cistern.vector.Capabilities;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Metric;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStoreBuilder;
import dev.cistern.vector.spi.Backend;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A loopback database with no collections, and the least backend that talks to it. */
final class ListingServer implements AutoCloseable {
  private final HttpServer server;

  ListingServer() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    server.start();
  }

  VectorStore connect() {
    return new Builder("http://127.0.0.1:" + server.getAddress().getPort()).build();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private static final class Builder extends VectorStoreBuilder<Builder> {
    Builder(String url) {
      super("listing", url);
    }

    @Override
    protected Backend backend(Map<String, String> options) {
      return new Listing();
    }
  }

  private static final class Listing implements Backend {
    @Override
    public String name() {
      return "listing";
    }

    @Override
    public Capabilities capabilities() {
      return new Capabilities(Set.of(), 1, 1, List.of());
    }

    @Override
    public Request probe() {
      return Request.get("ready");
    }

    @Override
    public List<String> list(Session session) {
      session.send(Request.get("collections"));
      return List.of();
    }

    @Override
    public Optional<BackendCollection<?>> open(Session session, String name, FieldNames fields) {
      return Optional.empty();
    }

    @Override
    public BackendCollection<?> create(Session session, String name, int dimension, Metric metric) {
      throw new AssertionError("Not used");
    }

    @Override
    public void drop(Session session, String name) {
      throw new AssertionError("Not used");
    }
  }
}
