package dev.cistern.vector.weaviate;

import static dev.cistern.vector.wiremock.Json.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.client.MappingBuilder;
import com.github.tomakehurst.wiremock.client.WireMock;
import dev.cistern.vector.AuthenticationException;
import dev.cistern.vector.BadResponseException;
import dev.cistern.vector.CollectionNotFoundException;
import dev.cistern.vector.Filter;
import dev.cistern.vector.PartialWriteException;
import dev.cistern.vector.Query;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.StoreTimeoutException;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.wiremock.RecordedServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What the server refuses, and what it gets wrong unless it is asked with care. */
class WeaviateFailuresTest extends WeaviateFixture {
  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("weaviate");

  @Override
  RecordedServer server() {
    return SERVER;
  }

  /** A tenant that is put away and woken again is loaded from disk, as after a restart. */
  @Test
  void deletedRecordsStayUncountedAfterTheirShardIsLoadedAgain() {
    VectorCollection docs = own();
    docs.upsert(numbered(6));
    docs.delete(List.of(uuid(0), uuid(1), uuid(2)));
    raw(
        "PUT",
        "/v1/schema/Docs/tenants",
        "[{'name':'cistern_default','activityStatus':'INACTIVE'}]");

    assertFinds(docs, Filter.ne("n", 3), 4, 5);
    assertFinds(docs, Filter.or(Filter.eq("n", 3), Filter.not(Filter.lt("n", 5))), 3, 5);
    assertFinds(docs, Filter.ALL, 3, 4, 5);
  }

  @Test
  void refusesWhatAPropertyWouldChangeBeforeAnyWrite() {
    VectorCollection docs = own();
    docs.upsert(numbered(1));
    VectorRecord first = new VectorRecord("first", V, Map.of("fresh", "text"));

    for (Map<String, ?> bad :
        List.of(Map.of("n", "5"), Map.of("fresh", 1), Map.of("wide", 9007199254740993L))) {
      assertThatThrownBy(() -> docs.upsert(List.of(first, new VectorRecord("bad", V, bad))))
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContainingAll("record \"bad\"", "\"" + bad.keySet().iterator().next() + "\"");
    }
    assertThat(raw("GET", "/v1/schema/Docs", "").toString()).doesNotContain("fresh");
    assertFinds(docs, Filter.ALL, 0);
  }

  @Test
  void losingTheRaceToAddAPropertyChecksTheWinnersType() {
    VectorCollection docs = own();
    String before = raw("GET", "/v1/schema/Docs", "").toString();
    raw("POST", "/v1/schema/Docs/properties", "{'name':'n','dataType':['boolean']}");
    SERVER
        .mock()
        .stubFor(
            WireMock.get("/v1/schema/Docs")
                .inScenario("race")
                .whenScenarioStateIs("Started")
                .willSetStateTo("lost")
                .willReturn(WireMock.okJson(before)));

    assertThatThrownBy(() -> docs.upsert(numbered(1)))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining("fixed type boolean");
  }

  @Test
  void anObjectThatTheServerRefusesIsNamed() {
    raw("POST", "/v1/schema", "{'class':'Docs','multiTenancyConfig':{'enabled':true}}");
    VectorCollection docs = store.collection("docs");
    docs.upsert(numbered(1));

    assertThatThrownBy(() -> docs.upsert(new VectorRecord("long", new float[] {1, 2, 3})))
        .isInstanceOf(PartialWriteException.class)
        .hasMessageContainingAll("\"long\"", "length 3");
    assertThatThrownBy(() -> docs.search(Query.nearest(new float[] {1, 2, 3}, 1)))
        .isInstanceOf(RequestRejectedException.class);
  }

  @Test
  void aDeleteOnAReadOnlyShardGivesTheReason() {
    VectorCollection docs = own();
    docs.upsert(numbered(1));
    raw("PUT", "/v1/schema/Docs/shards/cistern_default", "{'status':'READONLY'}");

    assertThatThrownBy(() -> docs.delete(uuid(0)))
        .isInstanceOf(RequestRejectedException.class)
        .hasMessageContaining("read-only");
  }

  @Test
  void everyCallOnADroppedClassSaysSo() {
    VectorCollection docs = own();
    store.dropCollection("docs");

    for (Runnable call :
        List.<Runnable>of(
            () -> docs.search(Query.nearest(V, 1)),
            () -> docs.fetch("a"),
            () -> docs.count(),
            () -> docs.upsert(numbered(1)),
            () -> docs.delete("a"),
            docs::deleteAll)) {
      assertThatThrownBy(call::run).isInstanceOf(CollectionNotFoundException.class);
    }
  }

