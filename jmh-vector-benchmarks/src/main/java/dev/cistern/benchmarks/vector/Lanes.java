package dev.cistern.benchmarks.vector;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Works through a range of records in parts, several parts at a time. */
final class Lanes implements AutoCloseable {
  /** The work on one part. */
  interface Work {
    void on(int first, int count);
  }

  private final ExecutorService threads = Executors.newCachedThreadPool();

  /** Returns when all parts are done. The calling thread is one of the lanes. */
  void run(int lanes, int first, int count, int partSize, Work work) {
    int end = first + count;
    AtomicInteger next = new AtomicInteger(first);
    Runnable lane =
        () -> {
          for (int at = next.getAndAdd(partSize); at < end; at = next.getAndAdd(partSize)) {
            work.on(at, Math.min(partSize, end - at));
          }
        };
    List<CompletableFuture<Void>> others = new ArrayList<>();
    for (int i = 1; i < lanes && i * partSize < count; i++) {
      others.add(CompletableFuture.runAsync(lane, threads));
    }
    lane.run();
    others.forEach(CompletableFuture::join);
  }

  @Override
  public void close() {
    threads.shutdown();
  }
}
