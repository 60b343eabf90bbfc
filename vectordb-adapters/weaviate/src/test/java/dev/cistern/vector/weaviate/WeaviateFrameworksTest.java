package dev.cistern.vector.weaviate;

import static dev.cistern.vector.wiremock.Json.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.Filter;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.wiremock.FrameworkFixture;
import dev.cistern.vector.wiremock.RecordedServer;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

/** Classes as the real frameworks wrote them, which go on using them. */
class WeaviateFrameworksTest extends WeaviateFixture {
  private static final float[] FOUR = {1, 1, 1, 1};

  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("weaviate");

  @Override
  RecordedServer server() {
    return SERVER;
  }

  @Test
  void sharesLangChainsClass() throws IOException {
    assertShared("langchain");
  }

  @Test
  void sharesLlamaIndexsClass() throws IOException {
    assertShared("llamaindex");
  }

  @Test
  void sharesLangChain4jsClasses() throws IOException {
    assertShared("langchain4j", "langchain4j-flat", "langchain4j-bare");
  }

  @Test
  void sharesSpringAisClasses() throws IOException {
    assertShared("springai", "springai-bare");
  }

  @Test
  void addsOnlyPropertiesThatTheFrameworkWouldHave() throws IOException {
    VectorCollection docs = rebuild("langchain");
    Map<String, ?> metadata = Map.of("lang", " en", "page", 3, "_at", Instant.EPOCH);

    docs.upsert(new VectorRecord(uuid(1), FOUR, metadata, "new"));

    assertThat(stored(docs, 1))
        .isEqualTo(json("{'lang':' en','page':3,'_at':'1970-01-01T00:00:00Z','text':'new'}"));
    for (VectorRecord unreadable :
        List.of(
            new VectorRecord("no uuid", FOUR),
            new VectorRecord(uuid(2), FOUR, Map.of("Title", "a")),
            new VectorRecord(uuid(2), FOUR, Map.of("author", Map.of("last name", "a"))),
            new VectorRecord(uuid(2), FOUR, Map.of("empty", Map.of())),
            new VectorRecord(uuid(2), FOUR, Map.of("at", Map.of("latitude", 1, "longitude", 2))))) {
      assertThatThrownBy(() -> docs.upsert(unreadable))
          .isInstanceOf(UnsupportedFeatureException.class);
    }
    assertThat(raw("GET", "/v1/schema/" + docs.name(), "").toString())
        .doesNotContain("cistern", "\"field\"");
  }

  @Test
  void writesANewKeyAmongLangChain4jsMetadata() throws IOException {
    VectorCollection docs = rebuild("langchain4j");
    String checksum = "9E107D9D372BB6826BD81D3542A419D6";

    docs.upsert(new VectorRecord(uuid(1), FOUR, Map.of("md5", checksum)));

    assertThat(stored(docs, 1))
        .isEqualTo(json("{'_metadata':{'md5':'" + checksum + "'},'text':''}"));
    assertThat(docs.scan(Filter.eq("md5", checksum)).map(VectorRecord::id))
        .containsExactly(uuid(1));
  }

  /** The server's auto-schema has changed the names and the types of the copies. */
  @Test
  void filtersLlamaIndexsMetadataAsItIsShown() throws IOException {
    VectorCollection docs = rebuild("llamaindex");
    String checksum = "9E107D9D372BB6826BD81D3542A419D6";
    String day = "2024-01-01T01:00:00.000+01:00";
    for (String property : List.of("'md5','dataType':['uuid']", "'day','dataType':['date']")) {
      raw("POST", "/v1/schema/" + docs.name() + "/properties", "{'name':" + property + "}");
    }
    VectorRecord record =
        new VectorRecord(
            uuid(1), FOUR, new TreeMap<>(Map.of("Page", 7, "md5", checksum, "day", day)), "new");

    docs.upsert(record);

    assertThat(stored(docs, 1).get("page").asInt()).isEqualTo(7);
    for (String field : record.metadata().keySet()) {
      assertThat(docs.scan(Filter.eq(field, record.metadata().get(field)))).containsExactly(record);
    }
    assertThat(docs.count(Filter.gt("day", "2023"))).isOne();
    assertThat(docs.count(Filter.eq("page", 7))).isZero();
    assertThat(docs.count(Filter.eq("day", "2024-01-01T00:00:00Z"))).isZero();
    docs.upsert(new VectorRecord(uuid(1), FOUR));
    assertThat(stored(docs, 1).propertyNames()).doesNotContain("page", "md5", "day");
  }

  private void assertShared(String... names) throws IOException {
    for (String name : names) {
      FrameworkFixture fixture = FrameworkFixture.named(name);
      fixture.rebuild(other.connection());
      fixture.assertShared(store, () -> other.dump(fixture.collection()));
      store.dropCollection(fixture.collection());
    }
  }

  private VectorCollection rebuild(String name) throws IOException {
    FrameworkFixture fixture = FrameworkFixture.named(name);
    fixture.rebuild(other.connection());
    return store.collection(fixture.collection());
  }

  private JsonNode stored(VectorCollection docs, int number) {
    return other.dump(docs.name()).get(uuid(number)).get("properties");
  }
}
