package dev.cistern.vector.milvus;

import static com.github.tomakehurst.wiremock.client.WireMock.containing;
import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Filter;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Collections that other clients made. */
class MilvusExistingDataTest extends MilvusFixture {
  private static final String QUICK = INT_ID + "," + VECTOR;
  private static final String DECLARED =
      QUICK
          + """
          ,{'name':'body','type':'VarChar','params':[{'key':'max_length','value':'8'}]},
          {'name':'year','type':'Int16','nullable':true},
          {'name':'price','type':'Float','nullable':true},
          {'name':'tags','type':'Array','elementType':'VarChar','nullable':true,
           'params':[{'key':'max_length','value':'4'},{'key':'max_capacity','value':'2'}]}
          """;

  @Test
  void higherIsCloserUnderEachMetric() {
    reply(
        "entities/search",
        rows("{'id':1,'distance':0},{'id':2,'distance':4},{'id':3,'distance':100}"));
    Query query = Query.nearest(V, 3).minScore(-5);
    assertThat(open("L2", QUICK, true).search(query))
        .extracting(Match::score)
        .containsExactly(0.0, -2.0);
    reply("entities/search", rows("{'id':1,'distance':0.75},{'id':2,'distance':-0.5}"));
    for (String metric : List.of("COSINE", "IP")) {
      assertThat(open(metric, QUICK, true).search(query))
          .extracting(Match::score)
          .containsExactly(0.75, -0.5);
    }
  }

  @Test
  void integerIdsKeepEveryDigitAndOthersAreRefused() {
    VectorCollection docs = open("L2", QUICK, true);
    reply("entities/query", rows("{'id':'9007199254740993','vector':[1,0.5]}"));
    assertThat(docs.fetch(List.of("9007199254740993", "-9223372036854775808")))
        .containsExactly(new VectorRecord("9007199254740993", V));
    assertThat(last("entities/query").get("filter").getAsString())
        .isEqualTo("id in [9007199254740993, (-9223372036854775807 - 1)]");
    for (String id : List.of("doc-1", "042", "-0", "9223372036854775808")) {
      assertThatThrownBy(() -> docs.upsert(new VectorRecord(id, V)))
          .isInstanceOf(UnsupportedFeatureException.class);
    }
  }

  @Test
  void dynamicFieldsKeepTheirTypes() {
    acceptUpserts();
    VectorCollection docs = open("L2", QUICK, true);
    VectorRecord record = new VectorRecord("1", V, Map.of("d", 5.0, "n", 5L, "tiny", 1e-7), "t");
    docs.upsert(record);
    String stored = "'cistern_doubles':['d'],'cistern_text':'t','id':1,'n':5,'vector':[1,0.5]";
    assertThat(last("entities/upsert").get("data"))
        .isEqualTo(json("[{" + stored + ",'d':5.0,'tiny':1.0E-7}]"));
    assertThat(last("entities/upsert").toString()).contains("1.0E-7");

    reply("entities/query", rows("{" + stored + ",'d':5,'tiny':1e-7}"));
    assertThat(docs.fetch("1")).contains(record);
    assertThat(last("entities/query").get("outputFields"))
        .isEqualTo(json("['id','vector','$meta']"));
  }

  @Test
  void refusesDynamicFieldsThatMilvusWouldRoundOrOverwrite() {
    VectorCollection docs = open("L2", QUICK, true);
    Map.<String, Object>of(
            "wide", 9007199254740993L, "distance", 1, "id", 2, "vector", 3, "$meta", 4)
        .forEach((name, value) -> assertRefused(docs, Map.of(name, value), name));
  }

  @Test
  void refusesToRewriteWhatDynamicFieldsWouldLose() {
    VectorCollection docs = open("L2", QUICK, true);
    for (String value : List.of("null", "9007199254740994", "{'a':[9007199254740994]}")) {
      reply("entities/query", rows("{'id':7,'vector':[1,0.5],'k':" + value + "}"));

      assertRefused(docs, docs.fetch("7").orElseThrow().metadata(), "k");
    }
  }

  @Test
  void aCollectionWithArraysOfStructsIsNotWritten() {
    describe("L2", QUICK, "'structFields':[{'name':'chunks','nullable':true}]");

    assertThatThrownBy(() -> store.collection("docs").upsert(new VectorRecord("1", V)))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining("structs");
  }

  @Test
  void declaredFieldsAreReadInEitherShapeAndTextIsNameable() {
    describe("L2", DECLARED, "'autoId':false");
    reply(
        "entities/query",
        rows(
            """
            {'id':1,'vector':[1,0.5],'body':'b','year':2020,'price':3,
             'tags':{'Data':{'StringData':{'data':['x']}}}},
            {'id':2,'vector':[1,0.5],'body':'c','year':null,'price':0.1,'tags':['y']},
            {'id':3,'vector':[1,0.5],'body':'d','tags':{'Data':{'StringData':{}}}}
            """));
    VectorCollection docs = store.collection("docs", FieldNames.DEFAULT.withText("body"));
    List<VectorRecord> records = docs.fetch(List.of("1", "2", "3"));
    assertThat(records)
        .containsExactly(
            new VectorRecord("1", V, Map.of("year", 2020, "price", 3.0, "tags", List.of("x")), "b"),
            new VectorRecord("2", V, Map.of("price", 0.1, "tags", List.of("y")), "c"),
            new VectorRecord("3", V, Map.of("tags", List.of()), "d"));
    acceptUpserts();
    docs.upsert(records.get(1));
    assertThat(last("entities/upsert").get("data"))
        .isEqualTo(json("[{'id':2,'vector':[1,0.5],'body':'c','price':0.1,'tags':['y']}]"));
  }

