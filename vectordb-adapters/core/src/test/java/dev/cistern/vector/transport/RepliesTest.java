package dev.cistern.vector.transport;

import static dev.cistern.vector.transport.ScriptedNode.names;
import static dev.cistern.vector.transport.ScriptedNode.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cistern.vector.AuthenticationException;
import dev.cistern.vector.BadResponseException;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.zip.GZIPOutputStream;
import mockwebserver3.MockResponse;
import mockwebserver3.SocketEffect;
import okio.Buffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RepliesTest extends ScriptedTest {
  private static final String KEY = "ab/cd+\"e=f<g";

  @Test
  void anAdapterSeesAnOversizedReplyAsTooLarge() {
    AtomicReference<Throwable> seen = new AtomicReference<>();
    node.script = request -> names("x".repeat(2000));

    connected(
            builder(node)
                .maxResponseBytes(1000)
                .onDrop(session -> seen.set(catchThrowable(() -> session.send(Request.get("a"))))))
        .dropCollection("a");

    assertThat(((BackendException) seen.get()).kind()).isEqualTo(Kind.TOO_LARGE);
  }

  @Test
  void anErrorKeepsItsMeaningWhateverBecomesOfItsBody() {
    VectorStore store = connected(builder(node).maxResponseBytes(1000));
    node.answerFirst(
        reply(401, "x".repeat(100_000)),
        reply(413, "x".repeat(1000)).onResponseBody(new SocketEffect.CloseSocket()));

    assertThatThrownBy(store::listCollections).isInstanceOf(AuthenticationException.class);
    assertThatThrownBy(store::listCollections).isInstanceOf(RequestRejectedException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"HTTP/1.1 413 Too Large\r\nContent-Length: 99\r\n\r\nToo", ""})
  void aProxyThatHangsUpOnALargeBodyMeansTooLarge(String lastWords) throws IOException {
    RawServer proxy = closing(new RawServer((path, out) -> out.write(lastWords.getBytes(UTF_8))));
    Request large = Request.post("drop").body(out -> out.raw(new byte[16 << 20]));
    VectorStore store =
        connected(new StubStore(proxy.url()).onDrop(session -> session.send(large)));

    Throwable failure = catchThrowable(() -> store.dropCollection("a"));

    assertThat(failure).isInstanceOf(RequestRejectedException.class);
    assertThat(((BackendException) failure.getCause()).kind()).isEqualTo(Kind.TOO_LARGE);
  }

  @Test
  void gzipIsReadAndLimitedByItsUnzippedSize() throws IOException {
    VectorStore store =
        connected(builder(node).header("accept-encoding", "gzip").maxResponseBytes(1000));
    node.answerFirst(zipped("[\"z\"]"), zipped("raw"), zipped("[\"" + "z".repeat(5000) + "\"]"));

    assertThat(store.listCollections()).containsExactly("z");
    assertThat(store.request(RawRequest.get("/a")).body()).isEqualTo("raw");
    assertThatThrownBy(store::listCollections).hasMessageContaining("maxResponseBytes");
    assertThat(node.sockets).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"Accept-Encoding,'gzip, br'", "Content-Encoding,gzip", "Transfer-Encoding,chunked"})
  void aHeaderThatCannotWorkIsRefusedByName(String name, String value) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder(node).header(name, value))
        .withMessageContaining(name);
    RawRequest raw = RawRequest.get("/a").withHeader(name, value);
    assertThatThrownBy(connected(builder(node)).requestAsync(raw)::join)
        .hasCauseInstanceOf(InvalidInputException.class)
        .hasMessageContaining(name);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ab\\/cd+\\\"e=f<g",
        "\\u0061b/cd\\u002B\\u0022e\\u003df\\u003cg",
        "ab\\\\\\/cd+\\\\\\\"e=f<g",
        "ab%2Fcd%2B%22e%3Df%3Cg",
        "ab&#x2F;cd+&quot;e=f&lt;g"
      })
  void anEchoOfTheKeyIsMaskedInAnySpelling(String echo) {
    VectorStore store = connected(builder(node).apiKey(KEY));
    node.answerFirst(reply(401, "{\"detail\":\"bad " + echo + "\"}"));

    assertThatThrownBy(store::listCollections).hasMessageEndingWith("\"bad ***\"}");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1000})
  void aKeyInABadStatusLineIsInNoLog(int length) {
    String key = "s3cret/".repeat(length);
    VectorStore store = connected(builder(node).apiKey(key).maxRetries(0));
    node.answerFirst(new MockResponse.Builder().status("Bearer " + key));

    StringWriter log = new StringWriter();
    catchThrowable(store::listCollections).printStackTrace(new PrintWriter(log));

    assertThat(log.toString()).contains("status line").doesNotContain("s3cret");
  }

  @ParameterizedTest
  @ValueSource(strings = {"123?s3cret", "123#s3cret", "123/s3cret", "123\\s3cret", "1?s3cret=x"})
  void aPasswordThatBreaksItsUrlIsRefusedUnseen(String password) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new StubStore("http://localhost:" + password + "@127.0.0.1").build())
        .withMessageContaining("Percent-encode")
        .withMessageNotContaining("s3cret");
  }

  @ParameterizedTest
  @CsvSource({
    "200, {}, true",
    "200, <html>Sign in</html>, false",
    "200, '', false",
    "403, no permission, true",
    "403, <html>Forbidden</html>, false",
    "401, no permission, false"
  })
  void healthSaysWhetherCallsWillWork(int status, String body, boolean up) {
    node.probeReply = reply(status, body).build();

    assertThat(closing(builder(node).build()).checkHealth().isUp()).isEqualTo(up);
  }

  @Test
  void aLoginPageConfirmsNoWrite() {
    node.answerFirst(reply(200, "<html>Sign in</html>"), reply(200, ""));
    VectorStore store = connected(builder(node));

    assertThatThrownBy(() -> store.dropCollection("a")).isInstanceOf(BadResponseException.class);
    store.dropCollection("an empty reply is a success");
  }

  @Test
  void aBugIsPassedOnAsItIs() {
    for (RuntimeException bug :
        List.of(
            new IllegalStateException(), new NullPointerException(), new ClassCastException())) {
      Session.Parser<List<String>> parser =
          in -> {
            throw bug;
          };
      StubStore builder =
          builder(node)
              .onList(session -> session.send(Request.get("list"), parser))
              .onDrop(
                  session -> {
                    throw bug;
                  });
      VectorStore store = connected(builder);

      assertThatThrownBy(store::listCollections).isSameAs(bug);
      assertThatThrownBy(() -> store.dropCollection("a")).isSameAs(bug);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"[]", "{}", "{\"n\":{}}", "{\"n\":null}", "{\"n\":\"x\"}"})
  void aTreeOfTheWrongShapeIsABadReply(String body) {
    Function<Session, List<String>> list =
        session ->
            List.of("" + session.send(Request.get("n")).getAsJsonObject().get("n").getAsInt());
    node.answerFirst(reply(200, body));

    assertThatThrownBy(connected(builder(node).onList(list))::listCollections)
        .isInstanceOf(BadResponseException.class);
  }

  private static MockResponse.Builder zipped(String text) throws IOException {
    Buffer bytes = new Buffer();
    try (OutputStream out = new GZIPOutputStream(bytes.outputStream())) {
      out.write(text.getBytes(UTF_8));
    }
    return new MockResponse.Builder().addHeader("Content-Encoding", "gzip").body(bytes);
  }
}
