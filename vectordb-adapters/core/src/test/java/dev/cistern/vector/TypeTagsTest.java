package dev.cistern.vector;

import static dev.cistern.vector.MemoryCollection.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonParser;
import dev.cistern.vector.spi.Traits;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The tags are a stored format. */
class TypeTagsTest {
  private static final Instant WHEN = Instant.parse("2031-04-17T12:00:00.5Z");

  private final MemoryCollection server = new MemoryCollection();
  private final VectorStore store = server.store("memory");

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void longsAreListedByTheirPaths() {
    server.traits.numbers(Traits.Numbers.AS_DOUBLES, field -> !field.equals("int"));
    Map<String, ?> metadata =
        new TreeMap<>(
            Map.of(
                "all",
                List.of(1L, 2L),
                "int",
                3L,
                "map",
                Map.of("n", 4L),
                "some",
                List.of(5.0, 6L)));
    upsert(metadata);
    assertThat(server.rows.get("a").fields())
        .containsEntry("cistern_longs", List.of("all", "map.n", "some.1"));

    server.put(
        "a",
        "{'all':[1.0,2.0],'int':3,'map':{'n':4.0},'some':[5.0,6.0],'cistern_longs':['all','map.n','some.1']}");
    assertThat(shown()).isEqualTo(metadata);
  }

  @Test
  void anInstantIsAStringWithItsSecondBesideIt() {
    upsert(Map.of("log", Map.of("at", WHEN)));

    assertThat(server.stored("a"))
        .isEqualTo(
            JsonParser.parseString(
                json(
                    "{'log':{'at':'2031-04-17T12:00:00.500Z'},'cistern_instant_log.at':1934193600}")));
    assertThat(shown()).isEqualTo(Map.of("log", Map.of("at", WHEN)));
  }

  @Test
  void aTagGivesWayToAnotherClientsChange() {
    server.put(
        "a",
        "{'x':0.3,'cistern_double_x':'0.30000000000000004','n':2.5,'cistern_longs':['n'],"
            + "'at':'2040-01-01T00:00:00Z','cistern_instant_at':1934193600}");

    store.collection("docs").deleteWhere(Filter.lte("at", WHEN));
    assertThat(shown()).isEqualTo(Map.of("x", 0.3, "n", 2.5, "at", "2040-01-01T00:00:00Z"));
  }

  @Test
  void anInstantThatNoTagCouldStandForIsRefused() {
    for (Map<String, ?> metadata :
        List.of(
            Map.of("at", List.of(WHEN)),
            Map.of("at", Instant.MAX),
            Map.of("at.x", WHEN, "at", Map.of("x", WHEN)))) {
      assertThatThrownBy(() -> upsert(metadata))
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContaining("field \"at");
    }
  }

  private void upsert(Map<String, ?> metadata) {
    store.collection("docs").upsert(new VectorRecord("a", new float[] {1, 1}, metadata));
  }

  private Map<String, Object> shown() {
    return store.collection("docs").fetch("a").orElseThrow().metadata();
  }
}
