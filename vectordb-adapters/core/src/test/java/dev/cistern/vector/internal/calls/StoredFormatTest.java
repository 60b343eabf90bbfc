package dev.cistern.vector.internal.calls;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.internal.values.StoredIds;
import dev.cistern.vector.spi.Reserved;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Users' data depends on these values. They were worked out apart from the code under test. */
class StoredFormatTest {
  @Test
  void mappedIdsAreFixed() {
    assertThat(StoredIds.map("", "doc-1")).isEqualTo("97412884-0e30-8c15-9b36-f83daf897f75");
    assertThat(StoredIds.map("team", "doc-1")).isEqualTo("313c1286-0385-8c15-b3ef-6cfcffd48359");
    assertThat(StoredIds.map("é", "日本")).isEqualTo("3f13ab96-bd98-8c15-8047-606ee228f3d1");
  }

  @Test
  void theBoundaryBetweenNamespaceAndIdCounts() {
    assertThat(StoredIds.map("ab", "c")).isNotEqualTo(StoredIds.map("a", "bc"));
  }

  @Test
  void onlyMappedIdsLookMapped() {
    assertThat(StoredIds.looksMapped(StoredIds.map("", "x"))).isTrue();
    assertThat(StoredIds.looksMapped("3f2504e0-4f89-41d3-9a0c-0305e82c3301")).isFalse();
  }

  @Test
  void reservedNamesAreFixed() {
    assertThat(
            List.of(
                Reserved.ID, Reserved.NAMESPACE, Reserved.SCOPED, Reserved.TEXT, Reserved.LONGS))
        .containsExactly(
            "cistern_id", "cistern_ns", "cistern_scoped", "cistern_text", "cistern_longs");
  }

  @Test
  void shardsAreFixed() {
    assertThat(ShardOrder.shardOf("doc-1", 7)).isEqualTo(1);
    assertThat(ShardOrder.shardOf("日本", 5)).isEqualTo(1);
    assertThat(Stream.of("a", "b", "c", "d").map(id -> ShardOrder.shardOf(id, 2)))
        .containsExactly(0, 0, 0, 1);
  }
}
