package dev.cistern.vector.qdrant;

import static com.github.tomakehurst.wiremock.client.WireMock.anyRequestedFor;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static dev.cistern.vector.wiremock.Json.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.verification.LoggedRequest;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Framework;
import dev.cistern.vector.Match;
import dev.cistern.vector.Query;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.wiremock.RecordedServer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;

/** A store on a recorded server, with ways to set up the collection "docs" as another client. */
abstract class RecordedQdrant {
  static final String DOCS = "/collections/docs";
  static final String POINTS = DOCS + "/points";
  static final String EUCLID = "{'size':2,'distance':'Euclid'}";
  static final String ONLY_INDEXED =
      "'unindexed_filtering_retrieve':false,'unindexed_filtering_update':false";
  static final float[] VECTOR = {1, 0.5f};

  private final RecordedServer server;
  VectorStore store;
  VectorStore otherClient;

  RecordedQdrant(RecordedServer server) {
    this.server = server;
  }

  static Qdrant.Builder builder(String... urls) {
    return Qdrant.builder(urls)
        .apiKey(RecordedServer.KEY)
        .refreshInterval(RecordedServer.NEVER)
        .retryDelay(Duration.ofMillis(1));
  }

  @BeforeEach
  final void connect() {
    store = builder(server.url()).build();
    otherClient = builder(server.url()).build();
  }

  @AfterEach
  final void dropAndDisconnect() {
    otherClient.close();
    try (VectorStore closing = store) {
      closing.dropCollection("docs");
    }
  }

  /** Makes the collection with no payload indexes. */
  VectorCollection docs() {
    return docs("{'vectors':" + EUCLID + "}");
  }

  VectorCollection docs(String settings) {
    raw("PUT", DOCS, settings);
    return store.collection("docs");
  }

  /** Opens the collection as one that no other client reads, so that it can have namespaces. */
  VectorCollection unshared() {
    return store.collection("docs", FieldNames.of(Framework.NONE));
  }

  void index(String field, String schema) {
    raw(
        "PUT",
        DOCS + "/index?wait=true",
        "{'field_name':'" + field + "','field_schema':" + schema + "}");
  }

  /** Turns strict mode on, and opens the collection again. */
  VectorCollection strict(String settings) {
    raw("PATCH", DOCS, "{'strict_mode_config':{'enabled':true," + settings + "}}");
    return store.collection("docs");
  }

  /** Sends a request that must succeed, and returns its result. */
  JsonNode raw(String method, String path, String body) {
    return result(RawRequest.of(method, path).withBody(body.replace('\'', '"')));
  }

  JsonNode description() {
    return result(RawRequest.get(DOCS));
  }

  private JsonNode result(RawRequest request) {
    RawResponse reply = otherClient.request(request);
    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    return json(reply.body()).get("result");
  }

  List<LoggedRequest> requests(String path) {
    return server.mock().requests(anyRequestedFor(urlPathEqualTo(path)));
  }

  List<JsonNode> bodies(String path) {
    return requests(path).stream().map(request -> json(request)).toList();
  }

  /** Checks a search, a count and a scan of records that lie further and further from zero. */
  static void assertReads(VectorCollection docs, List<VectorRecord> records, Filter filter) {
    List<VectorRecord> matching =
        records.stream().filter(record -> filter.matches(record.metadata())).toList();
    assertThat(docs.search(Query.nearest(new float[2], 3).where(filter)))
        .as("search %s", filter)
        .map(Match::id)
        .isEqualTo(ids(matching).stream().limit(3).toList());
    assertThat(docs.count(filter)).as("count %s", filter).isEqualTo(matching.size());
    assertThat(docs.scan(filter)).as("scan %s", filter).isEqualTo(matching);
  }

  /** Checks the reads and then a delete, which it undoes. */
  static void assertCalls(VectorCollection docs, List<VectorRecord> records, Filter filter) {
    assertReads(docs, records, filter);
    docs.deleteWhere(filter);
    assertThat(docs.scan())
        .as("delete %s", filter)
        .isEqualTo(records.stream().filter(record -> !filter.matches(record.metadata())).toList());
    docs.upsert(records);
  }

  /** Returns a record for each value, which it has in the field "n". */
  static List<VectorRecord> holding(List<?> values) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> new VectorRecord("" + i, new float[] {i, 0}, Map.of("n", values.get(i))))
        .toList();
  }

  static List<VectorRecord> numbered(int count) {
    return holding(IntStream.range(0, count).boxed().toList());
  }

  static List<String> ids(List<VectorRecord> records) {
    return records.stream().map(VectorRecord::id).toList();
  }
}
