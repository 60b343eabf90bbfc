package dev.cistern.vector.pinecone;

import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static dev.cistern.vector.wiremock.Json.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Metric;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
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
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/**
 * Indexes of the frameworks and of an earlier version, on a model of Pinecone. The frameworks'
 * records follow their source.
 */
class PineconeLayoutsTest extends MockedPinecone {
  private static final String DEFAULT = "__default__";

  private final PineconeModel model = new PineconeModel();

  @BeforeEach
  void startEmpty() {
    MOCK.answer(any(anyUrl()).atPriority(1), model::answer);
    store.createCollection("docs", 2, Metric.EUCLIDEAN);
  }

  @ParameterizedTest
  @CsvSource({
    "text, __default__",
    "document_content, __default__",
    "text_segment, default",
    "text_segment, __default__"
  })
  void aFrameworkWithATextFieldReadsWhatIsWritten(String text, String namespace) {
    String record = "{'id':'%s','values':[1.0,0.5],'metadata':{'%s':'%s','tenant':'%s','year':%s}}";
    String a = record.formatted("a", text, "Refunds", "acme", 2024);
    model.put(namespace, a);
    model.put(namespace, record.formatted("b", text, "Shipping", "globex", 2023));
    IntStream.range(0, 12).forEach(i -> model.put("a" + i, "{'id':'other','values':[1,1]}"));
    VectorCollection docs = store.collection("docs");

    assertThat(docs.fetch("a"))
        .contains(
            new VectorRecord("a", VECTOR, Map.of("tenant", "acme", "year", 2024.0), "Refunds"));
    docs.upsert(docs.scan().toList());
    docs.deleteWhere(Filter.ne("tenant", "acme"));
    docs.upsert(new VectorRecord("c", VECTOR, Map.of("tenant", "x", "year", 1), "New"));

    assertThat(model.records(namespace))
        .containsExactly(json(a), json(record.formatted("c", text, "New", "x", 1)));
    assertThat(docs.count()).isEqualTo(2);
  }

  @Test
  void llamaIndexReadsWhatIsWritten() {
    String node =
        "{\"id_\": \"a\", \"metadata\": {\"year\": 2024}, \"text\": \"Refunds\","
            + " \"relationships\": {\"1\": {\"node_id\": \"manual\"}}}";
    String stored =
        "{'id':'manual#a','values':[1.0,0.5],'metadata':{'year':2024,'_node_type':'TextNode',"
            + "'doc_id':'manual','document_id':'manual','ref_doc_id':'manual',"
            + ("'_node_content':'" + node + "'}}");
    model.put(DEFAULT, stored);
    VectorCollection docs = store.collection("docs");
    VectorRecord shown = new VectorRecord("manual#a", VECTOR, Map.of("year", 2024), "Refunds");

    assertThat(docs.scan(Filter.eq("year", 2024))).containsExactly(shown);
    docs.upsert(shown);
    assertThat(model.records(DEFAULT)).containsExactly(json(stored));

    docs.upsert(new VectorRecord("manual#a", VECTOR, Map.of("tenant", "x"), "Changed"));
    JsonNode fields = model.records(DEFAULT).get(0).get("metadata");
    JsonNode changed = json(fields.get("_node_content").asString());
    assertThat(fields.propertyNames()).contains("tenant").doesNotContain("year");
    assertThat(fields.get("doc_id").asString()).isEqualTo("manual");
    assertThat(changed.get("metadata")).isEqualTo(json("{'tenant':'x'}"));
    assertThat(Stream.of("/id_", "/text", "/relationships/1/node_id"))
        .map(path -> changed.at(path).asString())
        .containsExactly("a", "Changed", "manual");
  }

  @Test
  void sparseValuesOutliveAnUpsert() {
    String record =
        "{'id':'a','values':[1.0,0.5],'sparseValues':{'indices':[4294967295],'values':[0.1]}%s}";
    model.put(DEFAULT, record.formatted(""));

    store.collection("docs").upsert(new VectorRecord("a", VECTOR, Map.of("k", "x")));

    assertThat(model.records(DEFAULT))
        .containsExactly(json(record.formatted(",'metadata':{'k':'x'}")));
  }

  @Test
  void soDoThoseThatNoReadHasMet() {
    store.dropCollection("docs");
    VectorCollection docs = store.createCollection("docs", 2, Metric.DOT_PRODUCT);
    docs.upsert(records("plain"));
    String record = "{'id':'a','values':[1.0,0.5],'sparseValues':{'indices':[7],'values':[0.1]}}";
    model.put(DEFAULT, record);

    docs.upsert(new VectorRecord("a", VECTOR));

    assertThat(model.records(DEFAULT)).contains(json(record));
  }

  /** The file holds the requests that version sent. */
  @Test
  void whatAnEarlierVersionStoredOpensWhole() throws IOException {
    for (String line : Files.readAllLines(Path.of("src/test/resources/stored-by-2d79ac3.jsonl"))) {
      String namespace = json(line).path("namespace").asString(DEFAULT);
      json(line).get("vectors").forEach(record -> model.put(namespace, record.toString()));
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
    VectorRecord rich = new VectorRecord("rich", VECTOR, metadata, "Grüße\nagain");
    List<VectorRecord> records =
        List.of(
            rich,
            new VectorRecord("é".repeat(257), VECTOR, Map.of("long", 1L << 53)),
            new VectorRecord("doc 1", VECTOR, Map.of(), ""));

    assertThat(docs.fetch(records.stream().map(VectorRecord::id).toList())).isEqualTo(records);
    assertThat(docs.scan()).containsExactlyInAnyOrderElementsOf(records);
    Stream.of("long", "whole", "decimal", "flag", "tags", "text", "a.b", "größe \"<x>\"", "day")
        .map(name -> Filter.eq(name, name.equals("tags") ? "b" : metadata.get(name)))
        .forEach(filter -> assertThat(docs.scan(filter)).as("%s", filter).containsExactly(rich));
    assertThat(docs.namespace("team blue").scan())
        .containsExactly(new VectorRecord("rich", VECTOR, Map.of("long", 8), "Blue"));
  }
}
