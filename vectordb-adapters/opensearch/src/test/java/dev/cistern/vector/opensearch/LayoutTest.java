package dev.cistern.vector.opensearch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Metric;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.Visibility;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The stored format of new indexes. */
class LayoutTest extends IndexTest {
  @Test
  void documentsAreStoredInAFixedForm() {
    VectorCollection docs = store.createCollection(name, 2, Metric.COSINE);
    docs.namespace("team")
        .upsert(new VectorRecord("doc-1", new float[] {1, 2}, Map.of("x", 1), "Hi"));

    assertThat(
            store
                .request(RawRequest.get(name + "/_source/313c1286-0385-8c15-b3ef-6cfcffd48359"))
                .body())
        .isEqualTo(
            """
            {"key":"313c1286-0385-8c15-b3ef-6cfcffd48359","vector":[1.0,2.0],"text":"Hi",\
            "metadata":{"x":1,"cistern_id":"doc-1","cistern_ns":"team","cistern_scoped":true},\
            "terms":["1:xnbff0000000000000000","10:cistern_idsdoc-1","10:cistern_nssteam",\
            "14:cistern_scopedbtrue"]}""");
  }

  @Test
  void anIdThatEqualsAnothersMappingIsADifferentRecord() {
    VectorCollection docs = store.createCollection(name, 2, Metric.COSINE);
    docs.namespace("team").upsert(new VectorRecord("doc-1", new float[] {1, 2}));

    docs.upsert(new VectorRecord("313c1286-0385-8c15-b3ef-6cfcffd48359", new float[] {3, 4}));
    docs.delete("313c1286-0385-8c15-b3ef-6cfcffd48359");

    assertThat(docs.namespace("team").fetch("doc-1").orElseThrow().vector()).containsExactly(1, 2);
  }

  @Test
  void nestedValuesAndListsBecomeTermsUnderDottedNames() {
    Object value = List.of(Map.of("b", List.of(true, List.of("inner"))), "x");
    store.createCollection(name, 2, Metric.COSINE).upsert(record("r", Map.of("a", value)));

    assertThat(other.dump(name).get("r").get("terms"))
        .isEqualTo(RawClient.json("['3:a.bbtrue','1:asx']"));
  }

  @Test
  void longStringsAndNamesStillFilterExactly() {
    VectorCollection docs = store.createCollection(name, 2, Metric.COSINE);
    String field = "名".repeat(400);
    String start = "😀".repeat(20_000);
    docs.upsert(
        Stream.of("a", "b")
            .map(id -> new VectorRecord(id, new float[] {1, 2}, Map.of(field, start + id)))
            .toList());

    assertThat(docs.scan(Filter.eq(field, start + "b")).map(VectorRecord::id)).containsExactly("b");
    assertThat(docs.count(Filter.gt(field, "😀".repeat(127)))).isEqualTo(2);
    assertFinds(docs, Filter.gt(field, start + "a"), "b");
  }

  @Test
  void aDeleteByFilterSeesWritesThatAreNotVisibleYet() {
    VectorCollection docs = store.createCollection(name, 2, Metric.COSINE);
    docs.withVisibility(Visibility.EVENTUAL).upsert(new VectorRecord("a", new float[] {1, 2}));

    docs.deleteAll();

    assertThat(docs.fetch("a")).isEmpty();
  }
}
