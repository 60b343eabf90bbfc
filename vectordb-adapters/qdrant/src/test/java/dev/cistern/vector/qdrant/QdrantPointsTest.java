package dev.cistern.vector.qdrant;

import static dev.cistern.vector.wiremock.Json.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.verification.LoggedRequest;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Query;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.Visibility;
import dev.cistern.vector.wiremock.RecordedServer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** What is stored is a format that users keep. */
class QdrantPointsTest extends RecordedQdrant {
  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("qdrant");

  QdrantPointsTest() {
    super(SERVER);
  }

  @Test
  void idsAreKeptOrMapped() {
    List<List<String>> storedIds =
        List.of(
            List.of("42", "42"),
            List.of("0", "0"),
            List.of("9007199254740993", "9007199254740993"),
            List.of("18446744073709551615", "18446744073709551615"),
            List.of(
                "550e8400-e29b-41d4-a716-446655440000", "'550e8400-e29b-41d4-a716-446655440000'"),
            List.of(
                "550E8400-E29B-41D4-A716-446655440000", "'5f631f94-42b1-8c15-b8e3-c8e5cadf7463'"),
            List.of("18446744073709551616", "'855f7eaa-1607-8c15-be58-34e9bdfdb843'"),
            List.of("042", "'0da853b8-1781-8c15-9c6c-40ee9a0d142a'"),
            List.of("-1", "'ed389591-73ff-8c15-a267-5817aa4d8a64'"),
            List.of("doc-1", "'97412884-0e30-8c15-9b36-f83daf897f75'"));
    VectorCollection docs = docs();

    for (List<String> pair : storedIds) {
      String id = pair.get(0);
      boolean kept = pair.get(1).replace("'", "").equals(id);
      String payload = kept ? "{}" : "{'cistern_id':'" + id + "'}";
      docs.upsert(new VectorRecord(id, VECTOR));

      assertThat(stored())
          .containsExactly(json("{'id':" + pair.get(1) + ",'payload':" + payload + "}"));
      assertThat(docs.fetch(id)).contains(new VectorRecord(id, VECTOR));
      docs.delete(id);
    }
  }

  @Test
  void metadataKeepsItsTypesAndDigits() {
    VectorCollection docs = docs();
    Map<String, Object> metadata =
        Map.of("long", 9007199254740993L, "double", 5.0, "flag", true, "tags", List.of("a"));
    VectorRecord record = new VectorRecord("1", VECTOR, metadata, "hi");

    docs.upsert(record);

    assertThat(stored().get(0).get("payload"))
        .isEqualTo(
            json(
                "{'long':9007199254740993,'double':5.0,'flag':true,'tags':['a'],'cistern_text':'hi'}"));
    assertThat(docs.fetch(List.of("1", "2"))).containsExactly(record);
  }

  @Test
  void aLongDecimalHasAnExactCopy() {
    VectorCollection docs = docs();
    List<VectorRecord> records = holding(List.of(0.9999999999999999, 1e18));

    docs.upsert(records);

    assertThat(stored())
        .map(point -> point.get("payload"))
        .containsExactly(
            json("{'n':0.9999999999999982,'cistern_double_n':'0.9999999999999999'}"),
            json("{'n':1000000000000000000,'cistern_double_n':'1.0E18'}"));
    assertThat(docs.scan()).isEqualTo(records);
  }

  @Test
  void anExactCopyGivesWayToAnotherClientsChange() {
    VectorCollection docs = docs();
    docs.upsert(holding(List.of(0.1 + 0.2)));

    raw("POST", POINTS + "/payload?wait=true", "{'points':[0],'payload':{'n':7}}");

    assertThat(docs.scan()).isEqualTo(holding(List.of(7L)));
  }

  @Test
  void aLongDecimalWithoutAnExactCopyIsReadAndFilteredAsItIsStored() {
    VectorCollection docs = docs();
    raw(
        "PUT",
        POINTS + "?wait=true",
        "{'points':[{'id':0,'vector':[0,0],'payload':{'n':0.30000000000000004}},"
            + "{'id':1,'vector':[1,0],'payload':{'n':1.0E18}}]}");
    List<VectorRecord> records = holding(List.of(0.1 + 0.2, 1e18));

    assertReads(docs, records, Filter.gt("n", 0.3));
    assertReads(docs, records, Filter.in("n", 0.1 + 0.2, 1e18));
  }

