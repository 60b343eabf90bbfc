package dev.cistern.benchmarks.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CpuSnapshotTest {
  private static final CpuSnapshot START =
      new CpuSnapshot(Map.of(1L, 100L, 2L, 50L), Set.of(), 0, OptionalLong.of(0));

  @Test
  void countsLiveThreadsButNotTheRelay() {
    CpuSnapshot end =
        new CpuSnapshot(
            Map.of(1L, 110L, 2L, 50L, 3L, 7L, 4L, 900L), Set.of(4L), 0, OptionalLong.of(33));

    assertThat(end.nanosSince(START)).isEqualTo(10 + 7);
  }

  @Test
  void countsWhatEndedThreadsUsedAfterTheStart() {
    // Thread 2 ended at 80, and another came and went, having used 5.
    CpuSnapshot end = new CpuSnapshot(Map.of(1L, 110L), Set.of(), 2, OptionalLong.of(80 + 5));

    assertThat(end.nanosSince(START)).isEqualTo(10 + 30 + 5);
  }
}
