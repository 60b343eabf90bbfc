package dev.cistern.vector.opensearch;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Framework;
import dev.cistern.vector.Metric;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.spi.Trees;
import dev.cistern.vector.wiremock.FrameworkFixture;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Indexes as the four frameworks wrote them. */
class FrameworkFixturesTest extends IndexTest {
  @ParameterizedTest
  @ValueSource(strings = {"langchain", "llamaindex", "langchain4j", "springai"})
  void anIndexOpensAsItsFrameworkShowsIt(String framework) throws IOException {
    FrameworkFixture fixture = FrameworkFixture.named(framework);
    name = fixture.collection();
    fixture.rebuild(store);

    fixture.assertShared(store, () -> other.dump(name));
  }

  @ParameterizedTest
  @CsvSource({
    "langchain, vector_field metadata text, EUCLIDEAN",
    "llamaindex, embedding metadata content, EUCLIDEAN",
    "langchain4j, vector metadata text, COSINE",
    "springai, embedding metadata content id, COSINE"
  })
  void anIndexThatIsStillEmptyIsWrittenInItsFrameworksLayout(
      String framework, String keys, Metric metric) throws IOException {
    FrameworkFixture fixture = FrameworkFixture.named(framework);
    name = fixture.collection();
    JsonObject index = Trees.object(Trees.objects(fixture.json(), "requests").get(0), "body");
    // What the server mapped by itself is not there before the first document.
    Trees.object(index, "mappings", "properties")
        .entrySet()
        .removeIf(
            it -> it.getKey().equals("metadata") || it.getValue().getAsJsonObject().has("fields"));
    other.send("PUT", name, index.toString());
    VectorCollection docs = store.collection(name);

    docs.upsert(new VectorRecord("c", new float[] {1, 0, 0, 0}, Map.of("tenant", "acme"), "Hi"));

    assertThat(other.dump(name).get("c").keySet()).containsExactlyInAnyOrder(keys.split(" "));
    assertThat(docs.info().metric()).isEqualTo(metric);
    assertThat(store.collection(name, FieldNames.of(Framework.NONE)).info().metric())
        .isEqualTo(Metric.EUCLIDEAN);
  }
}
