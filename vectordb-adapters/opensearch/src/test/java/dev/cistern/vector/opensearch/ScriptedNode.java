package dev.cistern.vector.opensearch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;

/** A loopback server that holds one index, and answers requests for its documents as scripted. */
final class ScriptedNode implements AutoCloseable {
  static final String WRITTEN = "{\"errors\":false}";

  private static final String INDEX =
      """
      {"docs":{"aliases":{"docs.cistern":{}},"mappings":{"_meta":{"cistern_layout":1},
       "properties":{"vector":{"type":"knn_vector","dimension":2,"method":{"engine":"lucene"}}}}}}""";

  interface Script {
    MockResponse answer(RecordedRequest request) throws Exception;
  }

  /** The requests that reached the script. */
  final List<RecordedRequest> requests = new CopyOnWriteArrayList<>();

  final Set<Integer> sockets = ConcurrentHashMap.newKeySet();
  final AtomicInteger probes = new AtomicInteger();
  volatile MockResponse probeReply = reply(200, "{\"version\":{\"number\":\"2.19.0\"}}").build();
  volatile Script script = request -> hits("a");

  private final Queue<MockResponse> first = new ConcurrentLinkedQueue<>();
  private MockWebServer server;
  private int port;

  ScriptedNode() {
    start();
  }

  static MockResponse.Builder reply(int status, String body) {
    return new MockResponse.Builder().code(status).body(body);
  }

  static MockResponse.Builder error(int status, String type, String reason) {
    return reply(status, "{\"error\":{\"type\":\"" + type + "\",\"reason\":\"" + reason + "\"}}");
  }

  /** Returns hits whose scores fall with their ids' first letters. */
  static MockResponse hits(String... ids) {
    return reply(
            200,
            Stream.of(ids)
                .map(
                    id ->
                        "{\"_id\":\""
                            + id
                            + "\",\"_score\":"
                            + 1.0 / id.charAt(0)
                            + ",\"_source\":{}}")
                .collect(Collectors.joining(",", "{\"hits\":{\"hits\":[", "]}}")))
        .build();
  }

  /** Gives these replies before turning to the script. */
  void answerFirst(MockResponse.Builder... replies) {
    Stream.of(replies).forEach(reply -> first.add(reply.build()));
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  /** Starts the server, on its former port if it had one. */
  void start() {
    server = new MockWebServer();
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
    if ("GET".equals(request.getMethod()) && request.getTarget().endsWith("/docs")) {
      return reply(200, INDEX).build();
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
