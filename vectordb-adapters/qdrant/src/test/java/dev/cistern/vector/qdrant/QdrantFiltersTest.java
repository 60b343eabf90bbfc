package dev.cistern.vector.qdrant;

import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.stubbing.Scenario.STARTED;
import static dev.cistern.vector.wiremock.Json.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Query;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.wiremock.RecordedServer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A payload index knows only values of its own type, but must change no answer. */
class QdrantFiltersTest extends RecordedQdrant {
  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("qdrant");

  private static final String UUID = "3f2504e0-4f89-41d3-9a0c-0305e82c3301";
  private static final long WIDE = 9007199254740993L;
  private static final List<VectorRecord> MIXED =
      holding(
          List.of(
              "red wine",
              UUID.toUpperCase(Locale.ROOT),
              "2020-01-01T00:00:00Z",
              true,
              1.5,
              2.5,
              1L,
              2L,
              3.0,
              -0.0,
              0.9999999999999999,
              WIDE,
              WIDE - 1,
              Long.MAX_VALUE,
              1e300,
              UUID,
              List.of("red", UUID),
              List.of(1L, 2.5),
              List.of(0L, List.of(2.5))));
  private static final List<Filter> FILTERS =
      List.of(
          Filter.eq("n", 1.5),
          Filter.gte("n", 1.5),
          Filter.not(Filter.gt("n", 2)),
          Filter.in("n", 0, 1, 3),
          Filter.ne("n", WIDE),
          Filter.eq("n", UUID),
          Filter.notIn("n", "red", true, UUID, 0.9999999999999999));

  QdrantFiltersTest() {
    super(SERVER);
  }

  @Test
  void noIndex() {
    VectorCollection docs = docs();
    docs.upsert(MIXED);

    FILTERS.forEach(filter -> assertCalls(docs, MIXED, filter));
  }

  @Test
  void integerIndex() {
    assertNoAnswerChangesWith("'integer'");
  }

  @Test
  void integerIndexWithoutRanges() {
    assertNoAnswerChangesWith("{'type':'integer','lookup':true,'range':false}");
  }

  @Test
  void integerIndexWithoutLookup() {
    assertNoAnswerChangesWith("{'type':'integer','lookup':false,'range':true}");
  }

  @Test
  void aFloatIndexOnTheElementsSparesAnIntegerIndexTheReadingOfPayloads() {
    docs().upsert(MIXED);
    index("n", "'integer'");
    index("n[]", "'float'");
    VectorCollection docs = store.collection("docs");

    FILTERS.forEach(filter -> assertCalls(docs, MIXED, filter));
    assertThat(filteredScrolls())
        .anyMatch(body -> body.findValuesAsString("key").contains("n[]"))
        .allMatch(body -> body.findValues("values_count").isEmpty());
  }

  @Test
  void floatIndex() {
    assertNoAnswerChangesWith("'float'");
  }

  @Test
  void keywordIndex() {
    assertNoAnswerChangesWith("'keyword'");
  }

  @Test
  void uuidIndex() {
    assertNoAnswerChangesWith("'uuid'");
  }

  @Test
  void boolIndex() {
    assertNoAnswerChangesWith("'bool'");
  }

  @Test
  void textIndex() {
    assertNoAnswerChangesWith("'text'");
  }

  @Test
  void datetimeIndex() {
    assertNoAnswerChangesWith("'datetime'");
  }

  @Test
  void aDeleteNoticesAnIndexAddedAfterOpening() {
    VectorCollection docs = docs();
    docs.upsert(holding(List.of(1L, 2.5, 3L)));
    index("n", "'integer'");

    docs.deleteWhere(Filter.not(Filter.gt("n", 2)));

    assertThat(docs.scan().map(VectorRecord::id)).containsExactly("1", "2");
  }

  @Test
  void anotherClientsListsMatchByTheirElementsWhereTheClientTestsThem() {
    docs();
    raw(
        "PUT",
        POINTS + "?wait=true",
        "{'points':[{'id':1,'vector':[1,0],'payload':{'n':[1,5],'groups':[7,null,{}]}},"
            + "{'id':2,'vector':[2,0],'payload':{'n':[2.5],'groups':[true,'a']}},"
            + "{'id':3,'vector':[3,0],'payload':{'n':2.5,'groups':['7','true']}}]}");
    index("n", "'integer'");
    VectorCollection docs = store.collection("docs");
    Filter filter = Filter.and(Filter.gt("n", 2), Filter.in("groups", 7, true));

    assertThat(docs.count(filter)).isEqualTo(2);
    assertThat(docs.search(Query.nearest(VECTOR, 3).where(filter))).hasSize(2);
    assertThat(docs.scan(filter).map(VectorRecord::metadata))
        .containsExactly(
            Map.of("n", List.of(1L, 5L), "groups", List.of(7L, Map.of())),
            Map.of("n", List.of(2.5), "groups", List.of(true, "a")));
    docs.deleteWhere(Filter.not(filter));
    assertThat(docs.scan().map(VectorRecord::id)).containsExactly("1", "2");
  }

