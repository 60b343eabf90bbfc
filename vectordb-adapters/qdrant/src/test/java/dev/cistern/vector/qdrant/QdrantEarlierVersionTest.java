package dev.cistern.vector.qdrant;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.Filter;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.wiremock.FrameworkFixture;
import dev.cistern.vector.wiremock.RecordedServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** The fixtures hold what the first release stored on a real server. */
class QdrantEarlierVersionTest extends RecordedQdrant {
  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("qdrant");

  private static final Map<String, Object> ODD_NAMES =
      Map.of("a.b", "dot", "with space", 1L, "say \"hi\"", true, "größe[0]", List.of("x", "y"));
  private static final List<VectorRecord> RECORDS =
      List.of(
          new VectorRecord("7", new float[] {0, 0}, Map.of("n", Long.MAX_VALUE, "d", 5.0), "seven"),
          new VectorRecord(
              "550e8400-e29b-41d4-a716-446655440000",
              new float[] {1, 0},
              Map.of("n", 0.1 + 0.2, "d", 1e18, "none", List.of(), "page_content", "mine")),
          new VectorRecord("doc-1", new float[] {2, 0}, ODD_NAMES, ""));

  QdrantEarlierVersionTest() {
    super(SERVER);
  }

  @Test
  void itsOwnCollectionOpensWhole() throws IOException {
    FrameworkFixture.named("cistern-0.1").rebuild(otherClient);
    Map<String, JsonNode> stored = new RawQdrant(otherClient).dump("docs");
    VectorCollection docs = store.collection("docs");

    for (VectorCollection view : List.of(docs, docs.namespace("blue"))) {
      assertThat(view.fetch(ids(RECORDS))).isEqualTo(RECORDS);
      for (VectorRecord record : RECORDS) {
        new TreeMap<>(record.metadata())
            .forEach(
                (name, value) -> {
                  Filter filter =
                      value instanceof List<?> list
                          ? Filter.in(name, list)
                          : Filter.eq(name, value);
                  assertThat(view.scan(filter))
                      .isEqualTo(value.equals(List.of()) ? List.of() : List.of(record));
                });
      }
      view.upsert(RECORDS);
    }
    assertThat(new RawQdrant(otherClient).dump("docs")).isEqualTo(stored);
  }

  /** The tenant's twenty records come before LangChain's in a scan, and so fill a sample. */
  @Test
  void langChainsCollectionKeepsItsLayoutAndTheNamespacesThatWereAdded() throws IOException {
    FrameworkFixture.named("cistern-0.1-in-langchain").rebuild(otherClient);
    VectorCollection docs = store.collection("docs");
    VectorCollection blue = docs.namespace("blue");
    Filter acme = Filter.eq("tenant", "acme");

    assertThat(docs.scan(acme).map(it -> it.text().orElseThrow()))
        .containsExactly("by Cistern", "by LangChain");
    assertThat(blue.count(acme)).isEqualTo(20);
    assertThat(blue.fetch("r3"))
        .contains(new VectorRecord("r3", VECTOR, Map.of("tenant", "acme"), "blue"));

    docs.deleteWhere(Filter.not(acme));
    assertThat(docs.count()).isEqualTo(2);
    assertThat(blue.count()).isEqualTo(20);
  }
}
