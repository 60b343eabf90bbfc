package dev.cistern.vector.qdrant;

import static dev.cistern.vector.wiremock.Json.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.Filter;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Query;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.wiremock.FrameworkFixture;
import dev.cistern.vector.wiremock.RecordedServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Collections that other clients made, and still use. */
class QdrantOtherClientsTest extends RecordedQdrant {
  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("qdrant");

  private static final String A = "00000000-0000-4000-8000-00000000000a";
  private static final float[] FOUR = {1, 0, 0, 0};
  private static final Filter ACME = Filter.eq("tenant", "acme");

  private String rebuilt = "docs";

  QdrantOtherClientsTest() {
    super(SERVER);
  }

  @AfterEach
  void dropFixture() {
    store.dropCollection(rebuilt);
  }

  @Test
  void langChain() throws IOException {
    rebuild("langchain").assertShared(store, this::dump);
  }

  @Test
  void llamaIndex() throws IOException {
    rebuild("llamaindex").assertShared(store, this::dump);
  }

  @Test
  void langChain4j() throws IOException {
    rebuild("langchain4j").assertShared(store, this::dump);
  }

  @Test
  void springAi() throws IOException {
    rebuild("springai").assertShared(store, this::dump);
  }

  @Test
  void aNewRecordLiesAsLangChainReadsItAndNamespacesAreRefused() throws IOException {
    rebuild("langchain");
    VectorCollection docs = store.collection(rebuilt);

    docs.upsert(new VectorRecord("7", FOUR, Map.of("tenant", "acme", "big", 1e18), "hi"));

    assertThat(dump().get("7").get("payload"))
        .isEqualTo(json("{'page_content':'hi','metadata':{'tenant':'acme','big':1e18}}"));
    assertThatThrownBy(() -> docs.namespace("a")).isInstanceOf(UnsupportedFeatureException.class);
  }

  @Test
  void aDecimalThatTheServerWouldChangeIsRefusedInAFrameworksCollection() throws IOException {
    rebuild("langchain");
    VectorCollection docs = store.collection(rebuilt);
    VectorRecord kept = new VectorRecord("1", FOUR, Map.of("n", List.of(0.1 + 0.2, -0.0)));
    VectorRecord lost = new VectorRecord("2", FOUR, Map.of("n", List.of(0.9999999999999999)));

    assertThatThrownBy(() -> docs.upsert(List.of(kept, lost)))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining("metadata.n.0");
    assertThat(docs.count()).isEqualTo(4);

    docs.upsert(kept);
    assertThat(docs.fetch("1")).contains(kept);
  }

  @Test
  void langChainInStrictModeNeedsOnlyTheIndexThatItUsesItself() throws IOException {
    FrameworkFixture fixture = rebuild("langchain");
    demandIndexesAndIndexTenants();
    VectorCollection docs = store.collection(rebuilt);

    assertThat(docs.count()).isEqualTo(4);
    assertThat(docs.scan(Filter.not(ACME))).hasSize(2);
    assertThatThrownBy(() -> docs.count(Filter.eq("year", 2024)))
        .hasMessageContainingAll("Index required", "metadata.year");
    assertThatThrownBy(() -> docs.deleteWhere(Filter.ne("tennant", "acme")))
        .isInstanceOf(InvalidInputException.class);
    fixture.assertShared(store, this::dump);
    docs.delete(A);
    assertThat(docs.count(ACME)).isEqualTo(1);
    docs.deleteAll();
    assertThat(docs.count()).isZero();
  }

  @Test
  void aRecordOutsideLangChainsLayoutIsFoundInStrictMode() throws IOException {
    rebuild("langchain");
    raw(
        "PUT",
        "/collections/" + rebuilt + "/points?wait=true",
        "{'points':[{'id':1,'vector':[1,0,0,0],'payload':{'tenant':'acme'}}]}");
    demandIndexesAndIndexTenants();
    VectorCollection docs = store.collection(rebuilt);

    assertThat(docs.search(Query.nearest(FOUR, 9).where(ACME))).hasSize(3);
    docs.deleteWhere(Filter.not(ACME));
    assertThat(docs.count(ACME)).isEqualTo(3).isEqualTo(docs.count());
  }