  @Test
  void anExactCopyGivesWayToAValueThatIsVeryNear() {
    VectorCollection docs = docs();
    docs.upsert(holding(List.of(0.1 + 0.2, 0.9999999999999999, 1.7e18)));
    List<Number> changed = List.of(0.3, 1L, 1_700_000_000_000_000_001L);

    for (int i = 0; i < changed.size(); i++) {
      String payload = "'payload':{'n':" + changed.get(i) + "}";
      raw("POST", POINTS + "/payload?wait=true", "{'points':[" + i + "]," + payload + "}");
    }

    assertReads(docs, holding(changed), Filter.in("n", changed));
  }

  @Test
  void aLongDecimalThatTheServerChangedIsFoundByTheValueThatIsShown() {
    double written = 0.21291890726713458;
    VectorCollection docs = docs();
    String point = "{'id':9,'vector':[9,0],'payload':{'n':" + written + "}}";
    raw("PUT", POINTS + "?wait=true", "{'points':[" + point + "]}");
    Object stored = docs.fetch("9").orElseThrow().metadata().get("n");
    assertThat(stored).isNotEqualTo(written);

    assertThat(docs.count(Filter.eq("n", written))).isZero();
    assertThat(docs.count(Filter.eq("n", stored))).isEqualTo(1);
  }

  @Test
  void nestedLongDecimalsHaveExactCopies() {
    VectorCollection docs = docs();
    List<VectorRecord> records = holding(List.of(Map.of("a", List.of(1.5, 1e18, -0.0))));

    docs.upsert(records);

    assertThat(stored().get(0).get("payload"))
        .isEqualTo(
            json(
                "{'n':{'a':[1.5,1000000000000000000,0]},"
                    + "'cistern_double_n.a.1':'1.0E18','cistern_double_n.a.2':'-0.0'}"));
    assertReads(docs, records, Filter.eq("n.a", 1e18));
  }

  @Test
  void pagesAndFetchesShrinkToWhatAReplyMayHold() {
    List<VectorRecord> records = holding(Collections.nCopies(12, "x".repeat(150_000)));
    docs().upsert(records);

    try (VectorStore small = builder(SERVER.url()).maxResponseBytes(1 << 20).build()) {
      VectorCollection docs = small.collection("docs");

      assertThat(docs.scan().toList().equals(records)).isTrue();
      assertThat(docs.fetch(ids(records)).equals(records)).isTrue();
    }
  }

  @Test
  void aNamespaceIsInTheIdAndThePayloadAndIsIndexedOnce() {
    docs();
    VectorCollection blue = unshared().namespace("blue");

    blue.upsert(new VectorRecord("42", VECTOR));
    blue.upsert(new VectorRecord("42", VECTOR));

    assertThat(requests(DOCS + "/index")).hasSize(2);
    assertThat(stored())
        .containsExactly(
            json(
                "{'id':'f5466ac6-f830-8c15-951b-c0369efa09c3',"
                    + "'payload':{'cistern_id':'42','cistern_ns':'blue','cistern_scoped':true}}"));
  }

  @Test
  void searchesAreOneRequestWithNothingToSpare() {
    VectorCollection docs = docs();
    docs.upsert(numbered(3));

    assertThat(docs.search(Query.nearest(VECTOR, 2))).hasSize(2);
    assertThat(docs.search(List.of(Query.nearest(VECTOR, 1), Query.nearest(VECTOR, 2))))
        .map(List::size)
        .containsExactly(1, 2);

    assertThat(bodies(POINTS + "/query"))
        .containsExactly(json("{'query':[1.0,0.5],'limit':2,'with_payload':true}"));
    assertThat(requests(POINTS + "/query/batch")).hasSize(1);
  }

  @Test
  void aScanFollowsOffsetsThatFitNoLong() {
    List<VectorRecord> records =
        Stream.of("1", "18446744073709551615", "doc-1")
            .map(id -> new VectorRecord(id, VECTOR))
            .toList();
    docs().upsert(records);

    assertThat(strict("'max_query_limit':1").scan()).isEqualTo(records);
  }

  @Test
  void writesWaitUnlessToldOtherwise() {
    VectorCollection docs = docs();

    docs.upsert(numbered(1));
    docs.withVisibility(Visibility.EVENTUAL).upsert(numbered(1));

    assertThat(requests(POINTS))
        .map(LoggedRequest::getUrl)
        .containsExactlyInAnyOrder(POINTS + "?wait=true", POINTS + "?wait=false");
  }

  private JsonNode stored() {
    return raw("POST", POINTS + "/scroll", "{}").get("points");
  }
}
