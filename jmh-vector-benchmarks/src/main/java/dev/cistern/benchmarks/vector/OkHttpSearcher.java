package dev.cistern.benchmarks.vector;

import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import javax.net.SocketFactory;
import okhttp3.ConnectionPool;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/**
 * Searches OpenSearch with one shared OkHttp client and nothing else. It sends the query that
 * Cistern sends and borrows Cistern's JSON code, so that what differs is the handling of
 * connections and calls.
 */
final class OkHttpSearcher implements Searcher {
  private static final MediaType JSON = MediaType.get("application/json");
  private static final int CANDIDATES = 100;

  private final OkHttpClient http;
  private final HttpUrl url;
  private final Headers headers;

  OkHttpSearcher(OkHttpClient.Builder base, String server, String index, boolean keepAlive) {
    http =
        base.socketFactory(new NoDelaySockets())
            .protocols(List.of(Protocol.HTTP_1_1))
            .connectionPool(new ConnectionPool(64, 5, TimeUnit.MINUTES))
            .build();
    url = HttpUrl.get(server + "/" + index + "/_search?allow_partial_search_results=false");
    headers =
        Headers.of("Accept-Encoding", "identity", "Connection", keepAlive ? "keep-alive" : "close");
  }

  @Override
  public List<?> search(float[] vector) throws IOException {
    Map<String, ?> query =
        Map.of(
            "size",
            LIMIT,
            "track_total_hits",
            false,
            "_source",
            Map.of("excludes", List.of("key", "terms", "vector")),
            "query",
            Map.of("knn", Map.of("vector", Map.of("vector", vector, "k", CANDIDATES))));
    RequestBody body = RequestBody.create(JsonOut.encode(out -> out.value(query)).snapshot(), JSON);
    Request request = new Request.Builder().url(url).headers(headers).post(body).build();
    try (Response response = http.newCall(request).execute()) {
      if (!response.isSuccessful()) {
        throw new IOException(response.body().string());
      }
      return new JsonIn(response.body().byteStream(), response::header)
          .nextMember("hits", in -> in.nextMember("hits", hits -> hits.nextList(this::hit)));
    }
  }

  private Map<String, Object> hit(JsonIn in) throws IOException {
    Map<String, Object> hit = new HashMap<>();
    in.beginObject();
    while (in.hasNext()) {
      String name = in.nextName();
      switch (name) {
        case "_id", "text" -> hit.put(name, in.nextString());
        case "_score" -> hit.put(name, in.nextDouble());
        case "_source" -> hit.put(name, hit(in));
        case "metadata" -> hit.put(name, in.nextFields());
        default -> in.skipValue();
      }
    }
    in.endObject();
    return hit;
  }

  @Override
  public void close() {
    http.connectionPool().evictAll();
  }

  /** OkHttp asks only for unconnected sockets. */
  private static final class NoDelaySockets extends SocketFactory {
    @Override
    public Socket createSocket() throws IOException {
      Socket socket = new Socket();
      socket.setTcpNoDelay(true);
      return socket;
    }

    @Override
    public Socket createSocket(String host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
      throw new UnsupportedOperationException();
    }
  }
}
