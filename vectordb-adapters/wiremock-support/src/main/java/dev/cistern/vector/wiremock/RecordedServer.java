package dev.cistern.vector.wiremock;

import static java.util.Objects.requireNonNullElse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.http.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Replays what a real server said to each test. Register it as a static field:
 *
 * <pre>{@code
 * @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("qdrant");
 * }</pre>
 *
 * <p>A test fails if it sends a request that the server never saw, or leaves one out, so a change
 * to the requests has to meet a real server before it passes. {@code -Dcistern.record=BACKEND+URL}
 * sends the requests to that server, and saves those of each passing test under {@code
 * src/test/recordings}. Tests must therefore be repeatable: fixed names and data, and nothing left
 * on the server.
 */
public final class RecordedServer
    implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback {
  /** The key that tests send. While recording, that in {@code CISTERN_IT_KEY} takes its place. */
  public static final String KEY = "the-right-key";

  /** For a store's {@code refreshInterval}, so that its requests do not depend on the clock. */
  public static final Duration NEVER = Duration.ofDays(1);

  static final List<String> KEY_HEADERS = List.of("api-key", "Authorization");

  private static final int LONGEST_QUOTE = 1000;

  private final VendorMock mock;
  private final String setUp;
  private final Optional<Relay> relay;
  private final List<Exchange> exchanges = new CopyOnWriteArrayList<>();
  private final List<String> unknown = new CopyOnWriteArrayList<>();

  private Replay replay = new Replay(List.of());

  private RecordedServer(String backend, String setUp) {
    String scheme = backend + "+";
    String key = requireNonNullElse(System.getenv("CISTERN_IT_KEY"), KEY);
    this.mock = VendorMock.withoutSchema(); // the server has judged each request itself
    this.setUp = setUp;
    this.relay =
        Optional.ofNullable(System.getProperty("cistern.record"))
            .filter(url -> url.startsWith(scheme))
            .map(url -> new Relay(url.substring(scheme.length()), key));
  }

  /** For tests of an empty server that asks for a key, and otherwise has its default settings. */
  public static RecordedServer of(String backend) {
    return new RecordedServer(backend, "");
  }

  /**
   * For tests of a server that is set up in some other way, which the test class describes. They
   * are recorded only when {@code -Dcistern.record.setup} gives this name, and then no others are.
   */
  public static RecordedServer of(String backend, String setUp) {
    return new RecordedServer(backend, setUp);
  }

  /** The base URL, without a trailing slash. */
  public String url() {
    return mock.url();
  }

  /** The mock that replays. A stub added to it answers before the recording does. */
  public VendorMock mock() {
    return mock;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    assumeTrue(
        relay.isEmpty() || setUp.equals(System.getProperty("cistern.record.setup", "")),
        "the server being recorded is not set up for these tests");
    mock.beforeAll(context);
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    exchanges.clear();
    unknown.clear();
    mock.beforeEach(context);
    Function<Request, Optional<Exchange>> source;
    if (relay.isPresent()) {
      source = request -> Optional.of(relay.get().send(request));
    } else {
      replay = new Replay(recordings(context).read());
      source = request -> replay.answer(Exchange.describe(request));
    }
    mock.answer(WireMock.any(WireMock.anyUrl()), request -> answer(request, source));
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    failIfAny(unknown, "No real server has answered this request, so record the test again: ");
    if (context.getExecutionException().isEmpty()) {
      // Later replies would show the effect of a write that was never made.
      failIfAny(replay.unsent(), "This request was recorded, but is no longer sent: ");
    }
    mock.afterEach(context);
    if (relay.isPresent() && context.getExecutionException().isEmpty()) {
      recordings(context).write(exchanges);
    }
  }

  private ResponseDefinitionBuilder answer(
      Request request, Function<Request, Optional<Exchange>> source) {
    Optional<Exchange> exchange = source.apply(request);
    exchange.ifPresentOrElse(exchanges::add, () -> unknown.add(Exchange.describe(request)));
    return exchange.map(Exchange::asResponse).orElseGet(() -> WireMock.status(418));
  }

  private static void failIfAny(List<String> requests, String why) {
    if (!requests.isEmpty()) {
      String first = requests.get(0);
      throw new AssertionError(why + first.substring(0, Math.min(first.length(), LONGEST_QUOTE)));
    }
  }

  private static Recordings recordings(ExtensionContext context) {
    return Recordings.of(context.getRequiredTestClass(), context.getRequiredTestMethod().getName());
  }
}
