package dev.cistern.vector;

import static java.util.Objects.requireNonNull;

import dev.cistern.vector.internal.values.Values;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An immutable HTTP request in the backend's own terms, for what the common API does not reach. */
public final class RawRequest {
  private final String method;
  private final String path;
  private final @Nullable String body;
  private final Map<String, String> headers;
  private final boolean repeatable;

  private RawRequest(
      String method,
      String path,
      @Nullable String body,
      Map<String, String> headers,
      boolean repeatable) {
    this.method = method;
    this.path = path;
    this.body = body;
    this.headers = headers;
    this.repeatable = repeatable;
  }

  /**
   * Returns a request with no body.
   *
   * @param path an encoded path below the store's URL, with a query string if one is needed
   */
  public static RawRequest of(String method, String path) {
    String verb = method.toUpperCase(Locale.ROOT);
    if (!verb.matches("[A-Z]+")) {
      throw Values.invalid(Values.quote(method) + " is not an HTTP method");
    }
    boolean safe = verb.equals("GET") || verb.equals("HEAD");
    return new RawRequest(verb, requireNonNull(path, "path"), null, Map.of(), safe);
  }

  /** Returns a GET request. */
  public static RawRequest get(String path) {
    return of("GET", path);
  }

  /** Returns a POST request with a JSON body. */
  public static RawRequest post(String path, String json) {
    return of("POST", path).withBody(json);
  }

  /** Returns a PUT request with a JSON body. */
  public static RawRequest put(String path, String json) {
    return of("PUT", path).withBody(json);
  }

  /** Returns a copy with a body, which is JSON unless a Content-Type header says otherwise. */
  public RawRequest withBody(String body) {
    if (method.equals("GET") || method.equals("HEAD")) {
      throw Values.invalid("A " + method + " request cannot have a body; use POST");
    }
    return new RawRequest(method, path, requireNonNull(body, "body"), headers, repeatable);
  }

  /** Returns a copy with one more header. */
  public RawRequest withHeader(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return new RawRequest(method, path, body, Map.copyOf(more), repeatable);
  }

  /** Returns a copy that may be sent again after a network failure, as GET and HEAD may. */
  public RawRequest repeatable() {
    return new RawRequest(method, path, body, headers, true);
  }

  /** Returns the HTTP method. */
  public String method() {
    return method;
  }

  /** Returns the path, with any query string. */
  public String path() {
    return path;
  }

  /** Returns the body. */
  public Optional<String> body() {
    return Optional.ofNullable(body);
  }

  /** Returns the headers to send beside the store's own. */
  public Map<String, String> headers() {
    return headers;
  }

  /** Returns whether it may be sent more than once. */
  public boolean isRepeatable() {
    return repeatable;
  }
}
