package dev.cistern.vector.weaviate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.wiremock.RecordedServer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import tools.jackson.databind.JsonNode;

/** A store on a recorded server, and raw requests that stand for another client. */
abstract class WeaviateFixture {
  static final float[] V = {1, 0.5f};

  VectorStore store;
  RestClient other;
  private boolean wasEmpty;

  abstract RecordedServer server();

  @BeforeEach
  void connect() {
    store = storeWithKey(RecordedServer.KEY);
    other = new RestClient(storeWithKey(RecordedServer.KEY));
    assertThat(store.listCollections()).as("a server to record on must be empty").isEmpty();
    wasEmpty = true;
  }

  @AfterEach
  void dropEverything() {
    other.connection().close();
    try (VectorStore closing = store) {
      if (wasEmpty) {
        closing.listCollections().forEach(closing::dropCollection);
      }
    }
  }

  VectorStore storeWithKey(String key) {
    return Weaviate.builder(server().url())
        .apiKey(key)
        .refreshInterval(RecordedServer.NEVER)
        .parallelism(1) // so that requests come in the recorded order
        .retryDelay(Duration.ofMillis(1))
        .build();
  }

  VectorCollection own() {
    return store.createCollection("docs", 2, Metric.EUCLIDEAN);
  }

  JsonNode raw(String method, String path, String body) {
    return other.send(method, path, body);
  }

  /** Makes a class as another client would, with the server's defaults. */
  void foreignClass(String name, String distance, String... properties) {
    raw(
        "POST",
        "/v1/schema",
        "{'class':'%s','vectorIndexConfig':{'distance':'%s'},'properties':[%s]}"
            .formatted(name, distance, String.join(",", properties)));
  }

  /** Writes objects with these properties. The one at index n has {@code uuid(n)} and [n, 1]. */
  void foreignObjects(String name, String... properties) {
    raw(
        "POST",
        "/v1/batch/objects",
        IntStream.range(0, properties.length)
            .mapToObj(
                n ->
                    "{'class':'%s','id':'%s','vector':[%s,1],'properties':{%s}}"
                        .formatted(name, uuid(n), n, properties[n]))
            .collect(Collectors.joining(",", "{'objects':[", "]}")));
  }

  static String uuid(int n) {
    return String.format(Locale.ROOT, "00000000-0000-4000-8000-%012d", n);
  }

  static List<VectorRecord> numbered(int count) {
    return IntStream.range(0, count)
        .mapToObj(n -> new VectorRecord(uuid(n), new float[] {n, 1}, Map.of("n", n)))
        .toList();
  }

  /** Checks that a search, a scan and a count all find exactly the objects with these numbers. */
  static void assertFinds(VectorCollection docs, Filter filter, int... numbers) {
    List<String> ids = Arrays.stream(numbers).mapToObj(WeaviateFixture::uuid).toList();
    assertThat(docs.search(Query.nearest(V, 20).where(filter)))
        .as("search %s", filter)
        .extracting(Match::id)
        .containsExactlyInAnyOrderElementsOf(ids);
    assertThat(docs.scan(filter).map(VectorRecord::id)).as("scan %s", filter).isEqualTo(ids);
    assertThat(docs.count(filter)).as("count %s", filter).isEqualTo(ids.size());
  }
}