  @Test
  void refusesWhatADeclaredFieldWouldChange() {
    VectorCollection docs = open("L2", DECLARED, false);
    assertRefused(docs, Map.of(), "body");
    assertRefused(docs, Map.of("body", 5), "body");
    assertRefused(docs, Map.of("body", "ééééé"), "body");
    assertRefused(docs, Map.of("body", "", "year", 40_000), "year");
    assertRefused(docs, Map.of("body", "", "price", 0.123456789012), "price");
    assertRefused(docs, Map.of("body", "", "tags", List.of("a", "b", "c")), "tags");
    assertRefused(docs, Map.of("body", "", "other", 1), "other");
  }

  @Test
  void filtersFitTheDeclaredTypes() {
    VectorCollection docs = open("L2", DECLARED, false);
    reply("entities/query", rows("{'count(*)':1}"));
    Map.of(
            Filter.gt("year", 2.5), "year > 2",
            Filter.lt("year", 2.5), "year <= 2",
            Filter.ne("year", 3), "(year is null) or (not (year == 3))",
            Filter.in("tags", "a", "b"), "array_contains_any(tags, [\"a\", \"b\"])",
            Filter.or(Filter.eq("body", 1), Filter.eq("body", "x")), "body == \"x\"")
        .forEach(
            (filter, expression) -> {
              docs.count(filter);
              assertThat(last("entities/query").get("filter").getAsString()).isEqualTo(expression);
            });
    assertThat(docs.count(Filter.eq("year", 2.5))).isZero();
    docs.deleteWhere(Filter.eq("absent", 1)); // sends nothing
  }

  @Test
  void aPartitionKeyRulesOutNamespacesAndAutoIdRulesOutWrites() {
    describe("L2", QUICK + ",{'name':'k','type':'Int64','partitionKey':true}", "'autoId':true");
    VectorCollection docs = store.collection("docs");
    assertThatThrownBy(() -> docs.namespace("a")).isInstanceOf(UnsupportedFeatureException.class);
    assertThatThrownBy(() -> docs.upsert(new VectorRecord("1", V, Map.of("k", 1))))
        .hasMessageContaining("autoID");
    reply("entities/query", rows("{'count(*)':1}"));
    docs.count();
    assertThat(last("entities/query").has("partitionNames")).isFalse();
  }

  @Test
  void findsTheMetricOfASecondVectorField() {
    describe("L2", QUICK + "," + VECTOR.replace("'vector'", "'image'"), "'autoId':false");
    assertThatThrownBy(() -> store.collection("docs"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("[vector, image]");
    reply("indexes/list", "{'code':0,'data':['i']}");
    reply("indexes/describe", rows("{'fieldName':'image','indexName':'i','metricType':'IP'}"));
    assertThat(store.collection("docs", FieldNames.DEFAULT.withVector("image")).info().metric())
        .isEqualTo(Metric.DOT_PRODUCT);
  }

  @Test
  void followsAnAliasToACollectionWithOtherFields() {
    VectorCollection docs = own();
    describe("COSINE", QUICK, "'enableDynamicField':true");
    reply("entities/query", rows("{'count(*)':3}"));
    MOCK.stubFor(
        post(BASE + "entities/query")
            .withRequestBody(containing("metadata"))
            .willReturn(okJson("{\"code\":1100,\"message\":\"field metadata not exist\"}")));

    assertThat(docs.count(Filter.eq("n", true))).isEqualTo(3);
    assertThat(last("entities/query").get("filter").getAsString())
        .startsWith("($meta[\"n\"] == true)");
  }

  @Test
  void aDeleteByFilterGoesByTheFieldsAsTheyAreNow() {
    VectorCollection docs = open("L2", QUICK, false);
    describe("L2", DECLARED, "'autoId':false");
    reply("entities/delete", DONE);

    docs.deleteWhere(Filter.ne("body", "keep"));

    assertThat(last("entities/delete").get("filter").getAsString())
        .isEqualTo("not (body == \"keep\")");
  }

  @Test
  void loadsAReleasedCollection() {
    reply(
        "entities/query",
        "{'code':101,'message':'failed to query: collection not loaded[collection=4]'}",
        rows("{'count(*)':3}"));
    reply("collections/load", DONE);
    reply("collections/get_load_state", "{'code':0,'data':{'loadState':'LoadStateLoaded'}}");
    assertThat(open("L2", QUICK, true).count()).isEqualTo(3);
    assertThat(sent("collections/load")).hasSize(1);
  }

  private static void assertRefused(VectorCollection docs, Map<String, ?> metadata, String field) {
    assertThatThrownBy(() -> docs.upsert(new VectorRecord("7", V, metadata)))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll("record \"7\"", "\"" + field + "\"");
  }
}
