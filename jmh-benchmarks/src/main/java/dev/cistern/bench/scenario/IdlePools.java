package dev.cistern.bench.scenario;

import dev.cistern.bench.strategy.Contender;
import dev.cistern.bench.strategy.Cost;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryUsage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** The threads and memory of many pools that were used once. "No pool" shows the JVM's own. */
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@OncePerFork
public class IdlePools extends Defaults {
  private static final Path LINUX_STATUS = Path.of("/proc/self/status");

  /** The pools, of one object each. */
  public static class Many extends AnyPool {
    @Param("10000")
    public int pools;

    /** How long the pools are left alone, for threads that were only needed at first to end. */
    @Param("5000")
    public long windowMillis;

    private final List<Contender<?>> open = new ArrayList<>();
  }

  @Benchmark
  public void footprint(Many many, Blackhole sink) throws Exception {
    Memory before = Memory.afterCollection();
    for (int i = 0; i < many.pools; i++) {
      Contender<?> pool = many.strategy.open(many.spec(1));
      pool.cycle(Cost.NONE, sink);
      many.open.add(pool);
    }
    TimeUnit.MILLISECONDS.sleep(many.windowMillis);
    Memory after = Memory.afterCollection();
    Readings.record(
        Readings.THREADS, ManagementFactory.getThreadMXBean().getThreadCount(), "threads");
    Readings.record(Readings.HEAP, (after.heap - before.heap) / 1e6, "MB");
    if (before.outsideHeap.isPresent()) {
      long growth = after.outsideHeap.orElseThrow() - before.outsideHeap.orElseThrow();
      Readings.record(Readings.OUTSIDE_HEAP, growth / 1e6, "MB");
    }
  }

  /** Bytes in use. Threads' stacks are outside the heap, where only Linux is asked. */
  private record Memory(long heap, OptionalLong outsideHeap) {
    static Memory afterCollection() throws IOException {
      System.gc();
      MemoryUsage heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage();
      List<String> status =
          Files.exists(LINUX_STATUS) ? Files.readAllLines(LINUX_STATUS) : List.of();
      // The fork touches its heap beforehand, so all that is committed is resident.
      return new Memory(
          heap.getUsed(),
          status.stream()
              .filter(line -> line.startsWith("RssAnon:"))
              .mapToLong(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")))
              .map(resident -> resident - heap.getCommitted())
              .findAny());
    }
  }
}
