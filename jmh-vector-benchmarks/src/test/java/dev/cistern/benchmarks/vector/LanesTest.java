package dev.cistern.benchmarks.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.Test;

class LanesTest {
  @Test
  void partsCoverTheRangeAndRunTogether() {
    Map<Integer, Integer> parts = new ConcurrentHashMap<>();
    Phaser allThree = new Phaser(3);
    try (Lanes lanes = new Lanes()) {
      lanes.run(
          4,
          10,
          25,
          10,
          (first, count) -> {
            allThree.arriveAndAwaitAdvance();
            parts.merge(first, count, Integer::sum);
          });
    }

    assertThat(parts).isEqualTo(Map.of(10, 10, 20, 10, 30, 5));
  }
}
