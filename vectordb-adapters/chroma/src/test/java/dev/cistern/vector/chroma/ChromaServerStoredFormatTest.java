package dev.cistern.vector.chroma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Query;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Opens what commit 2d79ac3 stored. Each file is a real server's reply to a get of everything. */
@OnRealChroma
class ChromaServerStoredFormatTest extends RawChromaFixture {
  private static final List<VectorRecord> DEFAULT =
      List.of(
          new VectorRecord(
              "a/b 'c' é",
              new float[] {1, 2},
              Map.of(
                  "wide", 9007199254740993L, "whole", 5.0, "on", true, "tags", List.of("x", "y")),
              "Grüße,\n\"two\" lines"),
          new VectorRecord(
              "decimals",
              new float[] {3, 4},
              Map.of("pi", Math.PI, "near", Math.nextDown(1.0), "zero", -0.0, "huge", 1e300)),
          new VectorRecord(
              "00000000-0000-8c15-8000-000000000001",
              new float[] {5, 6},
              Map.of("file.name", "x", "with space", "", "größe", 3, "day", "2031-04-17T10:00:00Z"),
              ""),
          new VectorRecord("lost its text", new float[] {7, 8}));
  private static final List<VectorRecord> BLUE =
      List.of(new VectorRecord("decimals", new float[] {9, 1}, Map.of("pi", 0.1 + 0.2), "blue"));

  @Test
  void itsOwnCollectionOpensWhole() throws IOException {
    assertOpensWhole("configuration: {hnsw: {space: l2}}, metadata: {cistern_dimension: 2}");
  }

  @Test
  void soDoesOneThatAnotherClientMadeForIt() throws IOException {
    assertOpensWhole("metadata: null");
  }

  /** That commit marked a removed text with a boolean, on which LangChain4j's search fails. */
  @Test
  void aNewTextRemovesItsMarkerFromAFrameworksCollection() throws IOException {
    restore("metadata: {'hnsw:space': cosine}", "shared");
    VectorCollection docs = store.collection(name);
    VectorRecord marked = docs.fetch("lost its text").orElseThrow();

    docs.upsert(marked.withText("back"));

    assertThat(marked.text()).isEmpty();
    assertThat(raw.dump(name).get(marked.id())).startsWith(Map.of("tenant", "acme"), "back");
    assertThat(docs.fetch("decimals"))
        .contains(new VectorRecord("decimals", new float[] {0, 1}, Map.of("pi", Math.PI), "text"));
    assertThatThrownBy(() -> docs.namespace("blue"))
        .isInstanceOf(UnsupportedFeatureException.class);
  }

  private void assertOpensWhole(String settings) throws IOException {
    restore(settings, "own");
    VectorCollection docs = store.collection(name);
    Object stored = raw.dump(name);

    assertHolds(docs, DEFAULT);
    assertHolds(docs.namespace("blue"), BLUE);
    docs.upsert(DEFAULT);
    docs.namespace("blue").upsert(BLUE);

    assertThat(raw.dump(name)).isEqualTo(stored);
  }

  private void restore(String settings, String file) throws IOException {
    raw.create(name, settings);
    raw.call(
        name, "add", Files.readString(Path.of("src/test/stored", "2d79ac3-" + file + ".json")));
  }

  private static void assertHolds(VectorCollection docs, List<VectorRecord> records) {
    assertThat(docs.scan()).containsExactlyInAnyOrderElementsOf(records);
    assertThat(docs.fetch(records.stream().map(VectorRecord::id).toList())).isEqualTo(records);
    for (VectorRecord record : records) {
      record
          .metadata()
          .forEach(
              (field, value) -> {
                Object one = value instanceof List<?> list ? list.get(0) : value;
                Filter same = new Filter.Compare(field, Filter.Operator.EQ, one);
                assertThat(docs.search(Query.nearest(record.vector(), 9).where(same)))
                    .extracting(Match::id)
                    .containsExactly(record.id());
                assertThat(docs.count(Filter.not(same))).isEqualTo(records.size() - 1);
              });
    }
  }
}
