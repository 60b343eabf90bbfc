package dev.cistern.benchmarks.vector;

import java.io.IOException;
import java.util.List;

/** Gives a rival what Cistern does by itself: a large write goes in batches, four at a time. */
final class ParallelBatches implements Client {
  private static final int IN_FLIGHT = 4;

  private final Client rival;
  private final int batchSize;
  private final Lanes lanes = new Lanes();

  ParallelBatches(Client rival, int batchSize) {
    this.rival = rival;
    this.batchSize = batchSize;
  }

  @Override
  public List<?> search(float[] vector) throws IOException {
    return rival.search(vector);
  }

  @Override
  public Hit closest(float[] vector) {
    return rival.closest(vector);
  }

  @Override
  public void load(Corpus corpus, int first, int count) {
    lanes.run(IN_FLIGHT, first, count, batchSize, (from, size) -> rival.load(corpus, from, size));
  }

  @Override
  public void close() {
    lanes.close();
    rival.close();
  }
}
