package dev.cistern.vector.internal.calls;

import static java.util.Objects.requireNonNull;

import dev.cistern.vector.LoadFailedException;
import dev.cistern.vector.LoadProgress;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.internal.http.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Loads records a chunk at a time, reading the next chunk while one is being written. Only one is
 * ever in flight, so a later record still replaces an earlier one with its id.
 */
final class BulkLoad {
  private static final int CHUNK_RECORDS = 4000;
  private static final long CHUNK_BYTES = 12L << 20;

  private final long start = System.nanoTime();
  private final Function<List<VectorRecord>, CompletableFuture<Void>> upsert;
  private final Consumer<LoadProgress> progress;
  private @Nullable CompletableFuture<Void> inFlight;
  private int inFlightRecords;
  private long written;

  BulkLoad(
      Function<List<VectorRecord>, CompletableFuture<Void>> upsert,
      Consumer<LoadProgress> progress) {
    this.upsert = upsert;
    this.progress = requireNonNull(progress, "progress");
  }

  /** Writes all the records, then runs {@code flush} if there were any. */
  long run(Iterator<VectorRecord> records, Runnable flush) {
    requireNonNull(records, "records");
    try {
      List<VectorRecord> chunk;
      do {
        try {
          chunk = nextChunk(records);
        } finally {
          finishChunk(); // also when the iterator fails, so that the count is true
        }
        if (!chunk.isEmpty()) {
          inFlightRecords = chunk.size();
          inFlight = upsert.apply(chunk);
        }
      } while (!chunk.isEmpty());
      if (written > 0) {
        flush.run();
      }
      return written;
    } catch (RuntimeException e) {
      throw new LoadFailedException(written, e);
    }
  }

  private void finishChunk() {
    if (inFlight != null) {
      Failures.await(inFlight);
      inFlight = null;
      written += inFlightRecords;
      progress.accept(new LoadProgress(written, Duration.ofNanos(System.nanoTime() - start)));
    }
  }

  private static List<VectorRecord> nextChunk(Iterator<VectorRecord> records) {
    List<VectorRecord> chunk = new ArrayList<>();
    long bytes = 0;
    while (chunk.size() < CHUNK_RECORDS && bytes < CHUNK_BYTES && records.hasNext()) {
      VectorRecord record = requireNonNull(records.next(), "the iterator gave a null record");
      chunk.add(record);
      bytes += (long) Float.BYTES * record.dimension() + Sizes.heapBytes(record.text().orElse(""));
      bytes += Sizes.heapBytes(record.id()) + Sizes.heapBytes(record.metadata());
    }
    return chunk;
  }
}
