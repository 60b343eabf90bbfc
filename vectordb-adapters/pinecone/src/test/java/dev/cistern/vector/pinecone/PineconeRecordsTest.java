package dev.cistern.vector.pinecone;

import static com.github.tomakehurst.wiremock.client.WireMock.equalTo;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static dev.cistern.vector.wiremock.Json.json;
import static dev.cistern.vector.wiremock.Json.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.github.tomakehurst.wiremock.client.MappingBuilder;
import dev.cistern.vector.AuthenticationException;
import dev.cistern.vector.CollectionNotFoundException;
import dev.cistern.vector.Filter;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Match;
import dev.cistern.vector.PartialWriteException;
import dev.cistern.vector.Query;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.StoreTimeoutException;
import dev.cistern.vector.StoreUnavailableException;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PineconeRecordsTest extends MockedPinecone {
  private static final String UPSERT = "/vectors/upsert";
  private static final String FETCH = "/vectors/fetch";
  private static final String DELETE = "/vectors/delete";
  private static final String BY_METADATA = "/vectors/fetch_by_metadata";

  /** The stored ids are a format that users keep. */
  @ParameterizedTest
  @CsvSource({
    "doc-1, doc-1",
    "042, 042",
    "a&ids=b+c#%41, a&ids=b+c#%41",
    "é, b7648725-4c51-8c15-998f-5a8009885fca"
  })
  void writeFetchSearchAndDeleteShareOneIdMappingAndNamespace(String id, String stored) {
    VectorCollection docs = docs().namespace("a b&c");
    String metadata = id.equals(stored) ? "" : ",'metadata':{'cistern_id':'" + id + "'}";
    String record = "{'id':'" + stored + "','values':[1.0,0.5]" + metadata + "}";
    stub(UPSERT, reply(200, "{'upsertedCount':1}"));
    stub(
        FETCH, reply(200, "{'vectors':{'" + stored + "':" + record + "},'usage':{'readUnits':1}}"));
    stub("/query", reply(200, "{'matches':[" + record + "]}"));
    stub(DELETE, reply(200, "{}"));

    docs.upsert(records(id));
    assertThat(docs.fetch(List.of(id))).isEqualTo(records(id));
    assertThat(docs.search(Query.nearest(VECTOR, 3).withVectors()))
        .map(Match::id)
        .containsExactly(id);
    docs.delete(List.of(id));

    assertThat(bodies(UPSERT))
        .containsExactly(json("{'namespace':'a b&c','vectors':[" + record + "]}"));
    assertThat(requests(FETCH).get(0).queryParameter("ids").values()).containsExactly(stored);
    assertThat(requests(FETCH).get(0).queryParameter("namespace").values())
        .containsExactly("a b&c");
    assertThat(bodies("/query"))
        .containsExactly(
            json(
                "{'namespace':'a b&c','vector':[1.0,0.5],'topK':3,'includeMetadata':true,'includeValues':true}"));
    assertThat(bodies(DELETE))
        .containsExactly(json("{'namespace':'a b&c','ids':['" + stored + "']}"));
  }

  @Test
  void longsAndDoublesKeepTheirTypesWhicheverWayTheServerWritesThem() {
    VectorCollection docs = docs();
    var records =
        List.of(
            new VectorRecord("a", VECTOR, Map.of("n", 7L, "x", 5.0, "tags", List.of("t")), "hi"));
    String record =
        "{'id':'a','values':[1.0,0.5],'metadata':{@,'tags':['t'],'cistern_longs':['n'],'cistern_text':'hi'}}";
    stub(UPSERT, reply(200, "{'upsertedCount':1}"));
    stub(FETCH, reply(200, "{'vectors':{'a':" + record.replace("@", "'n':7.0,'x':5") + "}}"));

    docs.upsert(records);

    assertThat(bodies(UPSERT))
        .containsExactly(json("{'vectors':[" + record.replace("@", "'n':7,'x':5.0") + "]}"));
    assertThat(docs.fetch(List.of("a", "b"))).isEqualTo(records);
  }

  static Stream<Arguments> unstorable() {
    return Stream.of(
        arguments(VECTOR, Map.of("wide", 9007199254740993L), "wide"),
        arguments(VECTOR, Map.of("$or", 1), "$or"),
        arguments(VECTOR, Map.of("none", List.of()), "none"),
        arguments(VECTOR, Map.of("a", "é".repeat(20_500)), "40960"),
        arguments(new float[2], Map.of(), "zeros"),
        arguments(new float[] {1}, Map.of(), "dimensions"));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource("unstorable")
  void whatPineconeWouldRoundOrRejectIsRefusedBeforeAnyWrite(
      float[] vector, Map<String, ?> metadata, String cause) {
    VectorCollection docs = docs();
    var records = List.of(records("fine").get(0), new VectorRecord("culprit", vector, metadata));
    assertThatThrownBy(() -> docs.upsert(records)).hasMessageContainingAll("culprit", cause);
    assertThat(requests(UPSERT)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"__default__", "é"})
  void namespacesThatPineconeWouldNotKeepApartAreRefused(String name) {
    assertThatThrownBy(() -> docs().namespace(name))
        .isInstanceOf(UnsupportedFeatureException.class);
  }

  @ParameterizedTest
  @CsvSource({
    "euclidean, 0, 4, 100, -5, 0, -2",
    "cosine, 1, 0.5, -1, 0, 1, 0.5",
    "dotproduct, 9, 1, 0, 0.5, 9, 1"
  })
  void higherIsCloserUnderEveryMetric(
      String metric, double a, double b, double c, double minScore, double first, double second) {
    VectorCollection docs = docs(metric, SERVERLESS);
    stub(
        "/query",
        reply(
            200,
            String.format(
                Locale.ROOT,
                "{'matches':[{'id':'a','score':%s,'values':[]},{'id':'b','score':%s},{'id':'c','score':%s}]}",
                a,
                b,
                c)));

    Query query = Query.nearest(VECTOR, 3).minScore(minScore);
    assertThat(docs.search(query))
        .extracting(Match::id, Match::score, Match::metadata)
        .containsExactly(tuple("a", first, Map.of()), tuple("b", second, Map.of()));
    assertThat(docs.search(List.of(query, query.minScore(first))))
        .map(List::size)
        .containsExactly(2, 1);
  }

  @Test
  void requestsAreSplitByCountBytesAndUrlLength() {
    MOCK.skipValidation();
    VectorCollection docs = docs();
    Stream.of(UPSERT, FETCH, DELETE).forEach(path -> stub(path, reply(200, "{}")));
    List<String> ids = IntStream.range(0, 1500).mapToObj(i -> "record/" + i).toList();

    docs.upsert(records(ids.toArray(String[]::new)));
    docs.delete(ids);
    assertThat(docs.fetch(ids)).isEmpty();

    assertThat(bodies(UPSERT))
        .map(body -> body.get("vectors").size())
        .containsExactlyInAnyOrder(1000, 500);
    assertThat(bodies(DELETE))
        .map(body -> body.get("ids").size())
        .containsExactlyInAnyOrder(1000, 500);
    assertThat(requests(FETCH))
        .allMatch(request -> request.getUrl().length() < 7000)
        .flatMap(request -> request.queryParameter("ids").values())
        .hasSize(1500);

    MOCK.server().resetRequests();
    docs.upsert(
        ids.stream()
            .limit(60)
            .map(id -> new VectorRecord(id, VECTOR).withText("é".repeat(20_000)))
            .toList());
    assertThat(requests(UPSERT))
        .map(request -> request.getBody().length)
        .hasSize(2)
        .allMatch(size -> size <= 2_000_000);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "__default__"})
  void countReadsOneNamespace(String defaultName) {
    VectorCollection docs = docs();
    stub(
        "/describe_index_stats",
        reply(
            200,
            "{'namespaces':{'blue':{'vectorCount':2},'"
                + defaultName
                + "':{'vectorCount':5}},'totalVectorCount':7}"));

    assertThat(docs.count()).isEqualTo(5);
    assertThat(docs.namespace("blue").count()).isEqualTo(2);
    assertThat(docs.namespace("red").count()).isZero();
  }

  @Test
  void filteredCountAndScanReadEveryPageAndShrinkThoseThatAreRefused() {
    VectorCollection docs = docs();
    MOCK.answer(
        post(BY_METADATA),
        request ->
            json(request).get("limit").asInt() > 99
                ? dataError(400, 3, "too much")
                : json(request).has("paginationToken")
                    ? reply(200, "{'vectors':{'b':{'id':'b','values':[1,0.5]}}}")
                    : reply(
                        200,
                        "{'vectors':{'a':{'id':'a','values':[1,0.5]}},'pagination':{'next':'t'}}"));

    assertThat(docs.count(Filter.eq("k", 1))).isEqualTo(2);
    assertThat(docs.scan(Filter.eq("k", 1))).isEqualTo(records("a", "b"));
    assertThat(bodies(BY_METADATA))
        .map(body -> body.get("filter"))
        .containsOnly(json("{'k':{'$eq':1}}"));
  }

  @Test
  void podIndexCountsByFilterButCannotScan() {
    VectorCollection docs = docs("cosine", POD);
    MOCK.answer(
        post("/describe_index_stats"),
        request ->
            reply(
                200,
                "{'namespaces':{'':{'vectorCount':"
                    + (json(request).has("filter") ? 1 : 9)
                    + "}}}"));

    assertThat(docs.count(Filter.eq("k", 1))).isEqualTo(1);
    assertThatThrownBy(() -> docs.scan().count()).isInstanceOf(UnsupportedFeatureException.class);
  }

  @Test
  void scanListsAndFetches() {
    VectorCollection docs = docs();
    String list = "/vectors/list";
    String[] longIds =
        IntStream.range(0, 20).mapToObj(i -> i + "x".repeat(500)).toArray(String[]::new);
    String listed =
        Stream.of(longIds).map(id -> "{'id':'" + id + "'}").collect(Collectors.joining(","));
    stub(list, reply(200, "{'vectors':[" + listed + "],'pagination':{'next':'t+='}}"));
    MappingBuilder secondPage =
        get(urlPathEqualTo(list)).withQueryParam("paginationToken", equalTo("t+="));
    MOCK.stubFor(secondPage.willReturn(reply(200, "{'vectors':[{'id':'deleted'}]}")));
    MOCK.answer(
        get(urlPathEqualTo(FETCH)),
        request ->
            reply(
                200,
                request.queryParameter("ids").values().stream()
                    .filter(id -> id.endsWith("x"))
                    .map(id -> "'" + id + "':{'id':'" + id + "','values':[1,0.5]}")
                    .collect(Collectors.joining(",", "{'vectors':{", "}}"))));

    assertThat(docs.scan()).isEqualTo(records(longIds));
    assertThat(requests(FETCH)).hasSize(3);
  }

  @Test
  void onlyDeleteAllDeletesEverythingAndAnUnusedNamespaceIsEmpty() {
    VectorCollection docs = docs().namespace("new");
    stub(DELETE, dataError(404, 5, "Namespace not found"));

    docs.delete(List.of());
    docs.deleteWhere(Filter.in("a"));
    assertThatThrownBy(() -> docs.deleteWhere(Filter.and()))
        .isInstanceOf(InvalidInputException.class);
    docs.deleteAll();

    assertThat(bodies(DELETE)).containsExactly(json("{'deleteAll':true,'namespace':'new'}"));
  }

  static Stream<Arguments> errors() {
    return Stream.of(
        arguments(400, 3, "Bad filter", RequestRejectedException.class, false),
        arguments(401, 16, "Unauthorized", AuthenticationException.class, false),
        arguments(403, 7, "Forbidden", AuthenticationException.class, false),
        arguments(
            403,
            7,
            "You've reached the max storage allowed for project p",
            RequestRejectedException.class,
            false),
        arguments(404, 5, "Not Found", CollectionNotFoundException.class, false),
        arguments(429, 8, "Too many requests", StoreUnavailableException.class, true),
        arguments(
            429,
            8,
            "You've reached your write unit limit for the current month",
            RequestRejectedException.class,
            false),
        arguments(500, 13, "Internal", StoreUnavailableException.class, true),
        arguments(503, 14, "Unavailable", StoreUnavailableException.class, true),
        arguments(504, 4, "Deadline exceeded", StoreTimeoutException.class, false));
  }

  @ParameterizedTest
  @MethodSource("errors")
  void errorsAreTypedAndCarryTheServersMessage(
      int status, int code, String message, Class<?> type, boolean retried) {
    VectorCollection docs = docs();
    stub(DELETE, dataError(status, code, message));

    assertThatThrownBy(() -> docs.delete(List.of("a")))
        .isInstanceOf(type)
        .hasMessageContainingAll("pinecone", message);
    assertThat(requests(DELETE).size() > 1).isEqualTo(retried);
  }

  @Test
  void batchRefusedForItsSizeIsHalvedAndAShortCountIsAFailure() {
    VectorCollection docs = docs();
    MOCK.answer(
        post(UPSERT),
        request ->
            json(request).get("vectors").size() > 1
                ? dataError(400, 3, "Request size 3MB exceeds the maximum supported size of 2MB")
                : reply(
                    200,
                    "{'upsertedCount':"
                        + (request.getBodyAsString().contains("lost") ? 0 : 1)
                        + "}"));

    assertThatExceptionOfType(PartialWriteException.class)
        .isThrownBy(() -> docs.upsert(records("kept", "lost")))
        .satisfies(failure -> assertThat(failure.failedIds()).containsExactly("lost"));
  }
}
