package dev.cistern.vector.milvus;

import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import dev.cistern.vector.BadResponseException;
import dev.cistern.vector.CollectionExistsException;
import dev.cistern.vector.Filter;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.Visibility;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each operation on a collection that this library made, and the format that it stores. */
class MilvusOperationsTest extends MilvusFixture {
  @Test
  void createsTheStoredLayoutAndWaitsUntilItIsLoaded() {
    reply("collections/has", "{'code':0,'data':{'has':false}}");
    reply("collections/create", DONE);
    reply(
        "collections/get_load_state",
        "{'code':0,'data':{'loadState':'LoadStateLoading','loadProgress':0},'message':''}",
        "{'code':0,'data':{'loadState':'LoadStateLoaded','loadProgress':100},'message':''}");
    describe("IP", OWN_FIELDS, "'autoId':false");

    assertThat(store.createCollection("docs", 2, Metric.DOT_PRODUCT).info().dimension())
        .hasValue(2);

    assertThat(sent("collections/get_load_state")).hasSize(2);
    assertThat(last("collections/create"))
        .isEqualTo(
            json(
                """
                {'collectionName':'docs','params':{'consistencyLevel':'Strong'},
                 'indexParams':[{'fieldName':'vector','indexName':'vector','metricType':'IP'}],
                 'schema':{'autoId':false,'enableDynamicField':false,'fields':[
                  {'fieldName':'id','dataType':'VarChar','isPrimary':true,'elementTypeParams':{'max_length':512}},
                  {'fieldName':'vector','dataType':'FloatVector','elementTypeParams':{'dim':2}},
                  {'fieldName':'text','dataType':'VarChar','nullable':true,'elementTypeParams':{'max_length':65535}},
                  {'fieldName':'metadata','dataType':'JSON'}]}}
                """));
  }

