package dev.cistern.vector.weaviate;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.client.WireMock;
import dev.cistern.vector.Capability;
import dev.cistern.vector.Filter;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.Visibility;
import dev.cistern.vector.wiremock.RecordedServer;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * One of three nodes, with {@code REPLICATION_MINIMUM_FACTOR=3} and {@code
 * QUERY_MAXIMUM_RESULTS=20}.
 */
class WeaviateReplicasTest extends WeaviateFixture {
  private static final String OBJECT = "/v1/objects/Docs/.*";

  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("weaviate", "cluster");

  @Override
  RecordedServer server() {
    return SERVER;
  }

  @Test
  void aFetchFindsWhatOneReplicaLacks() {
    VectorCollection docs = own();
    Map<String, ?> metadata =
        Map.of("n", 1, "x", 5.0, "sizes", List.of(2.0), "file", Map.of("big", 1e20), "s", " a");
    VectorRecord record = new VectorRecord("doc", new float[] {0.1f, 1e-7f}, metadata, "text");
    docs.upsert(record);
    assertThat(docs.namespace("unused").fetch("doc")).isEmpty();
    // A replica that has missed the write finds nothing.
    SERVER
        .mock()
        .stubFor(
            WireMock.post("/v1/grpc-web/weaviate.v1.Weaviate/Search")
                .willReturn(WireMock.ok().withHeader("Content-Type", "application/proto")));

    assertThat(docs.fetch(List.of("doc", "absent"))).containsExactly(record);
  }

  @Test
  void anEventualFetchTakesOneRequest() {
    VectorCollection docs = own();
    docs.upsert(numbered(2));

    assertThat(docs.withVisibility(Visibility.EVENTUAL).fetch(List.of(uuid(0), uuid(1))))
        .isEqualTo(numbered(2));

    assertThat(SERVER.mock().requests(WireMock.getRequestedFor(WireMock.urlPathMatching(OBJECT))))
        .isEmpty();
  }

  /** The REST method notes no time, so a replica that had missed the delete would undo it. */
  @Test
  void deletesHaveTheServerNoteTheirTime() {
    VectorCollection docs = own();
    docs.upsert(numbered(4));

    docs.delete(uuid(0));
    docs.deleteWhere(Filter.not(Filter.lt("n", 3)));
    docs.namespace("unused").deleteAll();

    assertFinds(docs, Filter.ALL, 1, 2);
    assertThat(SERVER.mock().requests(WireMock.deleteRequestedFor(WireMock.anyUrl())))
        .allMatch(request -> request.getBodyAsString().contains("\"dryRun\":true"));
  }

  @Test
  void freshReadsAreNotPromised() {
    own();

    assertThat(store.capabilities().supported())
        .doesNotContain(Capability.READ_YOUR_WRITES, Capability.EXACT_COUNTS);
  }

  @Test
  void aDeleteByAFilterFirstMendsWhatTheReplicaThatServesSearchesLacks() {
    VectorCollection docs = own();
    docs.upsert(numbered(3));
    SERVER
        .mock()
        .stubFor(
            WireMock.post("/v1/grpc-web/weaviate.v1.Weaviate/Search")
                .willReturn(WireMock.ok().withHeader("Content-Type", "application/proto")));

    docs.deleteWhere(Filter.gt("n", 1));

    assertThat(SERVER.mock().requests(WireMock.getRequestedFor(WireMock.urlPathMatching(OBJECT))))
        .singleElement()
        .satisfies(read -> assertThat(read.getUrl()).contains(uuid(2), "consistency_level=ALL"));
    assertThat(docs.count()).isEqualTo(2);
  }

  @Test
  void aDeleteMendsMoreObjectsThanOneDryRunLists() {
    VectorCollection docs = own();
    docs.upsert(
        IntStream.range(0, 60)
            .mapToObj(n -> new VectorRecord("r" + n, V, Map.of("n", n)))
            .toList());
    SERVER
        .mock()
        .stubFor(
            WireMock.post("/v1/grpc-web/weaviate.v1.Weaviate/Search")
                .willReturn(WireMock.ok().withHeader("Content-Type", "application/proto")));

    docs.deleteWhere(Filter.gte("n", 10));

    assertThat(SERVER.mock().requests(WireMock.getRequestedFor(WireMock.urlPathMatching(OBJECT))))
        .hasSize(50);
    assertThat(docs.count()).isEqualTo(10);
  }
}
