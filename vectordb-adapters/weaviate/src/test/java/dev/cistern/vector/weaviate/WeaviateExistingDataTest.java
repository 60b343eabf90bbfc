package dev.cistern.vector.weaviate;

import static dev.cistern.vector.wiremock.Json.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Filter;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Match;
import dev.cistern.vector.Query;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.wiremock.RecordedServer;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Classes that other clients made, or change while they are open. */
class WeaviateExistingDataTest extends WeaviateFixture {
  private static final String OWNER = "{'name':'owner','dataType':['text']}";

  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("weaviate");

  @Override
  RecordedServer server() {
    return SERVER;
  }

  @Test
  void learnsTheDimensionAndRefusesWhatItCannotMean() {
    VectorCollection docs = owners("a");
    foreignClass("Bits", "hamming");

    assertThat(docs.info().dimension()).hasValue(2);
    assertThat(store.describeCollection("docs")).contains(docs.info());
    assertThatThrownBy(() -> docs.namespace("a")).isInstanceOf(UnsupportedFeatureException.class);
    assertThatThrownBy(() -> store.collection("Bits"))
        .isInstanceOf(UnsupportedFeatureException.class);
  }

  @Test
  void equalityOnWordTokensIsExact() {
    VectorCollection docs = owners("team_blue", "Team", "team a", "TEAM", "team b", "team");

    assertFinds(docs, Filter.eq("owner", "team"), 5);
    assertFinds(docs, Filter.ne("owner", "team"), 0, 1, 2, 3, 4);
    assertThat(docs.search(Query.nearest(V, 1).where(Filter.eq("owner", "team"))))
        .extracting(Match::id)
        .containsExactly(uuid(5));
    docs.deleteWhere(Filter.eq("owner", "team"));
    assertFinds(docs, Filter.ALL, 0, 1, 2, 3, 4);
  }

  @Test
  void stopWordsAreValuesLikeAnyOther() {
    VectorCollection docs = owners("en", "it", "no", "de", "?");

    assertFinds(docs, Filter.eq("owner", "it"), 1);
    assertFinds(docs, Filter.in("owner", "en", "it", "no"), 0, 1, 2);
    assertFinds(docs, Filter.in("owner", "de", "?"), 3, 4);
    assertFinds(docs, Filter.in("owner", "en", "de"), 0, 3);
    assertFinds(docs, Filter.notIn("owner", "en", "it"), 2, 3, 4);
    docs.deleteWhere(Filter.in("owner", "en", "it", "no"));
    assertFinds(docs, Filter.ALL, 3, 4);
  }

  @Test
  void readsFiltersAndWritesEachTypeOfProperty() {
    foreignClass(
        "Docs",
        "l2-squared",
        "{'name':'time','dataType':['int']}",
        "{'name':'day','dataType':['date']}",
        "{'name':'ref','dataType':['uuid']}",
        "{'name':'pages','dataType':['int[]']}",
        "{'name':'sizes','dataType':['number[]']}",
        "{'name':'flags','dataType':['boolean[]']}",
        "{'name':'days','dataType':['date[]']}",
        "{'name':'refs','dataType':['uuid[]']}",
        "{'name':'place','dataType':['geoCoordinates']}",
        "{'name':'inner','dataType':['object'],'nestedProperties':[" + OWNER + "]}");
    foreignObjects(
        "Docs",
        """
        'time':1700000000000,'day':'2024-01-01T00:00:00Z','ref':'%1$s','pages':[1,20],'sizes':[2,0.5],
        'flags':[true,false],'days':['2024-01-01T01:00:00+01:00'],'refs':['%1$s'],
        'place':{'latitude':1,'longitude':2},'inner':{'owner':'a'}
        """
            .formatted(uuid(7)),
        "'time':-2,'day':'2024-01-01T01:00:00+01:00'",
        "");
    VectorCollection docs = store.collection("docs");

    Instant day = Instant.parse("2024-01-01T00:00:00Z");
    assertThat(docs.fetch(uuid(0)).orElseThrow().metadata())
        .isEqualTo(
            Map.of(
                "time",
                1700000000000L,
                "day",
                day,
                "ref",
                uuid(7),
                "pages",
                List.of(1L, 20L),
                "sizes",
                List.of(2.0, 0.5),
                "flags",
                List.of(true, false),
                "days",
                List.of(day),
                "inner",
                Map.of("owner", "a"),
                "refs",
                List.of(uuid(7))));
    assertThat(docs.fetch(uuid(2)).orElseThrow().metadata()).isEmpty();
    assertFinds(docs, Filter.gt("time", -2.5), 0, 1);
    assertFinds(docs, Filter.in("time", -2, 5), 1);
    assertFinds(docs, Filter.eq("day", day), 0, 1);
    assertFinds(docs, Filter.and(Filter.eq("pages", 20), Filter.in("sizes", 2, 3)), 0);
    assertFinds(docs, Filter.or(Filter.ne("pages", 20), Filter.ne("flags", false)), 1, 2);
    assertFinds(docs, Filter.ne("inner.owner", "a"), 1, 2);
    assertFinds(docs, Filter.in("refs", uuid(7), uuid(8)), 0);
    assertFinds(docs, Filter.or(Filter.eq("time", 2.5), Filter.eq("ref", "no uuid")));
    assertThatThrownBy(() -> docs.count(Filter.ne("place", 1)))
        .isInstanceOf(UnsupportedFeatureException.class);

    for (Map<String, ?> changed :
        List.of(
            Map.of("time", 2.5), Map.of("day", "2024-01-01T00:00:00.000Z"), Map.of("ref", "x"))) {
      assertThatThrownBy(() -> docs.upsert(new VectorRecord(uuid(1), V, changed)))
          .isInstanceOf(UnsupportedFeatureException.class);
    }
    VectorRecord fitting =
        new VectorRecord(
            uuid(1),
            V,
            Map.of("time", 1L << 53, "day", day.plusNanos(1), "refs", List.of(uuid(3))));
    docs.upsert(fitting);
    assertThat(docs.fetch(uuid(1))).contains(fitting);

    docs.deleteWhere(
        Filter.and(Filter.in("time", 1L << 53, 5), Filter.in("refs", uuid(3), uuid(4))));
    assertFinds(docs, Filter.ALL, 0, 2);
  }

