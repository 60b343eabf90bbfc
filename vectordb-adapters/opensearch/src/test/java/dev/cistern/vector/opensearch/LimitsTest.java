package dev.cistern.vector.opensearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters and replies beyond what the server or the store takes at once. */
class LimitsTest extends IndexTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void filtersAroundTheServersLimitsAreAnswered(boolean madeHere) {
    if (madeHere) {
      store.createCollection(name, 2, Metric.EUCLIDEAN);
    } else {
      create("", "", "'s':{'type':'keyword'},");
    }
    VectorCollection docs = store.collection(name);
    docs.upsert(
        List.of(
            record("in", Map.of("n", 1, "s", "s1")), record("out", Map.of("n", -1, "s", "s1"))));

    for (int pairs : List.of(82, 166, 249, 499, 600)) {
      Filter any =
          new Filter.Or(
              IntStream.range(0, pairs)
                  .mapToObj(n -> Filter.and(Filter.eq("n", n), Filter.eq("s", "s" + n)))
                  .toList());
      assertFinds(docs, any, "in");
      assertFinds(docs, Filter.not(any), "out");
    }
    Filter deep = Filter.eq("n", 1);
    for (int n = 2; n < 50; n++) {
      deep = Filter.or(Filter.and(deep, Filter.lt("n", n)), Filter.eq("n", n));
    }
    assertFinds(docs, deep, "in");
    assertThat(
            docs.count(Filter.in("s", IntStream.range(0, 70_000).mapToObj(n -> "s" + n).toList())))
        .isEqualTo(2);
  }

  @Test
  void aLowerLimitOnClausesIsNamed() {
    VectorCollection docs = store.createCollection(name, 2, Metric.EUCLIDEAN);
    docs.upsert(record("a", Map.of("n", 1)));
    Filter pairs =
        new Filter.Or(
            IntStream.range(0, 40)
                .mapToObj(n -> Filter.and(Filter.eq("n", n), Filter.eq("m", n)))
                .toList());
    String setting = "{'transient':{'indices.query.bool.max_clause_count':%s}}";

    other.send("PUT", "_cluster/settings", setting.formatted(50));
    try {
      for (Runnable call :
          List.<Runnable>of(
              () -> docs.count(pairs),
              () -> docs.search(Query.nearest(POINT, 1).where(pairs)),
              () -> docs.deleteWhere(pairs))) {
        assertThatThrownBy(call::run)
            .isInstanceOf(RequestRejectedException.class)
            .hasMessageContaining("max_clause_count");
      }
    } finally {
      other.send("PUT", "_cluster/settings", setting.formatted("null"));
    }
  }

  @Test
  void pagesShrinkToWhatAReplyMayHold() {
    List<VectorRecord> records =
        IntStream.range(10, 30)
            .mapToObj(i -> record("r" + i, Map.of()).withText(".".repeat(150_000)))
            .toList();
    store.createCollection(name, 2, Metric.EUCLIDEAN).load(records.iterator());

    try (VectorStore small = OpenSearch.builder(SharedNode.URL).maxResponseBytes(1 << 20).build()) {
      VectorCollection docs = small.collection(name);

      assertThat(docs.scan()).containsExactlyElementsOf(records);
      assertThat(docs.fetch(records.stream().map(VectorRecord::id).toList())).isEqualTo(records);
      assertThat(docs.search(Collections.nCopies(10, Query.nearest(POINT, 2)))).hasSize(10);
    }
  }
}
