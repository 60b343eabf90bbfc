package dev.cistern.vector.internal.calls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.LoadFailedException;
import dev.cistern.vector.VectorRecord;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class BulkLoadTest {
  private final AtomicLong read = new AtomicLong();
  private final AtomicLong sent = new AtomicLong();

  @Test
  void readsOnlyAChunkAhead() {
    List<Long> reports = new ArrayList<>();
    BulkLoad load =
        new BulkLoad(
            chunk -> {
              assertThat(chunk.size() * 1536L * Float.BYTES).isLessThan(16 << 20);
              assertThat(read).hasValue(sent.addAndGet(chunk.size()));
              return CompletableFuture.completedFuture(null);
            },
            progress -> reports.add(progress.records()));

    assertThat(load.run(records(9000, -1), () -> reports.add(Long.MAX_VALUE))).isEqualTo(9000);
    assertThat(reports).isSorted().hasSizeGreaterThan(4).endsWith(9000L, Long.MAX_VALUE);
  }

  @Test
  void aFailingSourceReportsWhereToResume() {
    BulkLoad load =
        new BulkLoad(
            chunk -> CompletableFuture.runAsync(() -> sent.addAndGet(chunk.size())),
            progress -> {});

    LoadFailedException failure =
        catchThrowableOfType(
            LoadFailedException.class, () -> load.run(records(9000, 5000), () -> {}));

    assertThat(failure)
        .hasMessageContaining("r5000")
        .hasCauseInstanceOf(InvalidInputException.class);
    assertThat(failure.recordsWritten()).isPositive().isEqualTo(sent.get());
  }

  private Iterator<VectorRecord> records(int count, int bad) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return read.get() < count;
      }

      @Override
      public VectorRecord next() {
        long index = read.getAndIncrement();
        return new VectorRecord("r" + index, index == bad ? null : new float[1536]);
      }
    };
  }
}
