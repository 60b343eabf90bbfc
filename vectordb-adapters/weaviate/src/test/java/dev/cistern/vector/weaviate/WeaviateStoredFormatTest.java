package dev.cistern.vector.weaviate;

import static dev.cistern.vector.wiremock.Json.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.Filter;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Metric;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.wiremock.RecordedServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** What is stored in Weaviate, as other clients and later releases find it. */
class WeaviateStoredFormatTest extends WeaviateFixture {
  private static final String DOC_1 = "97412884-0e30-8c15-9b36-f83daf897f75";
  private static final String TENANT = "cistern_c8687a08aa5d6ed2044328fa6a697ab8";
  private static final VectorRecord RECORD =
      new VectorRecord(
          "doc-1",
          V,
          Map.of("Title", " a\n", "d", 5.0, "id", true, "n", 1L << 53, "tags", List.of("", "x")),
          " chunk ");

  // The class and the object that version 1 of the format makes of that record.
  private static final String CLASS =
      """
      {'class':'Docs','description':'cistern: docs, 2 dimensions','vectorizer':'none',
       'vectorIndexConfig':{'distance':'l2-squared'},
       'multiTenancyConfig':{'enabled':true,'autoTenantCreation':true,'autoTenantActivation':true},
       'properties':[
        {'name':'cistern_id','dataType':['text'],'indexFilterable':false,'indexSearchable':false},
        {'name':'cistern_text','dataType':['text'],'indexFilterable':false,'indexSearchable':true},
        {'name':'cistern_longs','dataType':['text[]'],'indexFilterable':false,'indexSearchable':false},
        {'name':'cistern_k_5469746c65','dataType':['text'],'indexFilterable':true,
         'indexSearchable':false,'tokenization':'field','description':'cistern: exact text'},
        {'name':'d','dataType':['number'],'indexFilterable':true},
        {'name':'cistern_k_6964','dataType':['boolean'],'indexFilterable':true},
        {'name':'n','dataType':['number'],'indexFilterable':true},
        {'name':'tags','dataType':['text[]'],'indexFilterable':true,
         'indexSearchable':false,'tokenization':'field','description':'cistern: exact text'}]}
      """;
  private static final String PROPERTIES =
      """
      {'cistern_k_5469746c65':'\\u2060 a\\n\\u2060','d':5,'cistern_k_6964':true,'n':9007199254740992,
       'tags':['\\u2060\\u2060','x'],'cistern_id':'doc-1','cistern_text':' chunk ','cistern_longs':['n']}
      """;

  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("weaviate");

  @Override
  RecordedServer server() {
    return SERVER;
  }

  @Test
  void version1OpensWhole() {
    storeVersion1();

    VectorCollection docs = store.collection("docs").namespace("a b");
    assertThat(docs.info().dimension()).hasValue(2);
    assertThat(docs.fetch("doc-1")).contains(RECORD);
    assertThat(docs.scan(Filter.and(Filter.eq("Title", " a\n"), Filter.eq("tags", ""))))
        .containsExactly(RECORD);
  }

  @Test
  void everyNamespaceOfVersion1IsShownFilteredAndWrittenBackWhole() throws IOException {
    restoreWhatVersion1Stored();
    VectorCollection docs = store.collection("docs");
    Map<String, ?> metadata =
        Map.of(
            "Title",
            " a\n",
            "a.b",
            "dotted",
            "größe",
            3,
            "id",
            true,
            "n",
            1L << 53,
            "x",
            5.0,
            "tags",
            List.of("", "x"),
            "none",
            List.of(),
            "day",
            "2024-01-01T00:00:00Z");
    Object stored = other.dump("Docs", "&tenant=" + TENANT);

    for (VectorCollection view : List.of(docs, docs.namespace("team"), docs.namespace("a b"))) {
      String lang = view.namespace().orElse("it");
      List<VectorRecord> records =
          List.of(
              new VectorRecord(
                  uuid(1),
                  new float[] {0.1f, 1},
                  Map.of("n", 0.21291890726713458, "x", -7, "lang", lang)),
              new VectorRecord("doc-1", V, metadata, " chunk "));
      assertThat(view.scan()).isEqualTo(records);
      records.forEach(record -> assertFoundByEachField(view, record));
      view.upsert(records);
    }

    assertThat(other.dump("Docs", "&tenant=" + TENANT)).isEqualTo(stored);
  }