  @Test
  void usesNamedVectorsAndANamedText() {
    raw(
        "POST",
        "/v1/schema",
        """
        {'class':'Docs','properties':[{'name':'body','dataType':['text']},{'name':'by','dataType':['Docs']}],
         'vectorConfig':{
          'a':{'vectorizer':{'none':{}},'vectorIndexType':'hnsw','vectorIndexConfig':{'distance':'dot'}},
          'b':{'vectorizer':{'none':{}},'vectorIndexType':'flat'}}}
        """);
    assertThatThrownBy(() -> store.collection("docs"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("[a, b]");

    VectorCollection docs =
        store.collection("docs", FieldNames.DEFAULT.withVector("a").withText("body"));
    docs.upsert(new VectorRecord(uuid(1), V).withText("t"));
    assertThat(docs.search(Query.nearest(new float[] {2, 2}, 1).withVectors()))
        .containsExactly(new Match(uuid(1), 3, Map.of(), "t", V));
    JsonNode object = raw("GET", "/v1/objects/Docs/" + uuid(1) + "?include=vector", "");
    assertThat(object.get("vectors")).isEqualTo(json("{'a':[1,0.5]}"));
    assertThat(object.get("properties")).isEqualTo(json("{'body':'t'}"));
  }

  @Test
  void keepsItsVectorWhenASecondIsAdded() {
    String vector = "{'vectorizer':{'none':{}},'vectorIndexType':'flat'}";
    raw("POST", "/v1/schema", "{'class':'Docs','vectorConfig':{'a':" + vector + "}}");
    VectorCollection docs = store.collection("docs");
    JsonNode schema = raw("GET", "/v1/schema/Docs", "");
    schema.withObject("/vectorConfig").set("b", json(vector));
    raw("PUT", "/v1/schema/Docs", schema.toString());

    docs.upsert(numbered(2));
    docs.deleteWhere(Filter.eq("n", 0));
    assertFinds(docs, Filter.ALL, 1);
  }

  @Test
  void makesATenantThatTheServerWouldNot() {
    raw("POST", "/v1/schema", "{'class':'Docs','multiTenancyConfig':{'enabled':true}}");
    VectorCollection blue = store.collection("docs").namespace("blue");
    assertFinds(blue, Filter.ALL);

    blue.upsert(numbered(2));
    assertFinds(blue, Filter.ALL, 0, 1);
  }

  @Test
  void findsTheLayoutInAnActiveTenant() {
    raw("POST", "/v1/schema", "{'class':'Docs','multiTenancyConfig':{'enabled':true}}");
    raw(
        "POST",
        "/v1/schema/Docs/tenants",
        "[{'name':'away','activityStatus':'INACTIVE'},{'name':'blue'}]");
    raw(
        "POST",
        "/v1/objects",
        "{'class':'Docs','tenant':'blue','id':'%s','vector':[1,0.5],'properties':{'text':'t'}}"
            .formatted(uuid(0)));

    VectorCollection docs = store.collection("docs");

    assertThat(docs.namespace("blue").scan())
        .containsExactly(new VectorRecord(uuid(0), V).withText("t"));
    assertThat(store.describeCollection("docs").orElseThrow().dimension()).hasValue(2);
  }

  @Test
  void noticesAPropertyThatAnotherClientAdded() {
    VectorCollection docs = owners("a");
    foreignObjects("Docs", "'lang':'en'");
    assertThat(docs.fetch(uuid(0)).orElseThrow().metadata()).isEqualTo(Map.of("lang", "en"));

    // Under the old schema this filter would match every record.
    foreignObjects("Docs", "'n':1", "'n':2");
    docs.deleteWhere(Filter.ne("n", 1));
    assertFinds(docs, Filter.ALL, 0);
  }

  @Test
  void followsAnAliasThatIsRepointed() {
    foreignClass("Old", "cosine", OWNER);
    foreignObjects("Old", "'owner':'old'");
    foreignClass("New", "l2-squared", OWNER);
    foreignObjects("New", "'owner':'new'");
    raw("POST", "/v1/aliases", "{'alias':'Docs','class':'Old'}");
    VectorCollection searched = store.collection("docs");
    VectorCollection written = store.collection("docs");
    VectorCollection deleted = store.collection("docs");
    raw("PUT", "/v1/aliases/Docs", "{'class':'New'}");

    assertThat(searched.search(Query.nearest(new float[] {0, 4}, 1)))
        .containsExactly(new Match(uuid(0), -3, Map.of("owner", "new"), null, null));
    written.upsert(new VectorRecord(uuid(1), V));
    deleted.delete(uuid(0));
    assertFinds(store.collection("New"), Filter.ALL, 1);
    assertFinds(store.collection("Old"), Filter.ALL, 0);
    assertThatThrownBy(() -> store.dropCollection("docs"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("alias");
    raw("DELETE", "/v1/aliases/Docs", "");
  }

  private VectorCollection owners(String... owners) {
    foreignClass("Docs", "l2-squared", OWNER);
    foreignObjects(
        "Docs",
        Arrays.stream(owners).map(owner -> "'owner':'" + owner + "'").toArray(String[]::new));
    return store.collection("docs");
  }
}
