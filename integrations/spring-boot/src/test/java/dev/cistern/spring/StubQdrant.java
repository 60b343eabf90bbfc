package dev.cistern.spring;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;

/** A loopback server that answers as a Qdrant with one record in the collection "articles". */
final class StubQdrant implements AutoCloseable {
  private static final Map<String, String> RESULTS =
      Map.of(
          "/collections/articles/points/scroll",
          "{'points':[]}",
          "/collections",
          "{'collections':[{'name':'articles'}]}",
          "/collections/articles",
          "{'config':{'params':{'vectors':{'size':3,'distance':'Cosine'}}},'payload_schema':{}}",
          "/collections/articles/points/query",
          "{'points':[{'id':7,'score':0.9,'payload':{'title':'Pools'}}]}");

  private final HttpServer server;
  private final List<Headers> requests = new CopyOnWriteArrayList<>();
  private volatile boolean refusing;

  /** Starts a server, which is plain if {@code tls} is null. */
  StubQdrant(SSLContext tls) {
    InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try {
      server = tls == null ? HttpServer.create(anyPort, 0) : HttpsServer.create(anyPort, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (server instanceof HttpsServer secure) {
      secure.setHttpsConfigurator(new HttpsConfigurator(tls));
    }
    server.createContext("/", this::answer);
    server.start();
  }

  StubQdrant() {
    this(null);
  }

  String address() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  String url() {
    return (server instanceof HttpsServer ? "qdrant+https://" : "qdrant+http://") + address();
  }

  /** Returns the headers of each request so far. */
  List<Headers> requests() {
    return requests;
  }

  /** From now on answers 401, repeating every header of the request. */
  void refuse() {
    refusing = true;
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      requests.add(exchange.getRequestHeaders());
      exchange.getRequestBody().readAllBytes();
      String reply =
          refusing
              ? "{'status':{'error':'refused " + exchange.getRequestHeaders().values() + "'}}"
              : "{'result':" + RESULTS.get(exchange.getRequestURI().getPath()) + "}";
      byte[] body = reply.replace('\'', '"').getBytes(UTF_8);
      exchange.sendResponseHeaders(refusing ? 401 : 200, body.length);
      exchange.getResponseBody().write(body);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
