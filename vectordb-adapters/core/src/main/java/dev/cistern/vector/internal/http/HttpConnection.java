package dev.cistern.vector.internal.http;

import static java.util.Objects.requireNonNullElse;

import dev.cistern.vector.Operation;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorConnection;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.Backend;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import okhttp3.ConnectionPool;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** One socket: an OkHttp client whose private connection pool holds one connection. */
final class HttpConnection implements VectorConnection {
  private static final int LONGEST_MESSAGE = 1000;
  private static final int SHORTEST_SECRET = 4;

  private final Settings settings;
  private final HttpUrl url;
  private final OkHttpClient client;
  private final boolean discovered;
  private volatile okhttp3.@Nullable Call inFlight;
  private volatile boolean closed;
  private boolean broken;

  HttpConnection(Settings settings, OkHttpClient http, HttpUrl url, boolean discovered) {
    this.settings = settings;
    this.url = url;
    this.discovered = discovered;
    // Cistern's pool decides when the socket goes, so OkHttp's must never.
    ConnectionPool socket = new ConnectionPool(1, 3650, TimeUnit.DAYS);
    this.client = http.newBuilder().connectionPool(socket).build();
  }

  @Override
  public String url() {
    return url.toString();
  }

  @Override
  public RawResponse request(RawRequest request) {
    try {
      return send(Exchange.of(request), new Deadline(settings.timeout()));
    } catch (AttemptFailure e) {
      throw Failures.translate(settings.backend().name(), Operation.RAW_REQUEST, null, e.failure);
    }
  }

  /** Returns whether a request ended in a way that leaves the socket unfit for another. */
  boolean isBroken() {
    return broken || closed;
  }

  /** Returns the backend's probe. */
  static Exchange<Boolean> probe(Backend backend, boolean discovered) {
    return Exchange.of(
        backend,
        discovered ? backend.discoveredHostProbe() : backend.probe(),
        in -> {
          backend.checkProbe(in);
          return true;
        });
  }

  /**
   * Makes sure of the socket and the key. Any other complaint, such as throttling or a permission
   * that only the probe needs, shows a working socket and is left for a real request to meet.
   */
  void connect(Deadline deadline) {
    try {
      exchange(probe(settings.backend(), discovered), deadline);
    } catch (AttemptFailure e) {
      boolean badKey = e.failure.kind() == Kind.AUTHENTICATION && e.failure.status() != 403;
      if (badKey || e.failure.status() == 0) {
        throw AttemptFailure.unsent(e.failure);
      }
      broken = false; // OkHttp has dropped the socket if it had to, and will open another
    }
  }

  <T> T send(Exchange<T> exchange, Deadline deadline) {
    if (!exchange.repeatable()) {
      // If the server has closed the socket, a request that can be repeated should find that out.
      connect(deadline);
    }
    return exchange(exchange, deadline);
  }

  private <T> T exchange(Exchange<T> exchange, Deadline deadline) {
    String key = null;
    okhttp3.Call call;
    try {
      key = apiKey();
      call = client.newCall(build(exchange, key));
      call.timeout().timeout(deadline.check(), TimeUnit.NANOSECONDS);
    } catch (BackendException e) {
      throw AttemptFailure.unsent(e);
    }
    Runnable abort = call::cancel;
    inFlight = call;
    deadline.watch(abort);
    if (closed) {
      call.cancel();
    }
    InterruptWatch.start(call);
    try (Response response = call.execute()) {
      return read(exchange, response, key);
    } catch (IOException e) {
      broken = true;
      throw networkFailure(call.request(), e, deadline);
    } finally {
      InterruptWatch.stop(call);
      deadline.unwatch(abort);
      inFlight = null;
      if (closed) {
        client.connectionPool().evictAll(); // close() could not, while the socket was in use
      }
    }
  }

  private @Nullable String apiKey() {
    String key;
    try {
      key = settings.apiKey().get();
    } catch (RuntimeException e) {
      throw new BackendException(Kind.AUTHENTICATION, "the key's supplier failed", 0, e);
    }
    // Keys read from files and variables often end in a newline, or are set but empty.
    return key == null || key.isBlank() ? null : key.strip();
  }