  @Test
  void anIndexThatIsNotYetDescribedChangesNoAnswer() {
    VectorCollection docs = withAnIndexOnItsWay(MIXED);

    for (String type : List.of("'integer'", "'float'", "'uuid'", "'datetime'")) {
      index("n", type);
      assertCalls(docs, MIXED, Filter.gte("n", 1.5));
      assertCalls(docs, MIXED, Filter.not(Filter.gt("n", 2)));
      assertCalls(docs, MIXED, Filter.notIn("n", "red", UUID));
    }
  }

  @Test
  void anIndexThatIsNewerThanTheDescriptionMisleadsNoRead() {
    List<VectorRecord> records = holding(List.of(2.5, UUID.toUpperCase(Locale.ROOT), UUID, 1L));
    VectorCollection docs = docs();
    docs.upsert(records);
    docs.upsert(records); // now that it has records, the description stays as it is

    index("n", "'integer'");
    assertReads(docs, records, Filter.not(Filter.gt("n", 2)));
    index("n", "'uuid'");
    assertReads(docs, records, Filter.eq("n", UUID));
  }

  @Test
  void anIndexThatIsBeingReplacedMisleadsNoDelete() {
    docs().upsert(holding(List.of(1L, 3.0, 4L)));
    index("n", "'integer'");
    describeAsBuilding("'float'");
    VectorCollection docs = store.collection("docs");

    docs.deleteWhere(Filter.ne("n", 3));

    assertThat(docs.scan().map(VectorRecord::id)).containsExactly("1");
  }

  @Test
  void anIndexThatArrivesDuringACountHasNothingCountedTwice() {
    VectorCollection docs = withAnIndexOnItsWay(holding(List.of(1L, 2.5, 3L)));
    answerFirstAsIfUnindexed("/count", "{'count':2}");

    assertThat(docs.count(Filter.gt("n", 2))).isEqualTo(2);
  }

  @Test
  void anIndexThatArrivesDuringADeleteHidesNothingFromIt() {
    VectorCollection docs = withAnIndexOnItsWay(holding(List.of(1L, 2.5, 3L)));
    answerFirstAsIfUnindexed("/scroll", "{'points':[]}");

    docs.deleteWhere(Filter.gt("n", 2));

    assertThat(docs.scan().map(VectorRecord::id)).containsExactly("0");
  }

  @Test
  void anIndexIsFoundUnderItsQuotedName() {
    docs().upsert(new VectorRecord("1", VECTOR, Map.of("a.b[0] c", 2.5)));
    index("\\'a.b[0] c\\'", "'integer'");

    assertThat(store.collection("docs").count(Filter.gt("a.b[0] c", 2))).isEqualTo(1);
  }

  @Test
  void wholeNumbersAreLookedUpInOneConditionWhereAnIndexAllowsIt() {
    docs().upsert(holding(List.of(1L, 2.0, 2.5)));
    index("n", "'integer'");

    assertThat(store.collection("docs").count(Filter.in("n", 1, 2))).isEqualTo(2);
    assertThat(bodies(POINTS + "/count").get(0).at("/filter/must/1"))
        .isEqualTo(json("{'key':'n','match':{'any':[1,2]}}"));
    assertThat(filteredScrolls()).isEmpty();
  }

  /** Before 1.17, an integer index leaves out a stored 2.0. */
  @Test
  void anOlderServersIndexIsNotTrustedWithWholeDoubles() {
    docs().upsert(holding(List.of(1L, 2.0, 2.5)));
    index("n", "'integer'");
    ObjectNode older = (ObjectNode) description();
    older.remove("update_queue");
    SERVER.mock().stubFor(get(DOCS).willReturn(okJson("{\"result\":" + older + "}")));

    assertThat(store.collection("docs").count(Filter.in("n", 1, 2))).isEqualTo(2);
    assertThat(filteredScrolls().get(0).findValues("is_empty"))
        .containsExactly(json("{'key':'n'}"));
  }

