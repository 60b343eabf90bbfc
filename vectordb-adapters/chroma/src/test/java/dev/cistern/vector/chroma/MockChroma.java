package dev.cistern.vector.chroma;

import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.jsonResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.postRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.urlEqualTo;

import com.github.tomakehurst.wiremock.client.ResponseDefinitionBuilder;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.wiremock.VendorMock;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A mock with one empty collection, {@code docs}. Its replies are shaped like a real server's. */
abstract class MockChroma {
  @RegisterExtension static final VendorMock MOCK = VendorMock.withoutSchema();

  static final String DATABASE = "/api/v2/tenants/default_tenant/databases/default_database";
  static final String COLLECTIONS = DATABASE + "/collections";
  static final String ID = "938ab5af-006a-4cb8-a6be-f6eb35d277aa";
  static final String RECORDS = COLLECTIONS + "/" + ID + "/";
  static final float[] VECTOR = {1, 2, 3};

  VectorStore store;

  @BeforeEach
  void start() {
    MOCK.stubFor(get(DATABASE).willReturn(ok("{name: default_database, tenant: default_tenant}")));
    preflight("{max_batch_size: 5461, supports_base64_encoding: true}");
    MOCK.stubFor(get(COLLECTIONS + "/docs").willReturn(description(ID, "l2", 3)));
    answer("get", "{ids: [], embeddings: [], documents: [], metadatas: [], uris: null}");
    answer("upsert", "{}");
    answer("delete", "{deleted: 1}");
    store = Chroma.builder(MOCK.url()).build();
  }

  @AfterEach
  void stop() {
    store.close();
  }

  VectorCollection docs() {
    return store.collection("docs");
  }

  static void preflight(String json) {
    MOCK.stubFor(get("/api/v2/pre-flight-checks").willReturn(ok(json)));
  }

  static ResponseDefinitionBuilder description(String id, String space, Integer dimension) {
    return ok(
        "{id: '"
            + id
            + "', name: docs, metadata: {cistern_dimension: 3}, dimension: "
            + dimension
            + ", configuration_json: {hnsw: {space: "
            + space
            + "}, spann: null}}");
  }

  static void answer(String operation, String json) {
    MOCK.stubFor(post(RECORDS + operation).willReturn(ok(json)));
  }

  static ResponseDefinitionBuilder ok(String json) {
    return okJson(json(json).toString());
  }

  static ResponseDefinitionBuilder error(int status, String kind, String message) {
    return jsonResponse(
        json("{error: " + kind + ", message: '" + message + "'}").toString(), status);
  }

  /** Returns the bodies sent to one of the collection's operations, oldest first. */
  static List<JsonObject> sent(String operation) {
    return MOCK.requests(postRequestedFor(urlEqualTo(RECORDS + operation))).stream()
        .map(request -> json(request.getBodyAsString()).getAsJsonObject())
        .toList();
  }

  /** Parses JSON whose strings may have single quotes, or none. */
  static JsonElement json(String text) {
    return JsonParser.parseString(text);
  }
}
