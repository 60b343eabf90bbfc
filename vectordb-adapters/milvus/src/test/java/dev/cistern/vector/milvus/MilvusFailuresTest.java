package dev.cistern.vector.milvus;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.jsonResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.notFound;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.postRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.http.Fault;
import dev.cistern.vector.AuthenticationException;
import dev.cistern.vector.BadResponseException;
import dev.cistern.vector.CollectionNotFoundException;
import dev.cistern.vector.Query;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.StoreTimeoutException;
import dev.cistern.vector.StoreUnavailableException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStores;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MilvusFailuresTest extends MilvusFixture {
  private static final String THROTTLED =
      "{'code':1807,'message':'request is rejected by limiter, error: rate limit exceeded'}";

  @Test
  void aFailureInsideHttp200IsNeverAnEmptyResult() {
    VectorCollection docs = own();
    reply("entities/search", "{'code':1100,'message':'failed to create query plan'}");
    assertThatThrownBy(() -> docs.search(Query.nearest(V, 1)))
        .isInstanceOf(RequestRejectedException.class)
        .hasMessageContainingAll("milvus search", "1100", "failed to create query plan");
    assertThat(sent("entities/search")).hasSize(1);

    reply("entities/delete", "{'code':100,'message':'collection not found[collection=docs]'}");
    assertThatThrownBy(() -> docs.delete("a")).isInstanceOf(CollectionNotFoundException.class);
  }

  @Test
  void onlyCodeZeroIsSuccess() {
    VectorCollection docs = own();
    reply("entities/search", "{'code':200,'data':[]}");
    assertThatThrownBy(() -> docs.search(Query.nearest(V, 1)))
        .isInstanceOf(RequestRejectedException.class)
        .hasMessageContainingAll("code 200", "/v2/vectordb/entities/search");
    reply("entities/search", "{'data':[]}");
    assertThatThrownBy(() -> docs.search(Query.nearest(V, 1)))
        .isInstanceOf(BadResponseException.class);
  }

  @Test
  void aShortUpsertCountIsAFailure() {
    reply("entities/upsert", "{'code':0,'data':{'upsertCount':0,'upsertIds':[]}}");
    assertThatThrownBy(() -> own().upsert(new VectorRecord("a", V))).hasMessageContaining("0 of 1");
  }

  @Test
  void aMissingRouteIsNotAMissingCollection() {
    MOCK.stubFor(
        post(BASE + "collections/drop").willReturn(notFound().withBody("404 page not found")));
    assertThatThrownBy(() -> store.dropCollection("docs"))
        .isInstanceOf(RequestRejectedException.class)
        .hasMessageContainingAll("404", "collections/drop");
  }

  @Test
  void throttlingIsRetriedABoundedNumberOfTimes() {
    VectorCollection docs = own();
    reply("entities/query", THROTTLED, rows("{'count(*)':2}"));
    assertThat(docs.count()).isEqualTo(2);
    reply("entities/query", THROTTLED);
    assertThatThrownBy(docs::count)
        .isInstanceOf(StoreUnavailableException.class)
        .hasMessageContaining("rate limit exceeded");
  }

  @Test
  void anUpsertWhoseReplyIsLostIsSentAgainUnchanged() {
    AtomicInteger calls = new AtomicInteger();
    MOCK.answer(
        post(BASE + "entities/upsert"),
        request ->
            calls.getAndIncrement() == 0
                ? aResponse().withFault(Fault.EMPTY_RESPONSE)
                : okJson("{\"code\":0,\"data\":{\"upsertCount\":1}}"));
    own().upsert(new VectorRecord("a", V));
    assertThat(sent("entities/upsert")).hasSize(2).containsOnly(last("entities/upsert"));
  }

  @ParameterizedTest
  @CsvSource({
    "10001, request timeout",
    "10000, canceled",
    "2, unavailable: context deadline exceeded"
  })
  void aWriteThatMayStillLandIsNotSentAgain(int code, String message) {
    reply("entities/delete", "{'code':" + code + ",'message':'" + message + "'}");

    assertThatThrownBy(() -> own().delete("a"))
        .isInstanceOf(StoreTimeoutException.class)
        .hasMessageContaining("outcome is unknown");
    assertThat(sent("entities/delete")).hasSize(1);
  }

  @Test
  void aWrongKeyOrDatabaseFailsWithItsCause() {
    reply("collections/describe", "{'code':800,'message':'database not found[database=x]'}");
    assertThatThrownBy(() -> store.collection("docs")).hasMessageContaining("database not found");

    MOCK.stubFor(
        post(BASE + "collections/list")
            .willReturn(
                jsonResponse("{\"code\":1800,\"message\":\"user hasn't authenticated\"}", 401)));
    try (VectorStore wrong = Milvus.builder(MOCK.url()).apiKey("root:secret").build()) {
      assertThatThrownBy(wrong::listCollections)
          .isInstanceOf(AuthenticationException.class)
          .hasMessageNotContaining("secret");
    }
  }

  @Test
  void storesKeepTheirOwnDatabasesAndTokens() {
    reply("collections/drop", DONE);
    try (VectorStore a = Milvus.builder(MOCK.url()).database("a").apiKey("u:a").build();
        VectorStore b =
            VectorStores.builder("milvus+" + MOCK.url() + "?database=b").apiKey("u:b").build()) {
      a.dropCollection("x");
      b.dropCollection("x");
      a.dropCollection("x");
    }
    assertThat(sent("collections/drop").stream().map(body -> body.get("dbName").getAsString()))
        .containsExactly("a", "b", "a");
    assertThat(MOCK.requests(postRequestedFor(urlEqualTo(BASE + "collections/drop"))))
        .extracting(request -> request.getHeader("Authorization"))
        .containsExactly("Bearer u:a", "Bearer u:b", "Bearer u:a");
  }
}
