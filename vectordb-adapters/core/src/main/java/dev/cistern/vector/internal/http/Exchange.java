package dev.cistern.vector.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.Backend;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.ErrorReply;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.function.Consumer;
import okhttp3.HttpUrl;
import okhttp3.Response;
import okio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * A request with its body encoded, ready for any node, and the way to read its reply.
 *
 * @param path appends the path and query to a node's base URL
 * @param writes whether it may change data, so that it must never be under way twice
 */
public record Exchange<T>(
    String method,
    Consumer<HttpUrl.Builder> path,
    Collection<Map.Entry<String, String>> headers,
    @Nullable Buffer body,
    boolean repeatable,
    boolean writes,
    ReplyReader<T> reader) {

  /** Reads a reply whose body is limited in size. */
  interface ReplyReader<T> {
    T read(Response response, ReplyBody body) throws IOException;
  }

  /**
   * Returns the exchange for an adapter's request.
   *
   * @param ofAWrite whether the call that sends it is one that changes data
   */
  public static <T> Exchange<T> of(
      Backend backend, Request request, boolean ofAWrite, Session.Parser<T> parser) {
    return of(
        request,
        !request.isRepeatable() || (ofAWrite && !request.isReadOnly()),
        (response, body) -> {
          if (response.isSuccessful()) {
            return parser.parse(body.json());
          }
          throw failure(backend, errorReply(response, body));
        });
  }

  private static <T> Exchange<T> of(Request request, boolean writes, ReplyReader<T> reader) {
    Request.Body body = request.body();
    return new Exchange<>(
        request.method(),
        url -> {
          // Some servers read a bare plus sign in a path as a space, and a semicolon as its end.
          for (String segment : request.segments()) {
            url.addEncodedPathSegment(escape(segment));
          }
          request.query().forEach(pair -> url.addQueryParameter(pair.getKey(), pair.getValue()));
        },
        request.headers(),
        body == null ? null : JsonOut.encode(body),
        request.isRepeatable(),
        writes,
        reader);
  }

  public static Exchange<RawResponse> of(RawRequest request) {
    request.headers().forEach((name, value) -> HeaderRules.check(name, value, Values::invalid));
    String[] pathAndQuery = request.path().replaceFirst("^/+", "").split("\\?", 2);
    return new Exchange<>(
        request.method(),
        url ->
            url.addEncodedPathSegments(pathAndQuery[0])
                .encodedQuery(pathAndQuery.length == 2 ? pathAndQuery[1] : null),
        request.headers().entrySet(),
        request.body().map(text -> new Buffer().writeUtf8(text)).orElse(null),
        request.isRepeatable(),
        !request.method().equals("GET") && !request.method().equals("HEAD"),
        (response, in) ->
            new RawResponse(
                response.code(),
                Collections.unmodifiableMap(response.headers().toMultimap()),
                new String(in.readAllBytes(), UTF_8)));
  }

  private static String escape(String text) {
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!(c <= 'z' && (Character.isLetterOrDigit(c) || c == '-' || c == '.' || c == '_'))) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
      }
    }
    return text;
  }

  /** Returns the backend's probe, which passes if the store's calls can be expected to work. */
  static Exchange<Boolean> probe(Backend backend, boolean discovered) {
    return of(
        discovered ? backend.discoveredHostProbe() : backend.probe(),
        false,
        (response, body) -> {
          if (!response.isSuccessful()) {
            ErrorReply reply = errorReply(response, body);
            if (reply.status() != 403 || !backend.deniesOnlyTheProbe(reply)) {
              throw failure(backend, reply);
            }
          } else if (!discovered) {
            checkProbe(backend, body.json());
          }
          return true;
        });
  }

  private static void checkProbe(Backend backend, JsonIn reply) throws IOException {
    try {
      backend.checkProbe(reply);
    } catch (IOException | RuntimeException e) {
      if (e instanceof BackendException told
          ? told.kind() != Kind.BAD_RESPONSE
          : !BadReplies.isUndecodable(e)) {
        throw e;
      }
      String why =
          "this is not how "
              + backend.name()
              + " answers; check that the URL is the server's own, with no collection in its path"
              + " and no login page in between";
      throw new BackendException(Kind.BAD_RESPONSE, why, 0, e);
    }
  }

  private static ErrorReply errorReply(Response response, ReplyBody body) {
    if (response.isRedirect()) {
      throw new BackendException(Kind.REJECTED, "redirects are not followed; use the new URL");
    }
    return new ErrorReply(response.code(), body.errorText());
  }

  /** What a 408, 413 or 504 means is not left to adapters: it is mostly a proxy that speaks. */
  private static BackendException failure(Backend backend, ErrorReply reply) {
    return reply.kind() == Kind.TIMEOUT || reply.kind() == Kind.TOO_LARGE
        ? reply.asException()
        : backend.classify(reply);
  }
}
