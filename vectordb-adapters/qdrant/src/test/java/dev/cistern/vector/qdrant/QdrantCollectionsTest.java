package dev.cistern.vector.qdrant;

import static dev.cistern.vector.wiremock.Json.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.cistern.vector.BadResponseException;
import dev.cistern.vector.CollectionExistsException;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.CollectionNotFoundException;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStores;
import dev.cistern.vector.wiremock.RecordedServer;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class QdrantCollectionsTest extends RecordedQdrant {
  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("qdrant");

  QdrantCollectionsTest() {
    super(SERVER);
  }

  @Test
  void createsACollectionThatFiltersOnAnyFieldAndIndexesNamespaces() {
    assertThat(store.createCollection("docs", 2, Metric.DOT_PRODUCT).info())
        .isEqualTo(new CollectionInfo("docs", OptionalInt.of(2), Metric.DOT_PRODUCT));

    JsonNode made = description();
    assertThat(made.at("/config/params/vectors")).isEqualTo(json("{'size':2,'distance':'Dot'}"));
    assertThat(made.at("/config/strict_mode_config"))
        .isEqualTo(json("{'unindexed_filtering_retrieve':true,'unindexed_filtering_update':true}"));
    assertThat(made.at("/payload_schema/cistern_ns/params"))
        .isEqualTo(json("{'type':'keyword','is_tenant':true}"));
    assertThat(made.at("/payload_schema/cistern_scoped/data_type").asString()).isEqualTo("bool");
  }

  @Test
  void itsOwnCollectionOpensWithoutReadingARecord() {
    store.createCollection("docs", 2, Metric.COSINE);

    store.collection("docs").namespace("blue").upsert(numbered(1));

    assertThat(requests(POINTS + "/scroll")).isEmpty();
    assertThat(requests(POINTS)).hasSize(1);
  }

  @Test
  void itsOwnCollectionKeepsNamespacesWhenItsStrictModeIsChanged() {
    store.createCollection("docs", 2, Metric.EUCLIDEAN).upsert(numbered(1));

    VectorCollection blue = strict(ONLY_INDEXED).namespace("blue");
    blue.upsert(numbered(2));

    assertThat(blue.count()).isEqualTo(2);
  }

  @Test
  void aReplicatedCollectionHasItsWritesOrdered() {
    String url =
        "qdrant+" + SERVER.url() + "?shards=2&replicationFactor=3&writeConsistencyFactor=2";
    try (VectorStore cluster = VectorStores.builder(url).apiKey(RecordedServer.KEY).build()) {
      VectorCollection docs = cluster.createCollection("docs", 2, Metric.COSINE);
      docs.upsert(numbered(2));
      docs.delete("1");
    }

    JsonNode params = description().at("/config/params");
    assertThat(Stream.of("shard_number", "replication_factor", "write_consistency_factor"))
        .map(name -> params.get(name).asInt())
        .containsExactly(2, 3, 2);
    assertThat(List.of(requests(POINTS).get(0), requests(POINTS + "/delete").get(0)))
        .map(request -> request.queryParameter("ordering").firstValue())
        .containsOnly("medium");
    assertThatThrownBy(() -> builder(SERVER.url()).replicationFactor(0).build())
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("replicationFactor");
  }

  @Test
  void takenAndIllegalNamesAreRefused() {
    docs();
    raw("POST", "/collections/aliases", "{'actions':[" + alias("docs") + "]}");

    for (String taken : List.of("docs", "live")) {
      assertThatThrownBy(() -> store.createCollection(taken, 2, Metric.COSINE))
          .isInstanceOf(CollectionExistsException.class);
    }
    assertThatThrownBy(() -> store.createCollection("a/b", 2, Metric.COSINE))
        .isInstanceOf(InvalidInputException.class);
  }

  @Test
  void namesAreEscaped() {
    store.createCollection("50% #1+", 2, Metric.COSINE);
    assertThat(store.listCollections()).containsExactly("50% #1+");

    store.dropCollection("50% #1+");
    assertThatThrownBy(() -> store.collection("50% #1+"))
        .isInstanceOf(CollectionNotFoundException.class);
  }

  @Test
  void droppingAnAliasIsRefused() {
    docs();
    raw("POST", "/collections/aliases", "{'actions':[" + alias("docs") + "]}");

    assertThatThrownBy(() -> store.dropCollection("live"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("alias");
  }

  @Test
  void aSearchFollowsAnAliasToAnotherMetric() {
    docs().upsert(numbered(3));
    store.createCollection("next", 2, Metric.DOT_PRODUCT).upsert(numbered(3));
    raw("POST", "/collections/aliases", "{'actions':[" + alias("docs") + "]}");
    VectorCollection live = store.collection("live");
    raw("POST", "/collections/aliases", "{'actions':[" + alias("next") + "]}");

    assertThat(live.search(Query.nearest(VECTOR, 2)))
        .extracting(Match::id, Match::score)
        .containsExactly(tuple("2", 2.0), tuple("1", 1.0));
    store.dropCollection("next");
  }

  @Test
  void usesTheNamedVectorAndTextOfAnotherClientsCollection() {
    raw("PUT", DOCS, "{'vectors':{'size':" + EUCLID + ",'image':{'size':1,'distance':'Dot'}}}");
    raw(
        "PUT",
        POINTS + "?wait=true",
        "{'points':[{'id':7,'vector':{'size':[1,0.5],'image':[3]},"
            + "'payload':{'body':'hi','a':{'b':1},'c':null}}]}");
    assertThatThrownBy(() -> store.collection("docs")).hasMessageContaining("[image, size]");
    VectorCollection docs =
        store.collection("docs", FieldNames.DEFAULT.withVector("size").withText("body"));

    docs.upsert(numbered(1));
    Match match = docs.search(Query.nearest(VECTOR, 1).withVectors()).get(0);

    assertThat(match.text()).contains("hi");
    assertThat(match.vector()).contains(VECTOR);
    assertThat(match.metadata()).isEqualTo(Map.of("a", Map.of("b", 1L)));
    assertThat(docs.fetch(List.of("0"))).isEqualTo(numbered(1));
  }

  @Test
  void collectionsWithOtherMeaningsAreRefused() {
    for (String vectors :
        List.of(
            "{'size':2,'distance':'Manhattan'}",
            "{'size':2,'distance':'Dot','multivector_config':{'comparator':'max_sim'}}",
            "{}")) {
      assertThatThrownBy(() -> docs("{'vectors':" + vectors + "}"))
          .isInstanceOf(UnsupportedFeatureException.class);
      store.dropCollection("docs");
    }
  }

  @Test
  void aUint8CollectionTakesBytesOnly() {
    VectorCollection docs = docs("{'vectors':{'size':2,'distance':'Dot','datatype':'uint8'}}");
    VectorRecord bytes = new VectorRecord("1", new float[] {0, 255});
    docs.upsert(bytes);

    assertRefused(docs, "uint8", 0.3f, 1);
    assertRefused(docs, "uint8", -1, 1);
    assertRefused(docs, "uint8", 256, 1);
    assertThat(docs.scan()).containsExactly(bytes);
  }

  @Test
  void aFloat16CollectionRoundsButNeverToInfinityOrNothing() {
    VectorCollection docs = docs("{'vectors':{'size':2,'distance':'Dot','datatype':'float16'}}");
    docs.upsert(new VectorRecord("1", new float[] {0.3f, 65_519}));

    assertRefused(docs, "float16", 1, -65_520);
    assertRefused(docs, "float16", 1e-9f, 0);
    assertThat(docs.fetch("1").orElseThrow().vector()).containsExactly(0.30004883f, 65_504);
  }

  @Test
  void aScoreThatOverflowsIsNamed() {
    VectorCollection docs = docs();
    docs.upsert(new VectorRecord("1", new float[] {3e38f, 0}));

    assertThatThrownBy(() -> docs.search(Query.nearest(VECTOR, 1)))
        .isInstanceOf(BadResponseException.class)
        .hasMessageContaining("overflowed");
  }

  private static void assertRefused(VectorCollection docs, String datatype, float... vector) {
    assertThatThrownBy(() -> docs.upsert(new VectorRecord("1", vector)))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining(datatype);
    assertThatThrownBy(() -> docs.search(Query.nearest(vector, 1)))
        .isInstanceOf(UnsupportedFeatureException.class);
  }

  private static String alias(String collection) {
    return "{'create_alias':{'alias_name':'live','collection_name':'" + collection + "'}}";
  }
}
