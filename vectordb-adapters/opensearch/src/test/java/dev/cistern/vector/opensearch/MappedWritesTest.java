package dev.cistern.vector.opensearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.google.gson.JsonObject;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Filter;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.spi.Trees;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is read from and written to the documents of another client's index. */
class MappedWritesTest extends IndexTest {
  @Test
  void itIsReadByItsOwnMetricAndFields() {
    VectorCollection docs = articles();
    Query query = Query.nearest(new float[] {0, 0}, 5);

    List<Match> matches = docs.search(query);

    assertThat(docs.info())
        .isEqualTo(new CollectionInfo(name, OptionalInt.of(2), Metric.EUCLIDEAN));
    assertThat(matches)
        .extracting(match -> Math.round(match.score()))
        .containsExactly(0L, -1L, -10L);
    assertThat(matches.get(1).text()).contains("one");
    assertThat(matches.get(1).metadata())
        .isEqualTo(Map.of("meta", Map.of("owner", "team blue", "n", 1L)));
    assertThat(docs.search(query.minScore(-5))).hasSize(2);
    assertFinds(docs, Filter.eq("meta.owner", "team"), "0");
    assertFinds(docs, Filter.lt("meta.n", 1.5), "0", "1");
    assertFinds(docs, Filter.eq("meta.n", "1"));
    assertThatThrownBy(() -> docs.namespace("team"))
        .isInstanceOf(UnsupportedFeatureException.class);
    assertThatThrownBy(() -> store.collection(name, FieldNames.DEFAULT.withText("contnet")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("contnet", "body");
  }

  @Test
  void mapsStayObjectsAndKeysKeepTheirDots() {
    VectorCollection docs = articles();
    VectorRecord record =
        record("new", Map.of("meta", Map.of("lang", "en"), "file.name", "a.txt")).withText("text");

    docs.upsert(record);

    assertThat(docs.scan(Filter.and(Filter.eq("meta.lang", "en"), Filter.eq("file.name", "a.txt"))))
        .containsExactly(record);
    assertThat(other.dump(name).get("new"))
        .isEqualTo(
            RawClient.json("{'v':[1,1],'meta':{'lang':'en'},'file.name':'a.txt','body':'text'}"));
  }

  @Test
  void instantsKeepTheirTypeBesideDatesThatStayStrings() {
    create("", "", "");
    VectorCollection docs = write("'at':'2031-04-17T10:00:00Z'");
    Instant at = Instant.parse("2031-04-18T10:00:00.123456789Z");

    docs.upsert(record("new", Map.of("at", at)));

    assertThat(docs.scan().map(it -> it.metadata().get("at")))
        .containsExactly("2031-04-17T10:00:00Z", at);
    assertFinds(docs, Filter.gte("at", at), "new");
  }

  @Test
  void whatTheMappingCannotHoldIsRefusedBeforeAnyBatchIsWritten() {
    create(
        "",
        "",
        "'n':{'type':'long'},'small':{'type':'byte'},'real':{'type':'float'},'day':{'type':'date'},"
            + "'word':{'type':'keyword'},'fixed':{'type':'object','dynamic':'strict'},");
    VectorCollection docs = write("'n':1.5");
    List<Map<String, ?>> culprits =
        List.of(
            Map.of("n", 1.5),
            Map.of("n", List.of(1, "x")),
            Map.of("n.inner", 1),
            Map.of("small", 128),
            Map.of("real", 1e39),
            Map.of("day", "to be decided"),
            Map.of("day", "2031-02-30"),
            Map.of("word", 5),
            Map.of("word", "é".repeat(20_000)),
            Map.of("word", Map.of("a", "b")),
            Map.of("fixed", "x"),
            Map.of("fixed", Map.of("unknown", 1)),
            Map.of("a", 1, "a.b", 2),
            Map.of("a..b", 1),
            Map.of("_id", "x"),
            Map.of("v", List.of(1, 2)),
            Map.of("fresh", "x"));
    List<VectorRecord> good =
        IntStream.range(0, 1000).mapToObj(i -> record("r" + i, Map.of("fresh", i))).toList();

    for (Map<String, ?> culprit : culprits) {
      assertRefused(
          docs,
          Stream.concat(good.stream(), Stream.of(record("bad", culprit))).toList(),
          "bad",
          "field \"" + culprit.keySet().iterator().next().charAt(0));
    }
  }

  @Test
  void aNewFieldIsMappedToHoldAllTheValuesOfAnUpsert() {
    create("", "", "");
    VectorCollection docs = store.collection(name);
    List<VectorRecord> records =
        List.of(
            record("a", Map.of("due", "2031-04", "price", 1, "day", "2031-04-17")),
            record(
                "b",
                Map.of("due", "2031-04-17", "price", 1.5, "day", "2031-04-18T10:00:00.5+02:00")),
            record(
                "c",
                Map.of("due", "to be decided", "in", Map.of("list", List.of("2031/04/17", "x")))));

    docs.upsert(records);

    assertThat(docs.scan()).containsExactlyElementsOf(records);
    assertFinds(docs, Filter.eq("due", "2031-04"), "a");
    JsonObject mapped = Trees.object(other.send("GET", name, ""), name, "mappings", "properties");
    assertThat(Stream.of("due", "price", "day").map(it -> Trees.string(mapped, it, "type")))
        .containsExactly("text", "float", "date");
  }

  @Test
  void underTemplatesANewFieldOfSeveralKindsIsRefused() {
    create(
        "",
        "'dynamic_templates':[{'s':{'match_mapping_type':'string','mapping':{'type':'keyword'}}}],",
        "");

    assertRefused(
        store.collection(name),
        List.of(record("a", Map.of("due", "2031-04")), record("b", Map.of("due", "soon"))),
        "due",
        "map it first");
  }

  @Test
  void anUpsertKeepsWhatIsNotShown() {
    create("", "", "'in':{'properties':{'used':" + RawClient.VECTOR + "}},");
    other.bulk(
        name,
        """
        {'index':{'_id':'a','routing':'shop7'}}
        {'v':[3,4],'in':{'used':[0.123456789012345,1],'n':1},'gone':null,'big':0.12345678901234567890123456789}
        {'index':{'_id':'b'}}
        {'in.used':[1,2]}
        """);
    VectorCollection docs = store.collection(name, FieldNames.DEFAULT.withVector("in.used"));
    Object stored = other.dump(name);

    docs.upsert(docs.scan().toList());

    assertThat(other.dump(name)).isEqualTo(stored);
    assertThat(other.dump(name).toString()).contains("0.12345678901234567890123456789");
    assertThat(docs.fetch("a").orElseThrow().metadata()).containsOnlyKeys("in", "big");

    docs.upsert(record("a", Map.of("n", 2)));

    assertThat(other.dump(name).get("a@shop7"))
        .isEqualTo(RawClient.json("{'v':[3,4],'in':{'used':[1,1]},'gone':null,'n':2}"));
  }

  @Test
  void onlyChangedFieldsGoThroughTheIndexsPipelineAgain() {
    create("", "", "");
    VectorCollection docs = write("'n':1");
    // The node has no processors, but a pipeline that is missing shows when it is asked for.
    other.send("PUT", name + "/_settings", "{'default_pipeline':'stamp'}");

    docs.upsert(docs.scan().toList());

    assertThatThrownBy(() -> docs.upsert(record("0", Map.of("n", 2))))
        .hasMessageContaining("stamp");
  }

  @Test
  void aVectorLeftOutOfTheSourceIsSearchedButNotShown() {
    create("", "'_source':{'excludes':['v']},", "");
    VectorCollection docs = write("'n':1");

    docs.upsert(record("0", Map.of("n", 2)));

    assertThat(docs.search(Query.nearest(POINT, 1).where(Filter.eq("n", 2))))
        .extracting(Match::score)
        .containsExactly(0.0);
    for (Runnable read :
        List.<Runnable>of(
            () -> docs.fetch("0"),
            () -> docs.scan().forEach(it -> {}),
            () -> docs.search(Query.nearest(POINT, 1).withVectors()))) {
      assertThatThrownBy(read::run)
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContaining("leaves the vector v out of _source");
    }
  }

  @Test
  void aFieldLeftOutOfTheSourceIsNeitherFilteredNorErased() {
    create("", "'_source':{'excludes':['secret*']},", "");
    VectorCollection docs = write("'secrets':{'pin':1}");

    assertRefused(docs, docs.scan().toList(), "secrets.pin", "_source");
    assertThatThrownBy(() -> docs.count(Filter.eq("secrets.pin", 1)))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll("secrets.pin", "_source");
  }

  @Test
  void aVectorInNestedDocumentsIsRefusedByThatName() {
    other.send(
        "PUT",
        name,
        "{'settings':{'index.knn':true},'mappings':{'properties':{'chunks':{'type':'nested','properties':{'v':%s}}}}}"
            .formatted(RawClient.VECTOR));

    assertThatThrownBy(() -> store.collection(name))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining("chunks.v is in the nested field chunks");
  }

  @ParameterizedTest
  @CsvSource({"l2, -5", "innerproduct, -2", "cosinesimil, -0.2425356"})
  void anIndexWithoutAGraphIsSearchedExactly(String space, double score) {
    other.send(
        "PUT",
        name,
        "{'mappings':{'properties':{'v':{'type':'knn_vector','dimension':2,'space_type':'%s'}}}}"
            .formatted(space));
    other.bulk(name, "{'index':{'_id':'a'}}\n{'v':[-1,4]}\n{'index':{'_id':'none'}}\n{'n':1}\n");

    assertThat(store.collection(name).search(Query.nearest(new float[] {2, 0}, 5)))
        .singleElement()
        .satisfies(match -> assertThat(match.score()).isCloseTo(score, within(1e-4)));
  }

  private VectorCollection articles() {
    create("", "", "");
    other.bulk(
        name,
        """
        {'index':{'_id':'0'}}
        {'v':[0,0],'body':'zero','meta':{'owner':'team','n':0}}
        {'index':{'_id':'1'}}
        {'v':[0,1],'body':'one','meta':{'owner':'team blue','n':1}}
        {'index':{'_id':'10'}}
        {'v':[6,8],'body':'ten','meta':{'owner':'Team','n':10}}
        """);
    return store.collection(name, FieldNames.DEFAULT.withText("body"));
  }
}