  private okhttp3.Request build(Exchange<?> exchange, @Nullable String key) {
    HttpUrl.Builder target = url.newBuilder();
    exchange.path().accept(target);
    Headers.Builder headers = new Headers.Builder();
    headers.set("Accept", "application/json");
    headers.set("Accept-Encoding", "identity"); // compressing vectors costs more than it saves
    if (exchange.body() != null) {
      headers.set("Content-Type", "application/json");
    }
    BiConsumer<String, String> header =
        (name, value) -> {
          try {
            headers.set(name, value);
          } catch (IllegalArgumentException quotesTheValue) {
            throw BackendException.invalid(
                "header " + Values.quote(name) + " has a character that HTTP does not allow");
          }
        };
    settings.backend().headers(key, header);
    settings.headers().forEach(header);
    exchange.headers().forEach(pair -> header.accept(pair.getKey(), pair.getValue()));
    return new okhttp3.Request.Builder()
        .url(target.build())
        .headers(headers.build())
        .method(exchange.method(), exchange.requestBody())
        .build();
  }

  private <T> T read(Exchange<T> exchange, Response response, @Nullable String key)
      throws IOException {
    ReplyBody body = new ReplyBody(response, settings.maxResponseBytes());
    try {
      body.checkSize(response.body().contentLength());
      T result = exchange.reader().read(response, body);
      body.drain();
      return result;
    } catch (IOException | RuntimeException e) {
      IOException network = body.failure();
      if (network != null) {
        throw network;
      }
      BackendException failure =
          e instanceof BackendException known
              ? known
              : BackendException.badResponse("unexpected reply: " + e);
      broken |= failure.kind() == Kind.BAD_RESPONSE;
      String detail = clean(failure.getMessage(), key, response.request());
      String message =
          "HTTP "
              + response.code()
              + " from "
              + describe(response.request())
              + (detail.isEmpty() ? "" : ": " + detail);
      // The cause is left out because it may quote the key.
      throw new AttemptFailure(
          new BackendException(failure.kind(), message, response.code(), null),
          true,
          retryAfter(response));
    }
  }

  private AttemptFailure networkFailure(okhttp3.Request request, IOException e, Deadline deadline) {
    if (deadline.isCancelled()) {
      return AttemptFailure.unsent(Deadline.cancellation());
    }
    if (closed) {
      return AttemptFailure.unsent(Failures.closed());
    }
    boolean late = deadline.remainingNanos() <= 0;
    Kind kind = late || e instanceof InterruptedIOException ? Kind.TIMEOUT : Kind.UNAVAILABLE;
    String why = late ? "no answer within " + deadline : e.toString();
    BackendException failure = new BackendException(kind, describe(request) + ": " + why, 0, e);
    return new AttemptFailure(failure, true, Duration.ZERO);
  }

  private static String describe(okhttp3.Request request) {
    return request.method() + " " + request.url().newBuilder().query(null).build();
  }

  /** Returns a server's message on one short line, without any credentials that it echoes. */
  private String clean(String message, @Nullable String key, okhttp3.Request request) {
    // The user's own headers count too: they often hold a gateway's key.
    List<String> credentials = new ArrayList<>(settings.headers().values());
    credentials.add(requireNonNullElse(key, ""));
    credentials.add(requireNonNullElse(request.header("Authorization"), ""));
    String clean = message;
    for (String credential : credentials) {
      // All of it, then its secret part: the token after a scheme, or the password after a user.
      for (String secret : List.of(credential, credential.replaceFirst("^[^ :]*[ :]", ""))) {
        if (secret.length() >= SHORTEST_SECRET) {
          clean = clean.replace(secret, "***");
        }
      }
    }
    clean = clean.replaceAll("\\s+", " ");
    return clean.length() > LONGEST_MESSAGE ? clean.substring(0, LONGEST_MESSAGE) + "..." : clean;
  }

  private static Duration retryAfter(Response response) {
    String seconds = response.header("Retry-After");
    if (seconds != null && seconds.matches("\\d{1,9}")) {
      return Duration.ofSeconds(Long.parseLong(seconds));
    }
    Instant date = response.headers().getInstant("Retry-After");
    return date == null ? Duration.ZERO : Duration.between(Instant.now(), date);
  }

  @Override
  public void close() {
    closed = true;
    okhttp3.Call call = inFlight;
    if (call != null) {
      call.cancel();
    }
    client.connectionPool().evictAll();
  }

  @Override
  public String toString() {
    return "VectorConnection[" + url + "]";
  }
}