  @Test
  void anEmptyHybridCollectionIsKnownByItsVectors() {
    docs("{'vectors':{'':" + EUCLID + "},'sparse_vectors':{'langchain-sparse':{}}}")
        .upsert(new VectorRecord("1", VECTOR, Map.of(), "hi"));
    assertThat(dump().get("1").at("/payload/page_content").asString()).isEqualTo("hi");
    store.dropCollection("docs");

    docs("{'vectors':{'text-dense':" + EUCLID + "}}").upsert(new VectorRecord(A, VECTOR));
    assertThat(dump().get(A).at("/payload/_node_content").asString()).contains(A);
  }

  @Test
  void anUpsertKeepsSecondSparseAndMultiVectors() {
    raw(
        "PUT",
        DOCS,
        "{'vectors':{'':"
            + EUCLID
            + ",'image':{'size':3,'distance':'Cosine'},"
            + "'tokens':{'size':1,'distance':'Dot','multivector_config':{'comparator':'max_sim'}}},"
            + "'sparse_vectors':{'words':{}}}");
    String others = "'words':{'indices':[7,4294967295],'values':[0.1,2.0]},'tokens':[[1.0],[0.3]]";
    raw(
        "PUT",
        POINTS + "?wait=true",
        "{'points':[{'id':1,'vector':{'':[1,0],'image':[1,2,3],"
            + others
            + "}},{'id':2,'vector':{'':[2,0]}}]}");
    Map<String, JsonNode> stored = dump();
    VectorCollection docs = store.collection("docs");

    docs.upsert(docs.scan().toList());
    assertThat(dump()).isEqualTo(stored);

    docs.upsert(new VectorRecord("1", VECTOR, Map.of("a", 1)));
    JsonNode image = stored.get("1").at("/vector/image");
    assertThat(dump().get("1").get("vector"))
        .isEqualTo(json("{'':[1.0,0.5],'image':" + image + "," + others + "}"));
  }

  @Test
  void listsAndMapsAreFilteredAsShownAndWrittenBackAsStored() {
    VectorCollection docs = docs();
    raw(
        "PUT",
        POINTS + "?wait=true",
        "{'points':[{'id':1,'vector':[1,0],'payload':"
            + "{'pages':[1,2,3],'file':{'size':1e18,'gone':null},'file.name':'a'}}]}");
    Map<String, JsonNode> stored = dump();

    docs.upsert(docs.scan(Filter.eq("pages", 2)).toList());

    assertThat(requests(POINTS).stream().filter(it -> it.getUrl().contains("wait"))).hasSize(2);
    assertThat(docs.count(Filter.ne("pages", 2))).isZero();
    assertThat(dump()).isEqualTo(stored);
  }

  /** Sent in their usual digits, some very large and very small ones would change again. */
  @Test
  void longDecimalsOutliveBeingWrittenBack() {
    VectorCollection docs = docs();
    List<BigDecimal> values =
        IntStream.range(0, 300)
            .mapToObj(i -> new BigDecimal(StrictMath.pow(1.3, i - 150)).round(new MathContext(17)))
            .toList();
    raw(
        "PUT",
        POINTS + "?wait=true",
        "{'points':[{'id':1,'vector':[1,0],'payload':{'n':" + values + "}}]}");
    List<VectorRecord> shown = docs.scan().toList();
    Map<String, JsonNode> stored = dump();

    docs.upsert(shown);

    assertThat(shown.get(0).metadata().get("n"))
        .isNotEqualTo(values.stream().map(BigDecimal::doubleValue).toList());
    assertThat(dump()).isEqualTo(stored);
  }

  private FrameworkFixture rebuild(String framework) throws IOException {
    FrameworkFixture fixture = FrameworkFixture.named(framework);
    rebuilt = fixture.collection();
    fixture.rebuild(otherClient);
    return fixture;
  }

  private void demandIndexesAndIndexTenants() {
    String path = "/collections/" + rebuilt;
    raw(
        "PUT",
        path + "/index?wait=true",
        "{'field_name':'metadata.tenant','field_schema':'keyword'}");
    raw("PATCH", path, "{'strict_mode_config':{'enabled':true," + ONLY_INDEXED + "}}");
  }

  private Map<String, JsonNode> dump() {
    return new RawQdrant(otherClient).dump(rebuilt);
  }
}