  @Test
  void whatVersion1WroteIntoOtherClientsClassesOpensWhole() throws IOException {
    restoreWhatVersion1Stored();
    Instant day = Instant.parse("2024-01-01T00:00:00Z");
    float[] vector = {2, 1};
    Map<String, ?> plain = Map.of("Title", " a", "n", 3, "time", 4, "lang", "", "day", day);
    Map<String, VectorRecord> records =
        Map.of(
            "Other", new VectorRecord("doc-2", vector, plain, "ours"),
            "Spring",
                new VectorRecord("doc-3", vector, Map.of("tenant", "acme", "year", 2020), "ours"));

    for (String name : List.of("Other", "Spring")) {
      VectorCollection docs = store.collection(name);
      VectorRecord record = records.get(name);
      Object stored = other.dump(name);
      assertThat(docs.fetch(record.id())).contains(record);
      assertFoundByEachField(docs, record);
      docs.upsert(docs.scan().toList());
      assertThat(other.dump(name)).isEqualTo(stored);
    }
  }

  @Test
  void writesWhatVersion1Wrote() {
    storeVersion1();
    JsonNode schema = raw("GET", "/v1/schema/Docs", "");
    store.dropCollection("docs");

    own().namespace("a b").upsert(RECORD);
    assertThat(raw("GET", "/v1/schema/Docs", "")).isEqualTo(schema);
    JsonNode object =
        raw("GET", "/v1/objects/Docs/" + DOC_1 + "?include=vector&tenant=" + TENANT, "");
    assertThat(object.get("properties")).isEqualTo(json(PROPERTIES));
    assertThat(object.get("vector")).isEqualTo(json("[1,0.5]"));
  }

  @Test
  void namesThatWeaviateWouldRefuseAreEncoded() {
    VectorCollection docs = own();
    docs.upsert(new VectorRecord(uuid(0), V, Map.of("lang", "a")));
    docs.upsert(new VectorRecord(uuid(1), V, Map.of("lAng", "a", "x_temp", "b", "a.b", "c")));

    assertThat(
            raw("GET", "/v1/objects/Docs/" + uuid(1) + "?tenant=cistern_default", "")
                .get("properties"))
        .isEqualTo(
            json("{'cistern_k_6c416e67':'a','cistern_k_785f74656d70':'b','cistern_k_612e62':'c'}"));
  }

  @Test
  void listsNamesAsTheyWereGiven() {
    own();
    foreignClass("Other", "cosine");

    assertThat(store.listCollections()).containsExactly("Other", "docs");
    assertThatThrownBy(() -> store.createCollection("a { b", 2, Metric.COSINE))
        .isInstanceOf(InvalidInputException.class);
  }

  private static void assertFoundByEachField(VectorCollection docs, VectorRecord record) {
    new TreeMap<>(record.metadata())
        .forEach(
            (field, value) -> {
              for (Object one : value instanceof List<?> list ? list : List.of(value)) {
                assertThat(docs.scan(Filter.eq(field, one))).as(field).containsExactly(record);
              }
            });
  }

  /** The file has the classes and objects as the server gave them after that version had run. */
  private void restoreWhatVersion1Stored() throws IOException {
    JsonNode stored = json(Files.readString(Path.of("src/test/stored/version1.json")));
    stored.get("classes").forEach(it -> raw("POST", "/v1/schema", it.toString()));
    raw("POST", "/v1/batch/objects", "{'objects':" + stored.get("objects") + "}");
  }

  private void storeVersion1() {
    raw("POST", "/v1/schema", CLASS);
    raw(
        "POST",
        "/v1/batch/objects",
        "{'objects':[{'class':'Docs','tenant':'%s','id':'%s','vector':[1,0.5],'properties':%s}]}"
            .formatted(TENANT, DOC_1, PROPERTIES));
  }
}
