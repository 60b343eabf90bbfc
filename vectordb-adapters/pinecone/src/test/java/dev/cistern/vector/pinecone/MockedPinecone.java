package dev.cistern.vector.pinecone;

import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.containing;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathMatching;
import static dev.cistern.vector.wiremock.Json.json;
import static dev.cistern.vector.wiremock.Json.reply;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.github.tomakehurst.wiremock.verification.LoggedRequest;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.wiremock.VendorApi;
import dev.cistern.vector.wiremock.VendorMock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/**
 * A store on a mock that has one index, "docs". The mock plays both planes: the control plane under
 * the name 127.0.0.1, and the index's host under the name localhost.
 */
abstract class MockedPinecone {
  @RegisterExtension static final VendorMock MOCK = VendorMock.of(VendorApi.PINECONE);

  static final String DOCS = "/indexes/docs";
  static final String SERVERLESS = serverless("");
  static final String POD = "{'pod':{'environment':'us-east-1-aws','pod_type':'p1.x1'}}";
  static final float[] VECTOR = {1, 0.5f};

  private static final String SAMPLE = "\"topK\":16,";

  VectorStore store;

  @BeforeEach
  void connect() {
    stub("/indexes", reply(200, "{}"));
    stub("/describe_index_stats", reply(200, "{}"));
    // Opening an index, and a delete that negates a field, look at some records.
    String sampled = "{'id':'s','metadata':{'cistern_text':'','a':1,'genre':'x','owner':'x'}}";
    MOCK.stubFor(
        post(urlPathMatching("(/private)?/query"))
            .atPriority(2)
            .withRequestBody(containing(SAMPLE))
            .willReturn(reply(200, "{'matches':[" + sampled + "]}")));
    store = builder().build();
  }

  @AfterEach
  void disconnect() {
    store.close();
    for (LoggedRequest request : MOCK.requests(anyRequestedFor(anyUrl()))) {
      assertThat(request.getHeader("Host"))
          .startsWith(request.getUrl().startsWith("/indexes") ? "127.0.0.1" : "localhost");
      assertThat(request.getHeader("Api-Key")).isEqualTo("s3cret");
    }
  }

  /** Asks for the version of the API whose description the mock validates against. */
  static Pinecone.Builder builder() {
    return builderWithDefaultVersion().apiVersion("2026-04");
  }

  static Pinecone.Builder builderWithDefaultVersion() {
    return Pinecone.builder(MOCK.url()).apiKey("s3cret").retryDelay(Duration.ofMillis(1));
  }

  VectorCollection docs() {
    return docs("cosine", SERVERLESS);
  }

  VectorCollection docs(String metric, String spec) {
    stub(DOCS, reply(200, index(metric, spec, "Ready")));
    return store.collection("docs");
  }

  static String serverless(String more) {
    return "{'serverless':{'cloud':'aws','region':'us-east-1',"
        + ("'read_capacity':{'mode':'OnDemand','status':{'state':'Ready'}}" + more + "}}");
  }

  static String index(String metric, String spec, String state) {
    return String.format(
        Locale.ROOT,
        "{'name':'docs','dimension':2,'metric':'%s','host':'localhost:%d','spec':%s,"
            + "'status':{'ready':%b,'state':'%s'},'vector_type':'dense'}",
        metric,
        MOCK.server().port(),
        spec,
        state.equals("Ready"),
        state);
  }

  static ResponseDefinitionBuilder dataError(int status, int code, String message) {
    return reply(status, "{'code':" + code + ",'message':\"" + message + "\",'details':[]}");
  }

  static ResponseDefinitionBuilder controlError(int status, String code, String message) {
    return reply(
        status,
        "{'status':" + status + ",'error':{'code':'" + code + "','message':'" + message + "'}}");
  }

  static void stub(String path, ResponseDefinitionBuilder reply) {
    MOCK.stubFor(any(urlPathEqualTo(path)).willReturn(reply));
  }

  /** Returns the requests for a path, other than those for samples. */
  static List<LoggedRequest> requests(String path) {
    return MOCK.requests(anyRequestedFor(urlPathEqualTo(path))).stream()
        .filter(request -> !request.getBodyAsString().contains(SAMPLE))
        .toList();
  }

  static List<JsonNode> bodies(String path) {
    return requests(path).stream()
        .filter(request -> request.getMethod().getName().equals("POST"))
        .map(request -> json(request))
        .toList();
  }

  static List<VectorRecord> records(String... ids) {
    return Stream.of(ids).map(id -> new VectorRecord(id, VECTOR)).toList();
  }
}
