package dev.cistern.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ShardsTest {
  private static final float[] V = {1, 1};

  private final MemoryCollection first = new MemoryCollection();
  private final MemoryCollection second = new MemoryCollection();
  private final List<VectorStore> stores =
      List.of(
          first.store("memory"), second.store("memory"), new MemoryCollection().store("memory"));

  @AfterEach
  void close() {
    stores.forEach(VectorStore::close);
  }

  @Test
  void anotherOrderOrNumberIsNoticedBeforeAnyCallById() {
    List<VectorRecord> records =
        IntStream.range(0, 20).mapToObj(i -> new VectorRecord("r" + i, V)).toList();
    List<String> ids = records.stream().map(VectorRecord::id).toList();
    sharded(0, 1).namespace("team").upsert(records);

    for (VectorCollection wrong : List.of(sharded(1, 0), sharded(0, 1, 2))) {
      VectorCollection team = wrong.namespace("team");
      for (Runnable call :
          List.<Runnable>of(
              () -> team.upsert(records), () -> team.fetch(ids), () -> team.delete(ids))) {
        assertThatThrownBy(call::run)
            .isInstanceOf(InvalidInputException.class)
            .hasMessageContaining("same order");
      }
      assertThat(team.scan()).containsExactlyInAnyOrderElementsOf(records);
    }
    assertThat(sharded(0, 1).namespace("team").fetch("r0")).isPresent();
  }

  @Test
  void aNegatedFieldNeedsToBeOnOneShardOnly() {
    VectorCollection docs = sharded(0, 1);
    docs.upsert(
        List.of(new VectorRecord("a", V, Map.of("tenant", "acme")), new VectorRecord("d", V)));
    assertThat(List.of(first.rows, second.rows)).allMatch(rows -> rows.size() == 1);

    for (Filter mistake : List.of(Filter.ne("tennant", "acme"), Filter.ALL)) {
      assertThatThrownBy(() -> docs.deleteWhere(mistake)).isInstanceOf(InvalidInputException.class);
    }
    assertThat(docs.count()).isEqualTo(2);
    docs.deleteWhere(Filter.ne("tenant", "acme"));
    assertThat(docs.scan()).map(VectorRecord::id).containsExactly("a");
  }

  @Test
  void aCallByIdNeedsOnlyItsOwnShard() {
    sharded(0, 1).upsert(List.of(new VectorRecord("a", V), new VectorRecord("d", V)));
    VectorCollection docs = sharded(0, 1);
    stores.get(1).close();

    assertThat(docs.fetch("a")).isPresent();
  }

  private VectorCollection sharded(int... order) {
    return VectorStores.sharded(IntStream.of(order).mapToObj(stores::get).toList())
        .collection("docs");
  }
}