  @Test
  void refusesATakenOrImpossibleName() {
    reply("collections/has", "{'code':0,'data':{'has':true}}");
    assertThatThrownBy(() -> store.createCollection("docs", 2, Metric.COSINE))
        .isInstanceOf(CollectionExistsException.class);
    assertThatThrownBy(() -> store.createCollection("my-docs", 2, Metric.COSINE))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void listsDescribesAndDrops() {
    reply("collections/describe", "{'code':100,'message':'collection not found[collection=x]'}");
    reply("collections/drop", DONE);
    assertThat(store.listCollections()).containsExactly("a", "b");
    assertThat(store.describeCollection("x")).isEmpty();
    store.dropCollection("x");
    assertThat(last("collections/drop")).isEqualTo(json("{'collectionName':'x'}"));
  }

  @Test
  void upsertsRatherThanInsertsAndKeepsEachNumbersSpelling() {
    acceptUpserts();
    Map<String, Object> metadata =
        Map.of("wide", 9007199254740993L, "whole", 5.0, "text", "t", "distance", List.of("a"));
    own()
        .upsert(
            List.of(
                new VectorRecord("a", new float[] {9, 9}),
                new VectorRecord("a", V, metadata, "chunk"),
                new VectorRecord("b", V)));

    JsonObject body = last("entities/upsert");
    assertThat(body)
        .isEqualTo(
            json(
                """
                {'collectionName':'docs','partitionName':'_default','data':[
                  {'id':'a','vector':[1,0.5],'text':'chunk',
                   'metadata':{'wide':9007199254740993,'whole':5.0,'text':'t','distance':['a']}},
                  {'id':'b','vector':[1,0.5],'text':null,'metadata':{}}]}
                """));
    assertThat(body.toString()).contains("9007199254740993", "\"whole\":5.0");
  }

  @Test
  void mapsAnIdThatIsTooLong() {
    acceptUpserts();
    String id = "é".repeat(257);
    own().upsert(new VectorRecord(id, V));
    JsonObject row = last("entities/upsert").getAsJsonArray("data").get(0).getAsJsonObject();
    assertThat(row.get("id").getAsString()).hasSize(36).contains("-8c15-");
    assertThat(row.get("metadata")).isEqualTo(json("{'cistern_id':'" + id + "'}"));
  }

  @Test
  void refusesTextAndMetadataBeyondMilvussLimitsBeforeWriting() {
    VectorCollection docs = own();
    String large = "x".repeat(65_536);
    for (VectorRecord record :
        List.of(
            new VectorRecord("big", V).withText(large),
            new VectorRecord("big", V, Map.of("k", large)))) {
      assertThatThrownBy(() -> docs.upsert(List.of(new VectorRecord("ok", V), record)))
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContaining("\"big\"");
    }
  }

  @Test
  void splitsALargeUpsert() {
    acceptUpserts();
    own().upsert(IntStream.range(0, 2001).mapToObj(i -> new VectorRecord("r" + i, V)).toList());
    assertThat(sent("entities/upsert").stream().map(body -> body.getAsJsonArray("data").size()))
        .containsExactlyInAnyOrder(1000, 1000, 1);
  }

  @Test
  void fetchesJsonInTheShapesOfOldAndNewReleases() {
    reply(
        "entities/query",
        rows(
            """
            {'id':'new','metadata':{'n':9007199254740993,'d':5.0},'text':'t','vector':[1,0.5]},
            {'id':'none','metadata':'{}','text':null,'vector':[1,0.5]},
            {'id':'old','metadata':'{"n":9007199254740993,"d":5.0}','text':'','vector':[1,0.5]}
            """));
    Map<String, Object> metadata = Map.of("n", 9007199254740993L, "d", 5.0);

    assertThat(own().fetch(List.of("old", "gone", "new", "none")))
        .containsExactly(
            new VectorRecord("old", V, metadata, ""),
            new VectorRecord("new", V, metadata, "t"),
            new VectorRecord("none", V));
    assertThat(last("entities/query"))
        .isEqualTo(
            json(
                """
                {'collectionName':'docs','partitionNames':['_default'],'consistencyLevel':'Strong',
                 'filter':'id in ["old", "gone", "new", "none"]','limit':16383,
                 'outputFields':['id','vector','text','metadata']}
                """));
  }

  @Test
  void idsAndValuesStayText() {
    reply("entities/delete", "{'code':0,'data':{'deleteCount':1}}");
    VectorCollection docs = own();
    docs.delete(List.of("it's", "\"] or id != [\"", "C:\\new", "a\nb", "é𠮷"));
    assertThat(last("entities/delete").get("filter").getAsString())
        .isEqualTo(
            "id in [\"it's\", \"\\\"] or id != [\\\"\", \"C:\\\\new\", \"a\\u000ab\","
                + " \"\\u00e9\\U00020bb7\"]");
    docs.deleteWhere(Filter.eq("a b", "\""));
    assertThat(last("entities/delete").get("filter").getAsString())
        .isEqualTo(
            "(metadata[\"a b\"] == \"\\\"\") or (json_contains_any(metadata[\"a b\"],"
                + " [\"\\\"\"]))");
    reply("entities/query", rows(row("a")), rows(""));
    docs.deleteWhere(Filter.eq("k\"] or id[\"", 1));
    assertThat(sent("entities/query").get(0).has("filter")).as("the name is not sent").isFalse();
    assertThat(sent("entities/delete")).hasSize(2);
  }

  @Test
  void onlyDeleteAllDeletesEverything() {
    reply("entities/delete", DONE);
    VectorCollection docs = own();
    docs.delete(List.of());
    docs.deleteWhere(Filter.in("k"));
    assertThatThrownBy(() -> docs.deleteWhere(Filter.and()))
        .isInstanceOf(InvalidInputException.class);
    docs.deleteAll();
    assertThat(sent("entities/delete"))
        .containsExactly(
            json("{'collectionName':'docs','partitionName':'_default','filter':'id >= \"\"'}")
                .getAsJsonObject());
  }

  @Test
  void countsWhetherTheNumberComesQuotedOrNot() {
    reply("entities/query", rows("{'count(*)':7}"), rows("{'count(*)':'8'}"));
    VectorCollection docs = own();
    assertThat(docs.count(Filter.eq("n", 2))).isEqualTo(7);
    assertThat(last("entities/query").get("filter").getAsString())
        .isEqualTo(
            "(metadata[\"n\"] == 2) or ((json_contains_any(metadata[\"n\"], [2]))"
                + " or (json_contains_any(metadata[\"n\"], [2.0])))");
    assertThat(docs.withVisibility(Visibility.EVENTUAL).count()).isEqualTo(8);
    assertThat(last("entities/query").get("consistencyLevel").getAsString()).isEqualTo("Bounded");
  }

  @Test
  void searchesWithoutFetchingVectors() {
    reply("entities/search", rows("{'distance':0.5,'id':'a','metadata':'{\"k\":1}','text':'t'}"));
    assertThat(own().search(Query.nearest(V, 3)))
        .containsExactly(new Match("a", 0.5, Map.of("k", 1L), "t", null));
    assertThat(last("entities/search"))
        .isEqualTo(
            json(
                """
                {'collectionName':'docs','partitionNames':['_default'],'consistencyLevel':'Strong',
                 'annsField':'vector','limit':3,'data':[[1,0.5]],'outputFields':['id','text','metadata']}
                """));
  }

  @Test
  void splitsABatchByTopksAndKeepsItsOrder() {
    MOCK.answer(
        post(BASE + "entities/search"),
        request ->
            okJson(
                json(request.getBodyAsString().contains("\"limit\":5")
                        ? rows("{'id':'other','distance':1}")
                        : "{'code':0,'topks':[2,0,1],'data':[{'id':'a','distance':1},"
                            + "{'id':'b','distance':0},{'id':'c','distance':1}]}")
                    .toString()));
    Query two = Query.nearest(V, 2);
    assertThat(ids(own().search(List.of(two, Query.nearest(V, 5), two, two))))
        .containsExactly(List.of("a", "b"), List.of("other"), List.of(), List.of("c"));
    assertThat(sent("entities/search")).hasSize(2);
  }

  @Test
  void searchesOneByOneWhereTheServerGivesNoTopks() {
    String row = "{'id':'a','distance':1}";
    reply("entities/search", rows(row + "," + row), rows(row));
    assertThat(ids(own().search(List.of(Query.nearest(V, 2), Query.nearest(V, 2)))))
        .containsExactly(List.of("a"), List.of("a"));
  }

  @Test
  void scansByKeyUntilAPageIsEmpty() {
    String possible =
        "(metadata[\"n\"] < 2.5) or ((exists metadata[\"n\"]) and (array_length(metadata[\"n\"]) != 0))";
    reply("entities/query", rows(row("a") + "," + row("b")), rows(row("c")), rows(""));
    assertThat(own().scan(Filter.lt("n", 2.5)).map(VectorRecord::id).toList())
        .containsExactly("a", "b", "c");
    assertThat(sent("entities/query").stream().map(body -> body.get("filter").getAsString()))
        .containsExactly(
            possible, "(" + possible + ") and (id > \"b\")", "(" + possible + ") and (id > \"c\")");
  }

  @Test
  void aScanFailsRatherThanSkipRowsThatComeUnordered() {
    reply("entities/query", rows(row("b") + "," + row("a")));
    assertThatThrownBy(() -> own().scan().toList()).isInstanceOf(BadResponseException.class);
  }

  @Test
  void aNamespacesPartitionIsMadeByItsFirstWriteAndEmptyBefore() {
    String missing = "{'code':200,'message':'partition not found[partition=blue]'}";
    reply("entities/query", "{'code':65535,'message':'partition name blue not found'}");
    reply(
        "entities/search",
        "{'code':1100,'message':'partition name blue not found: invalid parameter'}");
    reply("entities/delete", missing);
    reply("entities/upsert", missing, "{'code':0,'data':{'upsertCount':1,'upsertIds':['a']}}");
    reply("partitions/create", DONE);
    VectorCollection blue = own().namespace("blue");

    assertThat(blue.count()).isZero();
    assertThat(blue.search(Query.nearest(V, 1))).isEmpty();
    blue.deleteAll();
    blue.upsert(new VectorRecord("a", V));

    assertThat(sent("partitions/create"))
        .containsExactly(
            json("{'collectionName':'docs','partitionName':'blue'}").getAsJsonObject());
    assertThat(last("entities/search").get("partitionNames")).isEqualTo(json("['blue']"));
    assertThat(last("entities/delete").get("partitionName")).isEqualTo(json("'blue'"));
    assertThat(last("entities/upsert").get("partitionName")).isEqualTo(json("'blue'"));
  }

  @Test
  void namespacesThatAreNoPartitionNamesAreHashed() {
    reply("entities/delete", DONE);
    own().namespace("a b").deleteAll();
    own().namespace("_default").deleteAll();
    assertThat(
            sent("entities/delete").stream().map(body -> body.get("partitionName").getAsString()))
        .containsExactly(
            "cistern_c8687a08aa5d6ed2044328fa6a697ab8", "cistern_3bf305731dd26307a59c774cb22c6f9f");
  }

  private static String row(String id) {
    return "{'id':'" + id + "','vector':[1,0.5],'metadata':{'n':2}}";
  }

  private static List<List<String>> ids(List<List<Match>> results) {
    return results.stream().map(matches -> matches.stream().map(Match::id).toList()).toList();
  }
}
