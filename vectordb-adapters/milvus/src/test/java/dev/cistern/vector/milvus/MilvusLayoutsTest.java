package dev.cistern.vector.milvus;

import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static dev.cistern.vector.milvus.RawMilvus.BAG;
import static dev.cistern.vector.milvus.RawMilvus.key;
import static dev.cistern.vector.milvus.RawMilvus.string;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Collections of the frameworks, of other clients and of an earlier version, on a model of Milvus.
 * The frameworks' rows follow their source.
 */
class MilvusLayoutsTest extends MilvusFixture {
  private static final String ID = key("id", 64);
  private static final VectorRecord A =
      new VectorRecord("a", V, Map.of("tenant", "acme", "year", 2024), "Refunds");
  private static final VectorRecord NEW =
      new VectorRecord("c", V, Map.of("tenant", "x", "year", 1));

  private RawMilvus raw;

  @BeforeEach
  void startEmpty() {
    MOCK.answer(any(anyUrl()).atPriority(1), new MilvusModel(true)::answer);
  }

  @Test
  void langChain() {
    String year = "{'fieldName':'year','dataType':'Int64'}";
    create(false, "vector", key("pk", 65_535), string("text", 99), string("tenant", 99), year);
    String row = "{'pk':'%s','vector':[1,0.5],'text':'%s','tenant':'%s','year':%d}";

    assertShared(
        row.formatted("a", "Refunds", "acme", 2024),
        row.formatted("b", "Shipping", "globex", 2023),
        row.formatted("c", "", "x", 1));
  }

  @Test
  void langChain4j() {
    create(false, "vector", key("id", 36), string("text", 99), BAG);
    String row = "{'id':'%s','vector':[1,0.5],'text':'%s','metadata':{'tenant':'%s','year':%d}}";

    VectorCollection docs =
        assertShared(
            row.formatted("a", "Refunds", "acme", 2024),
            row.formatted("b", "Shipping", "globex", 2023),
            row.formatted("c", "", "x", 1));

    for (VectorRecord unreadable :
        List.of(
            new VectorRecord("d", V, Map.of("draft", true)), new VectorRecord("d".repeat(37), V))) {
      assertThatThrownBy(() -> docs.upsert(unreadable)).hasMessageContaining("LangChain4j");
    }
  }

