package dev.cistern.vector.pinecone;

import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.delete;
import static com.github.tomakehurst.wiremock.client.WireMock.deleteRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static dev.cistern.vector.wiremock.Json.json;
import static dev.cistern.vector.wiremock.Json.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.cistern.vector.AuthenticationException;
import dev.cistern.vector.CollectionExistsException;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.CollectionNotFoundException;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Metric;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.StoreUnavailableException;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStores;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PineconeIndexesTest extends MockedPinecone {
  @ParameterizedTest
  @CsvSource({"COSINE,cosine", "DOT_PRODUCT,dotproduct", "EUCLIDEAN,euclidean"})
  void createsAServerlessIndex(Metric metric, String name) {
    MOCK.stubFor(post("/indexes").willReturn(reply(201, index(name, SERVERLESS, "Ready"))));
    String url = "pinecone+" + MOCK.url() + "?cloud=gcp&region=europe-west4&apiVersion=2025-10";
    try (VectorStore other = VectorStores.builder(url).apiKey("s3cret").build()) {
      assertThat(other.createCollection("docs", 2, metric).info())
          .isEqualTo(new CollectionInfo("docs", OptionalInt.of(2), metric));
    }
    assertThat(bodies("/indexes"))
        .containsExactly(
            json(
                "{'name':'docs','dimension':2,'metric':'"
                    + name
                    + "',"
                    + "'spec':{'serverless':{'cloud':'gcp','region':'europe-west4'}}}"));
    assertThat(requests("/indexes"))
        .map(request -> request.getHeader("X-Pinecone-Api-Version"))
        .containsOnly("2025-10");
  }

  @Test
  void createWaitsUntilTheIndexIsReadyOrHasFailed() {
    MOCK.stubFor(
        post("/indexes").willReturn(reply(201, index("cosine", SERVERLESS, "Initializing"))));
    Iterator<String> states = List.of("Initializing", "Ready", "InitializationFailed").iterator();
    MOCK.answer(get(DOCS), request -> reply(200, index("cosine", SERVERLESS, states.next())));

    store.createCollection("docs", 2, Metric.COSINE);
    assertThat(requests(DOCS))
        .map(request -> request.getHeader("X-Pinecone-Api-Version"))
        .containsExactly("2026-04", "2026-04");
    assertThatThrownBy(() -> store.createCollection("docs", 2, Metric.COSINE))
        .hasMessageContaining("failed to initialize");
  }

  static Stream<Arguments> refusals() {
    return Stream.of(
        arguments(400, "INVALID_ARGUMENT", RequestRejectedException.class),
        arguments(401, "UNAUTHENTICATED", AuthenticationException.class),
        arguments(402, "PAYMENT_REQUIRED", RequestRejectedException.class),
        arguments(403, "FORBIDDEN", RequestRejectedException.class),
        arguments(403, "QUOTA_EXCEEDED", RequestRejectedException.class),
        arguments(404, "NOT_FOUND", RequestRejectedException.class),
        arguments(409, "ALREADY_EXISTS", CollectionExistsException.class),
        arguments(500, "UNKNOWN", StoreUnavailableException.class));
  }

  @ParameterizedTest
  @MethodSource("refusals")
  void refusedCreateIsTypedAndNotRepeated(int status, String code, Class<?> type) {
    MOCK.stubFor(post("/indexes").willReturn(controlError(status, code, "the reason")));

    assertThatThrownBy(() -> store.createCollection("docs", 2, Metric.COSINE))
        .isInstanceOf(type)
        .hasMessageContaining("the reason");
    assertThat(bodies("/indexes")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Docs",
        "my_docs",
        "-docs",
        "a/b",
        "a123456789012345678901234567890123456789012345"
      })
  void illegalNamesAreRefusedOrAbsent(String name) {
    assertThatThrownBy(() -> store.createCollection(name, 2, Metric.COSINE))
        .isInstanceOf(InvalidInputException.class);
    assertThat(store.describeCollection(name)).isEmpty();
  }

  @Test
  void listsIndexes() {
    assertThat(store.listCollections()).isEmpty();
    stub("/indexes", reply(200, "{'indexes':[" + index("cosine", POD, "Ready") + "]}"));
    assertThat(store.listCollections()).containsExactly("docs");
  }

  @Test
  void dropWaitsUntilTheNameIsFreeAndClosesTheHostsPool() {
    assertThat(docs().count()).isZero();
    assertThat(store.pools()).hasSize(2);
    Iterator<String> states = List.of("Ready", "Terminating").iterator();
    MOCK.stubFor(delete(DOCS).willReturn(status(202)));
    MOCK.answer(
        get(DOCS),
        request ->
            states.hasNext()
                ? reply(200, index("cosine", SERVERLESS, states.next()))
                : controlError(404, "NOT_FOUND", "Index docs not found."));

    store.dropCollection("docs");

    assertThat(store.pools()).hasSize(1);
    assertThatThrownBy(() -> store.collection("docs"))
        .isInstanceOf(CollectionNotFoundException.class);
    store.dropCollection("docs");
    assertThat(MOCK.requests(deleteRequestedFor(anyUrl()))).hasSize(1);
  }

  @Test
  void sparseIndexIsRefused() {
    String sparse = index("dotproduct", SERVERLESS, "Ready").replace("'dimension':2,", "");
    stub(DOCS, reply(200, sparse.replace("dense", "sparse")));
    assertThatThrownBy(() -> store.collection("docs"))
        .isInstanceOf(UnsupportedFeatureException.class);
  }

  @Test
  void wrongKeyFailsAtOnceEvenWithAPlainTextReason() {
    MOCK.allowUndescribedReplies();
    stub("/indexes", status(401).withBody("Invalid API Key"));
    assertThatThrownBy(store::listCollections)
        .isInstanceOf(AuthenticationException.class)
        .hasMessageContaining("Invalid API Key")
        .hasMessageNotContaining("s3cret");
  }
}
