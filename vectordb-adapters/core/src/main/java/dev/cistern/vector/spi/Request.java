package dev.cistern.vector.spi;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP request under construction. It is taken to be safe to repeat unless it says otherwise.
 *
 * <p>In a call that changes data, such as an upsert or a drop, each request counts as a write
 * unless it is a GET or {@linkplain #readOnly says that it only reads}. A write is awaited until
 * the deadline, and is sent again only when the earlier attempt can no longer land.
 */
public final class Request {
  /** Writes a body. It runs once for each {@link Session#send}, before a connection is borrowed. */
  @FunctionalInterface
  public interface Body {
    /** Writes the body. */
    void write(JsonOut out) throws IOException;
  }

  private final String method;
  private final List<String> segments;
  private final List<Map.Entry<String, String>> query = new ArrayList<>(0);
  private final List<Map.Entry<String, String>> headers = new ArrayList<>(0);
  private @Nullable Body body;
  private @Nullable String host;
  private boolean repeatable = true;
  private boolean readOnly;

  private Request(String method, String... segments) {
    this.method = method;
    this.readOnly = method.equals("GET");
    this.segments = List.of(segments);
    for (String segment : segments) {
      // No escaping keeps these three from changing the path.
      if (segment.isEmpty() || segment.equals(".") || segment.equals("..")) {
        throw BackendException.invalid("\"" + segment + "\" cannot be a name in a URL");
      }
    }
  }

  /** Starts a GET. Each argument is one segment below the base URL, and is escaped. */
  public static Request get(String... segments) {
    return new Request("GET", segments);
  }

  /** Starts a POST. */
  public static Request post(String... segments) {
    return new Request("POST", segments);
  }

  /** Starts a PUT. */
  public static Request put(String... segments) {
    return new Request("PUT", segments);
  }

  /** Starts a DELETE, which may have a body. */
  public static Request delete(String... segments) {
    return new Request("DELETE", segments);
  }

  /** Adds a query parameter, which is escaped. A null value adds nothing. */
  public Request query(String name, @Nullable String value) {
    if (value != null) {
      query.add(Map.entry(name, value));
    }
    return this;
  }

  /** Returns the query parameters. */
  public List<Map.Entry<String, String>> query() {
    return query;
  }

  /** Sets a header. */
  public Request header(String name, String value) {
    headers.add(Map.entry(name, value));
    return this;
  }

  /** Sets the body, which is JSON unless a Content-Type header says otherwise. */
  public Request body(Body body) {
    this.body = body;
    return this;
  }

  /** Sets the body to a JSON object, of which the caller writes the members. */
  public Request members(Body members) {
    return body(
        out -> {
          members.write(out.beginObject());
          out.endObject();
        });
  }

  /** Returns the body. */
  public @Nullable Body body() {
    return body;
  }

  /**
   * Sends it to a host that the server named, which gets pools of its own. Without a scheme it has
   * that of the store's URL. An HTTPS store refuses a plain HTTP host.
   */
  public Request host(String host) {
    this.host = host;
    return this;
  }

  /** Returns the discovered host, or null for the store's own nodes. */
  public @Nullable String host() {
    return host;
  }

  /** Has it sent again only when the server cannot have acted on it, as a create needs. */
  public Request notRepeatable() {
    this.repeatable = false;
    return this;
  }

  /** Says that it changes no data, so that it is retried after a timeout in any call. */
  public Request readOnly() {
    this.readOnly = true;
    return this;
  }

  /** Returns whether it is known to change no data. */
  public boolean isReadOnly() {
    return readOnly;
  }

  /** Returns whether it may be sent more than once. */
  public boolean isRepeatable() {
    return repeatable;
  }

  /** Returns the HTTP method. */
  public String method() {
    return method;
  }

  /** Returns the path's segments, unescaped. */
  public List<String> segments() {
    return segments;
  }

  /** Returns the headers. */
  public List<Map.Entry<String, String>> headers() {
    return headers;
  }
}