  @Test
  void springAi() {
    create(false, "embedding", key("doc_id", 36), string("content", 99), BAG);
    String row =
        "{'doc_id':'%s','embedding':[1,0.5],'content':'%s','metadata':{'tenant':'%s','year':%d%s}}";

    assertShared(
        row.formatted("a", "Refunds", "acme", 2024, ",'content':'hidden by the field'"),
        row.formatted("b", "Shipping", "globex", 2023, ""),
        row.formatted("c", "", "x", 1, ""));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void llamaIndex(boolean hasTextField) {
    create(
        true,
        "embedding",
        hasTextField ? ID + "," + string("doc_id", 99) + "," + string("text", 99) : ID);
    String node =
        "{\"id_\": \"a\", \"metadata\": {\"tenant\": \"acme\", \"year\": 2024}, \"text\": \"%s\","
            + " \"relationships\": {\"1\": {\"node_id\": \"manual\"}}}";
    VectorCollection docs =
        open(
            "{'id':'a','embedding':[1,0.5],'tenant':'acme','year':2024,'_node_type':'TextNode',"
                + "'doc_id':'manual','document_id':'manual','ref_doc_id':'manual',"
                + (hasTextField ? "'text':'Refunds'," : "")
                + ("'_node_content':'" + node.formatted(hasTextField ? "" : "Refunds") + "'}"));
    assertShownAndKept(docs, A);

    VectorRecord changed = new VectorRecord("a", V, Map.of("tenant", "new"), "Changed");
    docs.upsert(changed);

    JsonObject row = raw.dump("docs").get("a");
    JsonElement stored = json(Trees.string(row, "_node_content"));
    assertThat(Trees.at(stored, "metadata")).isEqualTo(json("{'tenant':'new'}"));
    assertThat(Trees.string(stored, "relationships", "1", "node_id")).isEqualTo("manual");
    assertThat(Trees.string(hasTextField ? row : stored, "text")).isEqualTo("Changed");
    assertThat(Trees.string(row, "doc_id")).isEqualTo("manual");
    assertThat(row.keySet()).doesNotContain("year").noneMatch(Reserved::isReserved);
    assertThat(docs.scan(Filter.eq("tenant", "new"))).containsExactly(changed);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aSecondVectorIsKept(boolean nullable) {
    create(
        true,
        "vector",
        ID,
        "{'fieldName':'s','dataType':'SparseFloatVector','nullable':" + nullable + "}");
    VectorCollection docs = open("{'id':'a','vector':[1,0.5],'s':{'7':0.25}}");

    docs.upsert(new VectorRecord("a", V, Map.of("k", 1)));

    assertThat(raw.dump("docs").get("a"))
        .isEqualTo(json("{'id':'a','vector':[1,0.5],'s':{'7':0.25},'k':1}"));
    if (nullable) {
      docs.upsert(NEW);
      assertThat(docs.fetch("c")).contains(NEW);
    } else {
      assertThatThrownBy(() -> docs.upsert(NEW)).hasMessageContaining("second vector, \"s\"");
    }
  }

  @Test
  void jsonFieldsAndArraysAreMapsAndLists() {
    String array = "{'fieldName':'%s','dataType':'Array','elementDataType':'%s'}";
    create(
        false,
        "vector",
        ID,
        "{'fieldName':'file','dataType':'JSON'}",
        array.formatted("pages", "Int32"),
        array.formatted("weights", "Float"),
        array.formatted("flags", "Bool"));
    VectorCollection docs =
        open(
            "{'id':'a','vector':[1,0.5],'file':{'name':'x','size':3.0},'pages':[1,5],"
                + "'weights':[0.1,2],'flags':[true]}",
            "{'id':'b','vector':[1,0.5],'file':[{'name':'y'}],'pages':[],'weights':[],'flags':[]}");

    assertShownAndKept(
        docs,
        new VectorRecord(
            "a",
            V,
            Map.of(
                "file", Map.of("name", "x", "size", 3.0),
                "pages", List.of(1, 5),
                "weights", List.of(0.1, 2.0),
                "flags", List.of(true))));
    for (Filter filter :
        List.of(
            Filter.eq("file.name", "x"),
            Filter.ne("file.name", "y"),
            Filter.eq("pages", 5),
            Filter.gt("pages", 4.5),
            Filter.eq("weights", 0.1),
            Filter.eq("flags", true))) {
      assertFinds(docs, filter, "a");
      assertFinds(docs, Filter.not(filter), "b");
    }
    assertThat(
            store
                .collection("docs", FieldNames.DEFAULT.withMetadata("file"))
                .scan(Filter.eq("size", 3)))
        .map(VectorRecord::metadata)
        .containsExactly(Map.of("name", "x", "size", 3.0));
  }

  @Test
  void dynamicFieldsBesideAJsonFieldStayWhereTheyAre() {
    create(true, "vector", ID, BAG);
    VectorCollection docs = open("{'id':'a','vector':[1,0.5],'metadata':{'k':1},'k':2,'d':3}");

    assertShownAndKept(docs, new VectorRecord("a", V, Map.of("k", 1, "d", 3)));
    assertFinds(docs, Filter.and(Filter.ne("k", 2), Filter.eq("d", 3)), "a");
    assertFinds(docs, Filter.eq("k", 2));
  }

  @Test
  void aFieldNamedLikeTheScoreIsSeenBySearches() {
    create(true, "vector", ID);

    assertFinds(open("{'id':'a','vector':[1,0.5],'distance':12}"), Filter.gt("distance", 9), "a");
  }

  @Test
  void aNegationFindsAMapWhileThereIsOneAndNoLonger() {
    VectorCollection docs = store.createCollection("docs", 2, Metric.EUCLIDEAN);
    raw = new RawMilvus(store, false);

    docs.upsert(new VectorRecord("a", V, Map.of("k", Map.of("b", 1))));
    assertFinds(docs, Filter.ne("k", "x"), "a");
    assertThat(raw.dump("docs").get("a").get("metadata")).isEqualTo(json("{'k':{'b':1}}"));

    writeRaw("{'k':{'b':null}}");
    assertThat(docs.fetch("a")).isPresent(); // its null has upserts build on what is stored
    docs.upsert(new VectorRecord("a", V, Map.of("k", "x")));
    assertFinds(docs, Filter.ne("k", "x"));
  }

  @Test
  void aNegationFindsAnotherClientsMapInItsOwnCollection() {
    VectorCollection docs = store.createCollection("docs", 2, Metric.EUCLIDEAN);
    writeRaw("{'k':{'b':1}}");

    assertThat(docs.search(Query.nearest(V, 9).where(Filter.ne("k", "x")))).hasSize(1);
    assertFinds(docs, Filter.ne("k", "x"), "a");
  }

  @Test
  void aNegationThatFewOfTheClosestRowsPassFindsAMapAndAPlainValue() {
    VectorCollection docs = store.createCollection("docs", 2, Metric.EUCLIDEAN);
    float[] query = {50, 0};
    docs.upsert(
        IntStream.range(0, 30)
            .mapToObj(i -> new VectorRecord("x" + i, query, Map.of("k", "x")))
            .toList());
    Query search = Query.nearest(query, 1).where(Filter.ne("k", "x"));

    for (String metadata : List.of("{'k':'y'}", "{'k':{'b':1}}")) {
      writeRaw(metadata);
      assertThat(docs.search(search)).map(Match::id).containsExactly("a");
    }
  }

  private void writeRaw(String metadata) {
    raw = new RawMilvus(store, false);
    raw.send(
        "entities/upsert",
        "docs",
        "{'data':[{'id':'a','vector':[1,0.5],'metadata':" + metadata + "}]}");
  }

  /** The files hold the requests that version sent. */
  @ParameterizedTest
  @ValueSource(strings = {"own", "dynamic"})
  void whatAnEarlierVersionStoredOpensWhole(String layout) throws IOException {
    boolean own = layout.equals("own");
    if (own) {
      store.createCollection("docs", 2, Metric.EUCLIDEAN);
      raw = new RawMilvus(store, false);
    } else {
      create(true, "vector", key("id", 512));
    }
    for (String request :
        Files.readAllLines(Path.of("src/test/resources/stored-by-2d79ac3", layout + ".jsonl"))) {
      raw.send("partitions/create", "docs", request);
      raw.send("entities/upsert", "docs", request);
    }
    VectorCollection docs = store.collection("docs");
    Map<String, Object> metadata =
        Map.of(
            "long",
            7L,
            "whole",
            5.0,
            "huge",
            1e17,
            "decimal",
            0.1 + 0.2,
            "flag",
            true,
            "tags",
            List.of("a", "b"),
            "text",
            "metadata",
            "a.b",
            "dot",
            "größe \"<x>\"",
            "odd",
            "day",
            "2031-04-17T10:00:00Z");
    long wide = (1L << 53) + (own ? 1 : 0);

    assertShownAndKept(
        docs,
        new VectorRecord("rich", V, metadata, "Grüße\nagain"),
        new VectorRecord("é".repeat(257), V, Map.of("long", wide)),
        new VectorRecord("doc 1", V, Map.of(), ""));
    metadata.forEach(
        (name, it) -> assertFinds(docs, Filter.eq(name, it instanceof List ? "b" : it), "rich"));
    assertFinds(docs, Filter.eq("long", wide), "é".repeat(257));
    assertThat(docs.namespace("team blue").scan())
        .containsExactly(new VectorRecord("rich", V, Map.of("long", 8), "Blue"));
  }

  private void create(boolean dynamic, String vector, String... fields) {
    raw = new RawMilvus(store, dynamic);
    raw.create("docs", vector, 2, String.join(",", fields));
  }

  private VectorCollection open(String... rows) {
    raw.send("entities/upsert", "docs", "{'data':" + List.of(rows) + "}");
    return store.collection("docs");
  }

  /** Takes the rows of {@link #A}, of another tenant and of {@link #NEW}. */
  private VectorCollection assertShared(String a, String other, String added) {
    VectorCollection docs = open(a, other);
    assertShownAndKept(docs, A);

    docs.deleteWhere(Filter.ne("tenant", "acme"));
    docs.upsert(NEW);

    assertThat(raw.dump("docs")).isEqualTo(Map.of("a", json(a), "c", json(added)));
    assertThat(docs.scan()).containsExactly(A, NEW);
    return docs;
  }

  private void assertShownAndKept(VectorCollection docs, VectorRecord... records) {
    Map<String, JsonObject> before = raw.dump("docs");

    assertThat(docs.fetch(Stream.of(records).map(VectorRecord::id).toList()))
        .containsExactly(records);
    docs.upsert(docs.scan().toList());

    assertThat(raw.dump("docs")).isEqualTo(before);
  }

  private static void assertFinds(VectorCollection docs, Filter filter, String... ids) {
    assertThat(docs.search(Query.nearest(V, 9).where(filter)))
        .as("%s", filter)
        .map(Match::id)
        .containsExactly(ids);
    assertThat(docs.scan(filter)).as("%s", filter).map(VectorRecord::id).containsExactly(ids);
    assertThat(docs.count(filter)).as("%s", filter).isEqualTo(ids.length);
  }
}