  @Test
  void aWrongKeyFailsAtOnceAndIsNotShown() {
    try (VectorStore stranger = storeWithKey("a-wrong-key")) {
      assertThatThrownBy(stranger::listCollections)
          .isInstanceOf(AuthenticationException.class)
          .hasMessageNotContaining("a-wrong-key");
    }
  }

  /** The server is to know this key as one of a user who may only read. */
  @Test
  void aReadOnlyKeyReadsAndIsToldThatItCannotWrite() {
    own().upsert(numbered(1));

    try (VectorStore reader = storeWithKey("the-read-only-key")) {
      VectorCollection docs = reader.collection("docs");
      assertFinds(docs, Filter.ALL, 0);
      assertThatThrownBy(() -> docs.upsert(numbered(1)))
          .isInstanceOf(AuthenticationException.class);
      assertThatThrownBy(docs::deleteAll).isInstanceOf(AuthenticationException.class);
    }
  }

  @Test
  void aNodeThatLagsBehindTheSchemaIsAskedAgain() {
    VectorCollection docs = own();
    docs.upsert(numbered(3));

    failOnce("Search", "could not find class Docs in schema");
    assertThat(docs.fetch(uuid(0))).isPresent();
    answerOnce(
        WireMock.delete(WireMock.urlPathEqualTo("/v1/batch/objects")),
        422,
        "{'error':[{'message':'tenant not found: cistern_default'}]}");
    docs.delete(List.of(uuid(0), uuid(1)));
    failOnce("Aggregate", "tenant not found: cistern_default");
    assertThat(docs.count()).isOne();
  }

  @Test
  void aNodeThatCannotReachTheOthersIsAskedAgain() {
    VectorCollection docs = own();

    failOnce(
        "BatchObjects",
        "auto create tenants: could not wait for update: deadline exceeded for waiting for update");
    docs.upsert(numbered(1));
    assertFinds(docs, Filter.ALL, 0);
  }

  @Test
  void aWriteThatAReplicaMayStillApplyIsNotSentAgain() {
    VectorCollection docs = own();
    docs.upsert(numbered(1));
    String late = "cannot achieve consistency level ALL: context deadline exceeded";
    failOnce("BatchObjects", late);
    answerOnce(
        WireMock.delete(WireMock.urlPathEqualTo("/v1/batch/objects")),
        200,
        "{'results':{'failed':1,'objects':[{'errors':{'error':[{'message':'" + late + "'}]}}]}}");

    for (Runnable write : List.<Runnable>of(() -> docs.upsert(numbered(2)), docs::deleteAll)) {
      assertThatThrownBy(write::run)
          .isInstanceOf(StoreTimeoutException.class)
          .hasMessageContaining("outcome is unknown");
    }
    assertFinds(docs, Filter.ALL, 0);
  }

  @Test
  void theReadBeforeAWriteIsAskedAgainAfterATimeout() {
    foreignClass("Docs", "l2-squared");
    foreignObjects("Docs", "'n':0");
    VectorCollection docs = store.collection("docs");
    failOnce("Search", "context deadline exceeded");

    docs.upsert(numbered(2));

    assertFinds(docs, Filter.ALL, 0, 1);
  }

  @Test
  void aProxysBlankPageIsNoSuccess() {
    VectorCollection docs = own();
    SERVER
        .mock()
        .stubFor(
            WireMock.post(WireMock.urlPathMatching("/v1/grpc-web/.*")).willReturn(WireMock.ok()));

    assertThatThrownBy(() -> docs.upsert(new VectorRecord("a", V)))
        .isInstanceOf(BadResponseException.class);
    assertThatThrownBy(docs::count).isInstanceOf(BadResponseException.class);
  }

  /** Puts an error in the server's own words before the recorded reply. */
  private static void failOnce(String method, String message) {
    answerOnce(
        WireMock.post("/v1/grpc-web/weaviate.v1.Weaviate/" + method),
        500,
        "{'code':'unknown','message':'" + message + "'}");
  }

  private static void answerOnce(MappingBuilder request, int status, String body) {
    SERVER
        .mock()
        .stubFor(
            request
                .inScenario(body)
                .whenScenarioStateIs("Started")
                .willSetStateTo("recovered")
                .willReturn(reply(status, body)));
  }
}