  @Test
  void aLongListOfNumbersMatchesEachOfThemAndNothingBetween() {
    SERVER.mock().skipValidation(); // of a thousand conditions whose shape other tests check
    List<VectorRecord> records = holding(List.of(-1L, 0L, 0.5, 3.0, 4L, 96L, 3072.0, 3297L, 3300L));
    VectorCollection docs = docs();
    docs.upsert(records);

    assertReads(
        docs,
        records,
        Filter.in("n", IntStream.range(0, 1100).mapToObj(i -> 3297 - 3 * i).toList()));
  }

  @Test
  void numbersThatTheServerBlursCompareExactly() {
    List<Number> values =
        List.of(
            Long.MIN_VALUE,
            Math.nextDown(0.21291890726713458),
            0.21291890726713458,
            0.3,
            0.1 + 0.2,
            1_700_000_000_000_000_001L,
            1.7e18,
            Long.MAX_VALUE,
            0x1p63,
            Double.MAX_VALUE);
    List<VectorRecord> records = holding(values);
    VectorCollection docs = docs();
    docs.upsert(records);

    for (Number bound : values) {
      assertReads(docs, records, Filter.eq("n", bound));
      assertReads(docs, records, Filter.gt("n", bound));
      assertReads(docs, records, Filter.lte("n", bound));
    }
  }

  @Test
  void whatQdrantCannotExpressIsTestedByTheClient() {
    List<VectorRecord> records =
        List.of(
            new VectorRecord("0", new float[] {0, 0}, Map.of("a\"b", 1, "a", "y")),
            new VectorRecord("1", new float[] {1, 0}, Map.of("a\\b", 1, "a", "x")));
    VectorCollection docs = docs();
    docs.upsert(records);

    for (Filter filter : List.of(Filter.eq("a\"b", 1), Filter.ne("a\\b", 1), Filter.gt("a", "x"))) {
      assertCalls(docs, records, filter);
    }
  }

  @Test
  void aDottedNameReachesEveryWayOfNesting() {
    List<VectorRecord> records =
        holding(
            List.of(
                Map.of("a", Map.of("b", 2.5)),
                Map.of("a.b", 2.5),
                List.of(Map.of("a", List.of(Map.of("b", 1), Map.of("b", List.of(2.5))))),
                List.of(Map.of("a.b", 1), Map.of("a.b", 2.5)),
                List.of(List.of(Map.of("a.b", 2.5))),
                Map.of("a", Map.of("b", Map.of("c", 2.5))),
                Map.of("a.b.c", 2.5)));
    docs().upsert(records);
    index("n[].\\'a.b\\'", "'integer'");
    VectorCollection docs = store.collection("docs");

    for (String name : List.of("n.a.b", "n.a.b.c")) {
      assertCalls(docs, records, Filter.eq(name, 2.5));
      assertCalls(docs, records, Filter.not(Filter.gt(name, 2)));
    }
  }

  @Test
  void aFloatIndexIsNotTrustedWhereItHoldsOtherDigitsThanThePayload() {
    docs();
    index("n", "'float'");
    raw(
        "PUT",
        POINTS + "?wait=true",
        "{'points':[{'id':0,'vector':[0,0],'payload':{'n':0.99999999999999989}}]}");
    VectorCollection docs = store.collection("docs");

    assertReads(docs, holding(List.of(1.0)), Filter.eq("n", 1));
    assertReads(docs, holding(List.of(1.0)), Filter.lt("n", 1));
  }

  /** Leaves out those that sample the collection on opening. */
  private List<JsonNode> filteredScrolls() {
    return bodies(POINTS + "/scroll").stream().filter(body -> body.has("filter")).toList();
  }

  private VectorCollection withAnIndexOnItsWay(List<VectorRecord> records) {
    docs().upsert(records);
    describeAsBuilding("'integer'");
    return store.collection("docs");
  }

  /** Makes an index, but describes the collection as the server does while it builds one. */
  private void describeAsBuilding(String type) {
    ObjectNode building = (ObjectNode) description();
    building.putObject("update_queue").put("length", 1);
    index("n", type);
    SERVER.mock().stubFor(get(DOCS).willReturn(okJson("{\"result\":" + building + "}")));
  }

  private static void answerFirstAsIfUnindexed(String action, String result) {
    SERVER
        .mock()
        .stubFor(
            post(POINTS + action)
                .inScenario("index")
                .whenScenarioStateIs(STARTED)
                .willSetStateTo("built")
                .willReturn(okJson("{\"result\":" + json(result) + "}")));
  }

  private void assertNoAnswerChangesWith(String schema) {
    docs().upsert(MIXED);
    index("n", schema);
    VectorCollection docs = store.collection("docs");

    FILTERS.forEach(filter -> assertCalls(docs, MIXED, filter));
  }
}
