package dev.cistern.vector.wiremock;

import com.github.tomakehurst.wiremock.http.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Passes requests on to a real server, with its real key in place of the tests' stand-in. */
final class Relay {
  private static final List<String> KEPT_HEADERS = List.of("Content-Type", "Retry-After");
  private static final Set<String> OF_THE_CONNECTION = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  static {
    OF_THE_CONNECTION.addAll(List.of("Connection", "Content-Length", "Host"));
  }

  private final String url;
  private final String key;

  Relay(String url, String key) {
    this.url = url.replaceFirst("/$", "");
    this.key = key;
  }

  Exchange send(Request request) {
    HttpRequest.Builder onward =
        HttpRequest.newBuilder(URI.create(url + request.getUrl()))
            .method(
                request.getMethod().getName(),
                HttpRequest.BodyPublishers.ofByteArray(request.getBody()));
    for (String name : request.getAllHeaderKeys()) {
      if (!OF_THE_CONNECTION.contains(name)) {
        onward.header(name, request.getHeader(name).replace(RecordedServer.KEY, key));
      }
    }
    HttpResponse<byte[]> reply;
    try {
      reply = CLIENT.send(onward.build(), HttpResponse.BodyHandlers.ofByteArray());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
    Map<String, String> headers = new HashMap<>();
    for (String name : KEPT_HEADERS) {
      reply.headers().firstValue(name).ifPresent(value -> headers.put(name, value));
    }
    return new Exchange(
        Exchange.describe(request), reply.statusCode(), headers, Exchange.asText(reply.body()));
  }
}
