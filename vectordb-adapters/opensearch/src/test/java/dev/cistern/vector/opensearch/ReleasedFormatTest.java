package dev.cistern.vector.opensearch;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.cistern.vector.Filter;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.wiremock.FrameworkFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Indexes as commit 2d79ac3 left them on a real node, rebuilt from their stored bytes. */
class ReleasedFormatTest extends IndexTest {
  private static final String LONG_ID = "x".repeat(700);
  private static final Map<String, Object> RICH =
      Map.of(
          "wide",
          9007199254740993L,
          "real",
          0.1 + 0.2,
          "round",
          5.0,
          "ok",
          true,
          "tags",
          List.of("a", "b c"),
          "none",
          List.of(),
          "file.name",
          "it's \"größe\"",
          "n".repeat(70),
          "😀".repeat(200),
          "at",
          "2031-04-17T10:00:00Z");

  @Test
  void itsOwnIndexIsShownFilteredAndRewrittenAsItWas() throws IOException {
    VectorCollection docs = rebuild("own");
    VectorCollection team = docs.namespace("team");
    VectorRecord rich = new VectorRecord("rich", new float[] {0.1f, 2}, RICH, "Grüße\n");
    List<VectorRecord> records = List.of(rich, record(LONG_ID, Map.of()));

    assertThat(docs.scan()).containsExactlyInAnyOrderElementsOf(records);
    assertThat(team.scan()).containsExactly(rich);
    RICH.forEach(
        (field, value) -> {
          for (Object element : value instanceof List<?> list ? list : List.of(value)) {
            assertFinds(team, Filter.eq(field, element), "rich");
            assertFinds(docs, Filter.ne(field, element), LONG_ID);
            if (!(element instanceof Boolean)) {
              assertFinds(docs, Filter.gte(field, element), "rich");
            }
          }
        });
    Object stored = other.dump(name);
    docs.upsert(docs.fetch(List.of("rich", LONG_ID)));
    team.upsert(team.fetch(List.of("rich")));
    assertThat(other.dump(name)).isEqualTo(stored);
  }

  @Test
  void whatItWroteIntoAFrameworksIndexIsFoundAndMendedByAChange() throws IOException {
    VectorCollection docs = rebuild("into-langchain4j");
    float[] vector = {1, 1, 0, 0};
    VectorRecord top = new VectorRecord("top", vector, Map.of("tenant", "acme"), "At the top");
    VectorRecord dotted = new VectorRecord("dotted", vector, Map.of("tenant", "acme"), "By dots");

    assertThat(docs.fetch(List.of("top", "dotted"))).containsExactly(top, dotted);
    docs.deleteWhere(Filter.ne("tenant", "acme"));
    assertFinds(docs, Filter.ALL, "a", "top", "dotted");
    assertFinds(docs, Filter.eq("tenant", "acme"), "a", "top", "dotted");

    docs.upsert(top.withText("Mended"));
    assertThat(other.dump(name).get("top"))
        .isEqualTo(
            RawClient.json("{'vector':[1,1,0,0],'text':'Mended','metadata':{'tenant':'acme'}}"));
  }

  @Test
  void whatItWroteIntoAnyOtherIndexIsShownWithItsDotsAsMaps() throws IOException {
    VectorCollection docs = rebuild("into-other");

    assertThat(docs.fetch(LONG_ID))
        .contains(record(LONG_ID, Map.of("file", Map.of("name", "a"), "n", 1)).withText("Hi"));
    assertFinds(docs, Filter.eq("file.name", "a"), LONG_ID);
  }

  private VectorCollection rebuild(String file) throws IOException {
    String json = Files.readString(Path.of("src/test/released", file + ".json"));
    FrameworkFixture fixture = new FrameworkFixture(JsonParser.parseString(json).getAsJsonObject());
    name = fixture.collection();
    fixture.rebuild(store);
    return store.collection(name);
  }
}
