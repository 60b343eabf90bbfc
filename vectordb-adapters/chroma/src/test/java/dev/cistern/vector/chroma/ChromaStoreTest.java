package dev.cistern.vector.chroma;

import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static com.github.tomakehurst.wiremock.client.WireMock.delete;
import static com.github.tomakehurst.wiremock.client.WireMock.deleteRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.equalToJson;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.AuthenticationException;
import dev.cistern.vector.CollectionExistsException;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.CollectionNotFoundException;
import dev.cistern.vector.Metric;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.StoreUnavailableException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStores;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Collections, settings and errors. */
class ChromaStoreTest extends MockChroma {
  @Test
  void aNewCollectionRecordsItsDimension() {
    MOCK.stubFor(
        post(COLLECTIONS)
            .withRequestBody(
                equalToJson(
                    """
                    {"name": "docs", "configuration": {"hnsw": {"space": "ip"}},
                     "metadata": {"cistern_dimension": 3}}
                    """))
            .willReturn(
                ok(
                    "{id: x, name: docs, dimension: null, metadata: {cistern_dimension: 3},"
                        + " configuration_json: {hnsw: null, spann: {space: ip}}}")));

    assertThat(store.createCollection("docs", 3, Metric.DOT_PRODUCT).info())
        .isEqualTo(new CollectionInfo("docs", OptionalInt.of(3), Metric.DOT_PRODUCT));
  }

  @Test
  void aTakenNameIsAnError() {
    MOCK.stubFor(post(COLLECTIONS).willReturn(error(409, "ChromaError", "already exists")));

    assertThatThrownBy(() -> store.createCollection("docs", 3, Metric.COSINE))
        .isInstanceOf(CollectionExistsException.class);
  }

  @Test
  void aListGoesOnPastAFullPage() {
    String page = IntStream.range(0, 100).mapToObj(i -> "{name: c" + i + "}").toList().toString();
    MOCK.stubFor(get(COLLECTIONS + "?limit=100&offset=0").willReturn(ok(page)));
    MOCK.stubFor(get(COLLECTIONS + "?limit=100&offset=100").willReturn(ok("[{name: last}]")));

    assertThat(store.listCollections()).hasSize(101).contains("last");
  }

  @Test
  void aKeyThatMayNotDropDeletesNoRecords() {
    answer("get", "{ids: [a], metadatas: [{tags: [x]}]}");
    MOCK.stubFor(delete(anyUrl()).willReturn(error(403, "AuthError", "Forbidden")));

    assertThatThrownBy(() -> store.dropCollection("docs"))
        .isInstanceOf(AuthenticationException.class);

    assertThat(sent("delete")).isEmpty();
  }

  @Test
  void aCollectionThatCannotBeReadIsDropped() {
    MOCK.stubFor(delete(COLLECTIONS + "/docs").willReturn(ok("{}")));

    for (int status : List.of(403, 500)) {
      MOCK.stubFor(post(RECORDS + "get").willReturn(error(status, "ChromaError", "no")));
      store.dropCollection("docs");
    }

    assertThat(MOCK.requests(deleteRequestedFor(anyUrl()))).hasSize(2);
  }

  @Test
  void aCollectionThatCannotBeReadInTimeIsDropped() {
    // The list of ids never ends.
    MOCK.answer(post(RECORDS + "get"), request -> ok("{ids: [a], metadatas: [{}]}"));
    MOCK.stubFor(delete(COLLECTIONS + "/docs").willReturn(ok("{}")));

    try (VectorStore hurried =
        Chroma.builder(MOCK.url()).maxRecordsPerRequest(1).timeout(Duration.ofSeconds(2)).build()) {
      hurried.dropCollection("docs");
    }

    assertThat(MOCK.requests(deleteRequestedFor(anyUrl()))).hasSize(1);
  }

  @Test
  void aStaleCollectionIdIsLookedUpAgain() {
    VectorCollection docs = docs();
    var gone = error(404, "NotFoundError", "Collection does not exist");
    MOCK.stubFor(post(RECORDS + "delete").willReturn(gone));
    MOCK.stubFor(get(COLLECTIONS + "/docs").willReturn(gone));
    MOCK.stubFor(delete(COLLECTIONS + "/docs").willReturn(gone));
    store.dropCollection("docs");
    assertThatThrownBy(() -> docs.delete("a")).isInstanceOf(CollectionNotFoundException.class);

    MOCK.stubFor(get(COLLECTIONS + "/docs").willReturn(description("new", "l2", null)));
    MOCK.stubFor(post(COLLECTIONS + "/new/delete").willReturn(ok("{}")));
    docs.delete("a");
    docs.delete("b");

    assertThat(sent("delete")).hasSize(2);
  }

  @ParameterizedTest
  @ValueSource(ints = {404, 405, 410})
  void aServerWithAnotherApiIsNamedByStatusAndPath(int status) {
    MOCK.stubFor(any(anyUrl()).willReturn(status(status)));

    assertThatThrownBy(() -> store.describeCollection("docs"))
        .isInstanceOf(RequestRejectedException.class)
        .hasMessageContainingAll("chroma", "HTTP " + status, COLLECTIONS + "/docs");
  }

  @Test
  void anInternalErrorIsNotRetried() {
    MOCK.stubFor(post(RECORDS + "get").willReturn(error(500, "InternalError", "disk is full")));

    assertThatThrownBy(() -> docs().fetch("a"))
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContaining("disk is full");
    assertThat(sent("get")).hasSize(1);
  }

  @Test
  void aRetryHintBeyondTheDeadlineEndsTheCall() {
    MOCK.stubFor(post(RECORDS + "get").willReturn(status(429).withHeader("Retry-After", "600")));

    try (VectorStore brief = Chroma.builder(MOCK.url()).timeout(Duration.ofMinutes(1)).build()) {
      assertThatThrownBy(() -> brief.collection("docs").fetch("a"))
          .isInstanceOf(StoreUnavailableException.class)
          .hasMessageContaining("429");
    }
    assertThat(sent("get")).hasSize(1);
  }

  @Test
  void aWrongKeyFailsWithoutBeingShown() {
    MOCK.stubFor(
        get(DATABASE)
            .withHeader("x-chroma-token", equalTo("ck-secret"))
            .willReturn(error(401, "AuthError", "unknown key ck-secret")));

    try (VectorStore keyed = Chroma.builder(MOCK.url()).apiKey("ck-secret").build()) {
      assertThatThrownBy(() -> keyed.collection("docs"))
          .isInstanceOf(AuthenticationException.class)
          .hasMessageNotContaining("ck-secret");
    }
  }

  @Test
  void aUrlNamesTheTenantAndTheDatabase() {
    String database = "/api/v2/tenants/acme/databases/a%2Fb";
    MOCK.stubFor(get(database).willReturn(ok("{}")));
    MOCK.stubFor(get(database + "/collections/docs").willReturn(description(ID, "l2", 3)));

    try (VectorStore other =
        VectorStores.builder("chroma+" + MOCK.url() + "?tenant=acme&database=a/b").build()) {
      assertThat(other.describeCollection("docs")).isPresent();
    }
  }

  @Test
  void badSettingsAreNamed() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Chroma.builder(MOCK.url()).tenant(" ").build())
        .withMessageContaining("tenant");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Chroma.builder(MOCK.url()).maxRecordsPerRequest(0).build())
        .withMessageContaining("maxRecordsPerRequest");
  }
}
