package dev.cistern.vector.milvus;

import static com.github.tomakehurst.wiremock.client.WireMock.matchingJsonPath;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.postRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.wiremock.VendorMock;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A store on a mock whose replies follow Milvus's REST description and, where that is wrong, its
 * HTTP handlers. JSON is written with single quotes, which Gson's lenient parser takes.
 */
abstract class MilvusFixture {
  @RegisterExtension static final VendorMock MOCK = VendorMock.withoutSchema();

  static final String BASE = "/v2/vectordb/";
  static final float[] V = {1, 0.5f};
  static final String DONE = "{'code':0,'data':{}}";
  static final String VECTOR =
      "{'name':'vector','type':'FloatVector','params':[{'key':'dim','value':'2'}]}";
  static final String INT_ID = "{'name':'id','type':'Int64','primaryKey':true}";
  static final String OWN_FIELDS =
      """
      {'name':'id','type':'VarChar','primaryKey':true,'params':[{'key':'max_length','value':'512'}]},
      {'name':'text','type':'VarChar','nullable':true,'params':[{'key':'max_length','value':'65535'}]},
      {'name':'metadata','type':'JSON'},
      """
          + VECTOR;

  VectorStore store;

  @BeforeEach
  void connect() {
    // Opening another client's collection looks at some rows, whatever a test answers to queries.
    MOCK.stubFor(
        post(BASE + "entities/query")
            .atPriority(1)
            .withRequestBody(matchingJsonPath("$[?(@.limit == 16)]"))
            .willReturn(okJson(json(rows("{'id':1,'body':'b'}")).toString())));
    reply("collections/list", "{'code':0,'data':['b','a']}");
    store = Milvus.builder(MOCK.url()).retryDelay(Duration.ofMillis(1)).build();
  }

  @AfterEach
  void close() {
    store.close();
  }

  VectorCollection own() {
    return open("COSINE", OWN_FIELDS, false);
  }

  VectorCollection open(String metric, String fields, boolean dynamic) {
    describe(metric, fields, "'autoId':false,'enableDynamicField':" + dynamic);
    return store.collection("docs");
  }

  static void describe(String metric, String fields, String flags) {
    reply(
        "collections/describe",
        "{'code':0,'message':'','data':{'collectionName':'docs','load':'LoadStateLoaded',"
            + (flags.contains("consistencyLevel") ? "" : "'consistencyLevel':'Strong',")
            + flags
            + ",'fields':["
            + fields
            + "],'indexes':[{'fieldName':'vector','indexName':'vector','metricType':'"
            + metric
            + "'}]}}");
  }

  /** Answers with each reply in turn, and then with the last for ever. */
  static void reply(String path, String... replies) {
    AtomicInteger calls = new AtomicInteger();
    MOCK.answer(
        post(BASE + path),
        request ->
            okJson(
                json(replies[Math.min(calls.getAndIncrement(), replies.length - 1)]).toString()));
  }

  static void acceptUpserts() {
    MOCK.answer(
        post(BASE + "entities/upsert"),
        request -> {
          int rows =
              json(request.getBodyAsString()).getAsJsonObject().getAsJsonArray("data").size();
          return okJson("{\"code\":0,\"cost\":0,\"data\":{\"upsertCount\":" + rows + "}}");
        });
  }

  static String rows(String rows) {
    return "{'code':0,'cost':0,'data':[" + rows + "]}";
  }

  static List<JsonObject> sent(String path) {
    return MOCK.requests(postRequestedFor(urlEqualTo(BASE + path))).stream()
        .map(request -> json(request.getBodyAsString()).getAsJsonObject())
        .toList();
  }

  static JsonObject last(String path) {
    List<JsonObject> bodies = sent(path);
    return bodies.get(bodies.size() - 1);
  }

  static JsonElement json(String text) {
    return JsonParser.parseString(text);
  }
}
