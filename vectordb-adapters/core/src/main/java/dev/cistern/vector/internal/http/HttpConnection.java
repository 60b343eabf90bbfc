package dev.cistern.vector.internal.http;

import static java.util.Objects.requireNonNull;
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
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import okhttp3.Connection;
import okhttp3.ConnectionPool;
import okhttp3.Dns;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * One socket: an OkHttp client whose private connection pool holds one connection. OkHttp repeats
 * no request by itself, as it cannot know which are safe to repeat.
 */
final class HttpConnection implements VectorConnection {
  private static final String RETRY_AFTER = "Retry-After";
  private static final String HIDDEN_RETRY_AFTER = "Cistern-Retry-After";

  private final Settings settings;
  private final HttpUrl url;
  private final OkHttpClient client;
  private final boolean discovered;
  private volatile @Nullable Transfer inFlight;
  private volatile boolean closed;
  private boolean broken;
  private @Nullable Connection lastUsed;

  HttpConnection(Settings settings, OkHttpClient http, HttpUrl url, boolean discovered) {
    this.settings = settings;
    this.url = url;
    this.discovered = discovered;
    // Cistern's pool decides when the socket goes, so OkHttp's must never.
    ConnectionPool socket = new ConnectionPool(1, 3650, TimeUnit.DAYS);
    this.client =
        http.newBuilder()
            .connectionPool(socket)
            .dns(host -> lookUp(http.dns(), host))
            .addNetworkInterceptor(this::onTheWire)
            .build();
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

  /**
   * Makes sure of the socket and the key. Any other complaint, such as throttling or a permission
   * that only the probe needs, shows a working socket and is left for a real request to meet.
   */
  void connect(Deadline deadline) {
    try {
      exchange(Exchange.probe(settings.backend(), discovered), deadline);
    } catch (AttemptFailure e) {
      boolean badKey = e.failure.kind() == Kind.AUTHENTICATION && e.failure.status() != 403;
      if (badKey || e.failure.status() == 0) {
        throw AttemptFailure.unsent(e.failure);
      }
      broken = false; // OkHttp has dropped the socket if it had to, and will open another
    }
  }

  /** Fails if the node may have just restarted and be behind, where there is another to turn to. */
  void checkReady(Deadline deadline) {
    Backend backend = settings.backend();
    if (!backend.misleadsUntilReady() || settings.urls().size() == 1) {
      return;
    }
    Exchange<Boolean> probe =
        Exchange.of(backend, backend.readinessProbe().orElseThrow(), false, in -> true);
    try {
      transfer(probe, new Transfer(probe, deadline, settings));
    } catch (AttemptFailure e) {
      int status = e.failure.status();
      if (status == 0 || status >= 500) { // a proxy may not pass the path on
        broken = true;
        throw AttemptFailure.unsent(e.failure);
      }
    }
  }

  <T> T send(Exchange<T> exchange, Deadline deadline) {
    if (!exchange.repeatable()) {
      // If the server has closed the socket, a request that can be repeated should find that out.
      connect(deadline);
    }
    return exchange(exchange, deadline);
  }

  /** Sends a request, and once more if the socket may have been to blame. */
  private <T> T exchange(Exchange<T> exchange, Deadline deadline) {
    Transfer first = new Transfer(exchange, deadline, settings);
    try {
      return transfer(exchange, first);
    } catch (AttemptFailure e) {
      if (!exchange.repeatable()
          || !(first.wasCutOffUploading() ? answersAProbe(deadline) : first.metAStaleSocket())) {
        throw e;
      }
    }
    broken = false; // OkHttp has dropped that socket
    checkReady(deadline);
    Transfer second = new Transfer(exchange, deadline, settings);
    try {
      return transfer(exchange, second);
    } catch (AttemptFailure e) {
      if (first.wasCutOffUploading() && second.wasCutOffUploading()) {
        // A 413 that comes early is lost with the connection, over TLS always.
        String why =
            "; the server is up but twice hung up on the body, as on one that is too large";
        throw AttemptFailure.unsent(
            new BackendException(
                Kind.TOO_LARGE, e.failure.getMessage() + why, 0, e.failure.getCause()));
      }
      throw e;
    }
  }

  private boolean answersAProbe(Deadline deadline) {
    Exchange<Boolean> probe = Exchange.probe(settings.backend(), discovered);
    try {
      return transfer(probe, new Transfer(probe, deadline, settings));
    } catch (AttemptFailure e) {
      return e.failure.status() / 100 == 4;
    }
  }

  private <T> T transfer(Exchange<T> exchange, Transfer transfer) {
    Deadline deadline = transfer.deadline();
    String key;
    okhttp3.Request request;
    try {
      key = settings.apiKey().get(deadline);
      request = build(exchange, transfer, key);
      var unused = deadline.check();
    } catch (BackendException e) {
      throw AttemptFailure.unsent(e);
    }
    Supplier<Diagnosis> diagnosis = () -> new Diagnosis(settings, exchange, transfer, request, key);
    okhttp3.Call call = client.newCall(request);
    Runnable abort = call::cancel;
    try {
      transfer.watch(call);
      inFlight = transfer;
      deadline.watch(abort);
      if (closed) {
        call.cancel();
      }
      try (Response response = execute(call)) {
        return read(exchange, transfer, response, diagnosis);
      }
    } catch (IOException e) {
      broken = true;
      transfer.noteFailure(e);
      throw diagnosis.get().ofNetwork(e, closed);
    } finally {
      transfer.stopWatching();
      deadline.unwatch(abort);
      inFlight = null;
      if (closed) {
        client.connectionPool().evictAll(); // close() could not, while the socket was in use
      }
    }
  }

  private static Response execute(okhttp3.Call call) throws IOException {
    try {
      return rename(call.execute(), HIDDEN_RETRY_AFTER, RETRY_AFTER);
    } catch (Exception e) {
      if (e instanceof InterruptedException) { // undeclared, from OkHttp's wait for a new socket
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("interrupted");
      }
      throw e;
    }
  }

  /** Runs once OkHttp has a socket for the request, and sees the reply before OkHttp acts on it. */
  private Response onTheWire(Interceptor.Chain chain) throws IOException {
    Transfer transfer = requireNonNull(inFlight);
    transfer.noteStart(Objects.equals(chain.connection(), lastUsed));
    lastUsed = chain.connection();
    Response response = chain.proceed(chain.request());
    transfer.noteAnswer();
    // No setting keeps OkHttp from repeating a request after a 503 with "Retry-After: 0".
    return rename(response, RETRY_AFTER, HIDDEN_RETRY_AFTER);
  }

  private static Response rename(Response response, String header, String newName) {
    String value = response.code() == 503 ? response.header(header) : null;
    if (value == null) {
      return response;
    }
    Headers.Builder headers = response.headers().newBuilder().removeAll(header);
    return response.newBuilder().headers(headers.addUnsafeNonAscii(newName, value).build()).build();
  }

  /** Cancelling a request does not end its lookup. Only a new socket needs one. */
  private List<InetAddress> lookUp(Dns dns, String host) throws UnknownHostException {
    Transfer transfer = requireNonNull(inFlight);
    try {
      return settings
          .httpClients()
          .lookups()
          .run(() -> dns.lookup(host), transfer.deadline(), transfer.patienceNanos());
    } catch (ExecutionException e) {
      if (e.getCause() instanceof UnknownHostException unknown) {
        throw unknown;
      }
      throw unknownHost(host, requireNonNullElse(e.getCause(), e));
    } catch (BackendException gaveUp) {
      throw unknownHost(host, gaveUp);
    }
  }

  private static UnknownHostException unknownHost(String host, Throwable cause) {
    UnknownHostException failure = new UnknownHostException(host + ": " + cause);
    failure.initCause(cause);
    return failure;
  }

  private okhttp3.Request build(Exchange<?> exchange, Transfer transfer, @Nullable String key) {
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
        .method(exchange.method(), transfer.body())
        .build();
  }

  private <T> T read(
      Exchange<T> exchange, Transfer transfer, Response response, Supplier<Diagnosis> diagnosis)
      throws IOException {
    ReplyBody body = new ReplyBody(response, transfer, settings.replyLimit());
    try {
      T result = exchange.reader().read(response, body);
      body.drain();
      return result;
    } catch (IOException | RuntimeException e) {
      IOException network = body.failure();
      if (network != null) {
        throw network;
      }
      if (!(e instanceof BackendException) && !BadReplies.isUndecodable(e)) {
        throw e;
      }
      BackendException failure = e instanceof BackendException told ? told : BadReplies.of(e);
      broken |= failure.kind() == Kind.BAD_RESPONSE || failure.isReplyTooLarge();
      if (failure.isReplyTooLarge()) {
        transfer.cancel(); // or OkHttp would read on, in the hope of keeping the socket
      }
      throw diagnosis.get().ofReply(response, failure);
    } finally {
      body.release();
    }
  }

  @Override
  public void close() {
    closed = true;
    Transfer transfer = inFlight;
    if (transfer != null) {
      transfer.cancel();
    }
    client.connectionPool().evictAll();
  }

  @Override
  public String toString() {
    return "VectorConnection[" + url + "]";
  }
}
