package dev.cistern.vector.transport;

import com.google.gson.Gson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;

/** A loopback server that answers as scripted. */
final class ScriptedNode implements AutoCloseable {
  interface Script {
    MockResponse answer(RecordedRequest request) throws Exception;
  }

  /** The requests that reached the script. */
  final List<RecordedRequest> requests = new CopyOnWriteArrayList<>();

  final Set<Integer> sockets = ConcurrentHashMap.newKeySet();
  final AtomicInteger probes = new AtomicInteger();
  volatile MockResponse probeReply = reply(200, "{}").build();
  volatile Script script = request -> names("a");

  private final Queue<MockResponse> first = new ConcurrentLinkedQueue<>();
  private final SSLSocketFactory tls;
  private MockWebServer server;
  private int port;

  ScriptedNode() {
    this(null);
  }

  ScriptedNode(SSLSocketFactory tls) {
    this.tls = tls;
    start();
  }

  static MockResponse.Builder reply(int status, String body) {
    return new MockResponse.Builder().code(status).body(body);
  }

  static MockResponse.Builder error(int status, String type, String reason) {
    return reply(status, "{\"error\":{\"type\":\"" + type + "\",\"reason\":\"" + reason + "\"}}");
  }

  /** Returns a list of collections. */
  static MockResponse names(String... names) {
    return reply(200, new Gson().toJson(names)).build();
  }

  /** Gives these replies before turning to the script. */
  void answerFirst(MockResponse.Builder... replies) {
    Stream.of(replies).forEach(reply -> first.add(reply.build()));
  }

  String url() {
    return (tls == null ? "http" : "https") + "://127.0.0.1:" + port;
  }

  InetSocketAddress address() {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
  }

  /** Starts the server, on its former port if it had one. */
  void start() {
    server = new MockWebServer();
    if (tls != null) {
      server.useHttps(tls);
    }
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            try {
              return answer(request);
            } catch (Exception e) {
              return reply(500, e.toString()).build();
            }
          }
        });
    try {
      server.start(InetAddress.getLoopbackAddress(), port);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    port = server.getPort();
  }

  private MockResponse answer(RecordedRequest request) throws Exception {
    sockets.add(request.getConnectionIndex());
    if ("GET".equals(request.getMethod()) && request.getTarget().endsWith("/")) {
      probes.incrementAndGet();
      return probeReply;
    }
    requests.add(request);
    MockResponse next = first.poll();
    return next == null ? script.answer(request) : next;
  }

  @Override
  public void close() {
    server.close();
  }
}
