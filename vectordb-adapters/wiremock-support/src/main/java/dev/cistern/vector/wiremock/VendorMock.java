package dev.cistern.vector.wiremock;

import static com.github.tomakehurst.wiremock.core.WireMockConfiguration.options;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.MappingBuilder;
import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.http.LoggedResponse;
import com.github.tomakehurst.wiremock.http.Request;
import com.github.tomakehurst.wiremock.matching.RequestPatternBuilder;
import com.github.tomakehurst.wiremock.stubbing.ServeEvent;
import com.github.tomakehurst.wiremock.verification.LoggedRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * WireMock on loopback, standing in for a vendor's server. Register it as a static field:
 *
 * <pre>{@code
 * @RegisterExtension static final VendorMock MOCK = VendorMock.of(VendorApi.PINECONE);
 * }</pre>
 *
 * <p>Each test starts with no stubs. It fails afterwards if a request met no stub or, when {@value
 * VendorApi#FOLDER_VARIABLE} is set, if a request or a reply breaks the vendor's description. All
 * test classes of a run share one server, as it is slow to start, so they must not run in parallel.
 */
public final class VendorMock
    implements BeforeAllCallback,
        BeforeEachCallback,
        BeforeTestExecutionCallback,
        AfterEachCallback {
  private static final String LOOPBACK = "127.0.0.1";
  private static final Answers ANSWERS = new Answers();
  private static final WireMockServer SERVER =
      new WireMockServer(
          options()
              .bindAddress(LOOPBACK)
              .dynamicPort()
              .http2PlainDisabled(true)
              .gzipDisabled(true)
              .templatingEnabled(false)
              .stubRequestLoggingDisabled(true)
              .containerThreads(100)
              .extensions(ANSWERS));

  private final @Nullable ApiDescription description;
  private final @Nullable String whySkipped;
  private boolean checkRequests = true;
  private boolean checkReplies = true;

  VendorMock(@Nullable ApiDescription description, @Nullable String whySkipped) {
    this.description = description;
    this.whySkipped = whySkipped;
  }

  /** A mock whose traffic is validated against the vendor's description, where that is present. */
  public static VendorMock of(VendorApi api) {
    return api.description()
        .map(description -> new VendorMock(description, null))
        .orElseGet(() -> new VendorMock(null, api.whySkipped()));
  }

  /** A mock for a vendor whose description is too loose to validate against. */
  public static VendorMock withoutSchema() {
    return new VendorMock(null, null);
  }

  /** The base URL, without a trailing slash. */
  public String url() {
    return "http://" + LOOPBACK + ":" + SERVER.port();
  }

  /** The server itself, for scenarios and verification. */
  public WireMockServer server() {
    return SERVER;
  }

  /** Adds a stub. Of several that match, the newest answers. */
  public void stubFor(MappingBuilder stub) {
    SERVER.stubFor(stub);
  }

  /** Adds a stub that computes its reply from the request, on one of the server's threads. */
  public void answer(MappingBuilder stub, Function<Request, ResponseDefinitionBuilder> answer) {
    UUID id = UUID.randomUUID();
    ANSWERS.put(id, answer);
    SERVER.stubFor(stub.withId(id).willReturn(WireMock.ok()));
  }

  /** The matching requests of this test, oldest first. */
  public List<LoggedRequest> requests(RequestPatternBuilder pattern) {
    return SERVER.findAll(pattern);
  }

  /** Lets this test's stubs send what the description lacks, such as a plain-text error. */
  public void allowUndescribedReplies() {
    checkReplies = false;
  }

  /** Validates nothing in this test: for raw requests, and bodies too large to check quickly. */
  public void skipValidation() {
    checkRequests = false;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    context
        .getRoot()
        .getStore(ExtensionContext.Namespace.create(VendorMock.class))
        .computeIfAbsent("server", unused -> start(), AutoCloseable.class);
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    reset();
  }

  /** A pool's background probe from the previous test may have arrived before this one's stubs. */
  @Override
  public void beforeTestExecution(ExtensionContext context) {
    SERVER.getAllServeEvents().stream()
        .filter(event -> !event.getWasMatched())
        .forEach(event -> SERVER.removeServeEvent(event.getId()));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    List<String> problems = problems();
    if (!problems.isEmpty()) {
      throw new AssertionError(String.join("\n", problems));
    }
  }

  private AutoCloseable start() {
    if (whySkipped != null) {
      System.err.println(whySkipped);
    }
    SERVER.start();
    return SERVER::stop;
  }

  void reset() {
    SERVER.resetAll();
    ANSWERS.clear();
    checkRequests = true;
    checkReplies = true;
  }

  List<String> problems() {
    List<String> problems = new ArrayList<>();
    for (ServeEvent event : SERVER.getAllServeEvents()) {
      Request request = event.getRequest();
      for (String problem : problemsOf(event)) {
        problems.add(request.getMethod() + " " + request.getUrl() + ": " + problem);
      }
    }
    return problems;
  }

  private List<String> problemsOf(ServeEvent event) {
    if (!event.getWasMatched()) {
      return List.of("no stub matches; the body was " + event.getRequest().getBodyAsString());
    }
    if (description == null || !checkRequests) {
      return List.of();
    }
    Optional<Operation> operation = description.operationFor(event.getRequest());
    if (operation.isEmpty()) {
      return List.of("no such operation is described");
    }
    List<String> problems = new ArrayList<>(operation.get().requestProblems(event.getRequest()));
    LoggedResponse reply = event.getResponse();
    if (checkReplies && reply != null && reply.getFault() == null) {
      problems.addAll(operation.get().replyProblems(reply.getStatus(), reply.getBodyAsString()));
    }
    return problems;
  }
}
