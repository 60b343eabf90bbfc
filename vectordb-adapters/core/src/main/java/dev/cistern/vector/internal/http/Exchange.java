package dev.cistern.vector.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.spi.Backend;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.ErrorReply;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Buffer;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/**
 * A request with its body encoded, ready for any node, and the way to read its reply.
 *
 * @param path appends the path and query to a node's base URL
 */
public record Exchange<T>(
    String method,
    Consumer<HttpUrl.Builder> path,
    Collection<Map.Entry<String, String>> headers,
    @Nullable Buffer body,
    boolean repeatable,
    ReplyReader<T> reader) {

  private static final int ERROR_BODY_BYTES = 16 << 10;
  private static final Set<String> METHODS_WITH_BODY = Set.of("POST", "PUT", "PATCH");

  /** Reads a reply whose body is limited in size. */
  interface ReplyReader<T> {
    T read(Response response, InputStream body) throws IOException;
  }

  public static <T> Exchange<T> of(Backend backend, Request request, Session.Parser<T> parser) {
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
        (response, in) -> {
          if (response.isSuccessful()) {
            return parser.parse(new JsonIn(in, response::header));
          }
          if (response.isRedirect()) {
            throw new BackendException(
                Kind.REJECTED, "redirects are not followed; use the new URL");
          }
          String text = new String(in.readNBytes(ERROR_BODY_BYTES), UTF_8);
          throw backend.classify(new ErrorReply(response.code(), text));
        });
  }

  public static Exchange<RawResponse> of(RawRequest request) {
    String[] pathAndQuery = request.path().replaceFirst("^/+", "").split("\\?", 2);
    return new Exchange<>(
        request.method(),
        url ->
            url.addEncodedPathSegments(pathAndQuery[0])
                .encodedQuery(pathAndQuery.length == 2 ? pathAndQuery[1] : null),
        request.headers().entrySet(),
        request.body().map(text -> new Buffer().writeUtf8(text)).orElse(null),
        request.isRepeatable(),
        (response, in) ->
            new RawResponse(
                response.code(),
                Collections.unmodifiableMap(response.headers().toMultimap()),
                new String(in.readAllBytes(), UTF_8)));
  }

  public static String escape(String text) {
    return java.net.URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  @Nullable RequestBody requestBody() {
    // A body that is one-shot stops OkHttp from repeating the request by itself.
    if (body == null && repeatable && !METHODS_WITH_BODY.contains(method)) {
      return null;
    }
    Buffer bytes = body == null ? new Buffer() : body;
    return new RequestBody() {
      @Override
      public @Nullable MediaType contentType() {
        return null; // the header is set with the others, so that they can replace it
      }

      @Override
      public long contentLength() {
        return bytes.size();
      }

      @Override
      public boolean isOneShot() {
        return !repeatable;
      }

      @Override
      public void writeTo(BufferedSink sink) throws IOException {
        sink.write(bytes.copy(), bytes.size()); // the copy shares its memory
      }
    };
  }
}
