package dev.cistern.vector.weaviate;

import static dev.cistern.vector.wiremock.Json.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.FieldNames;
import dev.cistern.vector.PartialWriteException;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.wiremock.RecordedServer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** What an upsert keeps of another client's object, although a fetch does not show it. */
class WeaviateKeptPartsTest extends WeaviateFixture {
  private static final String FLAT = "{'vectorizer':{'none':{}},'vectorIndexType':'flat'}";

  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("weaviate");

  @Override
  RecordedServer server() {
    return SERVER;
  }

  @Test
  void referencesBlobsPlacesPhoneNumbersAndOffsets() {
    foreignClass(
        "Docs",
        "l2-squared",
        "{'name':'by','dataType':['Docs']}",
        "{'name':'image','dataType':['blob']}",
        "{'name':'place','dataType':['geoCoordinates']}",
        "{'name':'phone','dataType':['phoneNumber']}",
        "{'name':'file','dataType':['object'],'nestedProperties':[{'name':'scan','dataType':['blob']}]}");
    foreignObjects("Docs", "");
    foreignObjects(
        "Docs",
        "",
        """
        'by':[{'beacon':'weaviate://localhost/Docs/%s'}],'image':'aGk=','lang':'a',
        'place':{'latitude':52.366667,'longitude':4.9},'phone':{'input':'020 1234567','defaultCountry':'nl'},
        'day':'2024-01-01T01:00:00+01:00','days':['2024-01-01T02:00:00+02:00'],
        'file':{'scan':'aGk=','gone':null,'name':'a','seen':'2024-01-01T03:00:00+03:00'}
        """
            .formatted(uuid(0)));
    Map<String, JsonNode> stored = other.dump("Docs");
    VectorCollection docs = store.collection("docs");
    Instant day = Instant.parse("2024-01-01T00:00:00Z");
    Function<String, Map<String, ?>> metadata =
        it ->
            Map.of(
                "lang",
                it,
                "day",
                day,
                "days",
                List.of(day),
                "file",
                Map.of("name", it, "seen", day));
    VectorRecord shown = new VectorRecord(uuid(1), new float[] {1, 1}, metadata.apply("a"));
    assertThat(docs.fetch(uuid(1))).contains(shown);

    docs.upsert(docs.scan().toList());
    assertThat(other.dump("Docs")).isEqualTo(stored);

    docs.upsert(new VectorRecord(uuid(1), shown.vector(), metadata.apply("b")));
    stored
        .get(uuid(1))
        .withObject("/properties")
        .put("lang", "b")
        .withObject("/file")
        .put("name", "b");
    assertThat(other.dump("Docs")).isEqualTo(stored);
  }

  @Test
  void otherNamedVectors() {
    String several =
        "{'vectorizer':{'none':{}},'vectorIndexType':'hnsw','vectorIndexConfig':{'multivector':{'enabled':true}}}";
    raw(
        "POST",
        "/v1/schema",
        "{'class':'Docs','vectorConfig':{'a':%1$s,'b':%1$s,'c':%1$s,'d':%2$s}}"
            .formatted(FLAT, several));
    String vectors = "{'a':%s,'b':[0.1,2,3],'d':[[1,2],[3,4]]}";
    raw(
        "POST",
        "/v1/objects",
        "{'class':'Docs','id':'%s','vectors':%s}".formatted(uuid(0), vectors.formatted("[1,1]")));

    VectorCollection docs = store.collection("docs", FieldNames.DEFAULT.withVector("a"));

    docs.upsert(new VectorRecord(uuid(0), V, Map.of("lang", "en")));
    // With a blob in the schema, the old object is read in another way.
    raw("POST", "/v1/schema/Docs/properties", "{'name':'image','dataType':['blob']}");
    docs.upsert(new VectorRecord(uuid(0), V, Map.of("lang", "de")));

    assertThat(other.dump("Docs").get(uuid(0)).get("vectors"))
        .isEqualTo(json(vectors.formatted("[1,0.5]")));
  }

  @Test
  void aVectorThatWasAddedToOurOwnClass() {
    VectorCollection docs = own();
    docs.upsert(numbered(1));
    JsonNode schema = raw("GET", "/v1/schema/Docs", "");
    schema.withObject("/vectorConfig").set("b", json(FLAT));
    raw("PUT", "/v1/schema/Docs", schema.toString());
    VectorRecord ours = new VectorRecord(uuid(0), V);

    store.collection("docs", FieldNames.DEFAULT.withVector("b")).upsert(ours);
    docs.upsert(numbered(1));

    assertThat(docs.scan()).isEqualTo(numbered(1));
    JsonNode object = other.dump("Docs", "&tenant=cistern_default").get(uuid(0));
    assertThat(object.get("vectors")).isEqualTo(json("{'b':[1,0.5]}"));
  }

  @Test
  void aBlobsHashCannotBeKeptSoNothingIsWritten() {
    foreignClass("Docs", "l2-squared", "{'name':'image','dataType':['blobHash']}");
    foreignObjects("Docs", "", "'image':'aGk='");
    Map<String, JsonNode> stored = other.dump("Docs");

    assertThatThrownBy(() -> store.collection("docs").upsert(numbered(2)))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll(uuid(1), "\"image\"");
    assertThat(other.dump("Docs")).isEqualTo(stored);
  }

  @Test
  void aReferenceToADeletedObjectLeavesItsOwnerAsItIs() {
    foreignClass("Docs", "l2-squared", "{'name':'by','dataType':['Docs']}");
    foreignObjects("Docs", "");
    foreignObjects("Docs", "", "'by':[{'beacon':'weaviate://localhost/Docs/" + uuid(0) + "'}]");
    VectorCollection docs = store.collection("docs");
    docs.delete(uuid(0));
    Map<String, JsonNode> stored = other.dump("Docs");

    assertThatThrownBy(() -> docs.upsert(new VectorRecord(uuid(1), V)))
        .isInstanceOf(PartialWriteException.class)
        .hasMessageContaining(uuid(0));
    assertThat(other.dump("Docs")).isEqualTo(stored);
  }
}
