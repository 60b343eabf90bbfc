package dev.cistern.benchmarks.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CpuSnapshotTest {
  // Threads 1 and 2 are Java's, and 9 is the JIT compiler.
  private static final CpuSnapshot START =
      new CpuSnapshot(
          Map.of(1L, 100L, 2L, 50L), Set.of(), 0, Map.of(1L, 100L, 2L, 50L, 9L, 500L), 650);

  @Test
  void countsLiveThreadsButNotTheRelay() {
    Map<Long, Long> threads = Map.of(1L, 110L, 2L, 50L, 3L, 7L, 4L, 900L);
    CpuSnapshot end = new CpuSnapshot(threads, Set.of(4L), 0, threads, 2000);

    assertThat(end.nanosSince(START)).isEqualTo(10 + 7);
  }

  @Test
  void countsWhatEndedThreadsUsedAfterTheStart() {
    // Thread 2 ended at 80, and another came and went, having used 5.
    CpuSnapshot end =
        new CpuSnapshot(
            Map.of(1L, 110L), Set.of(), 2, Map.of(1L, 110L, 9L, 700L), 110 + 700 + 80 + 5);

    assertThat(end.nanosSince(START)).isEqualTo(10 + 30 + 5);
  }

  @Test
  void tellsAnOlderThreadsLastWorkFromRounding() {
    Map<Long, Long> live = Map.of(1L, 100L);
    Map<Long, Long> all = Map.of(1L, 100L, 9L, 500L);

    assertThat(new CpuSnapshot(live, Set.of(), 1, all, 650 + 10_000_000).nanosSince(START))
        .isZero();
    assertThat(new CpuSnapshot(live, Set.of(), 1, all, 650 + 30_000_000).nanosSince(START))
        .isEqualTo(30_000_000);
  }

  @Test
  void leavesOutThePastOfACompilerThreadThatHasEnded() {
    CpuSnapshot end = new CpuSnapshot(Map.of(1L, 110L), Set.of(), 2, Map.of(1L, 110L), 660);

    assertThat(end.nanosSince(START)).isEqualTo(10);
  }
}
