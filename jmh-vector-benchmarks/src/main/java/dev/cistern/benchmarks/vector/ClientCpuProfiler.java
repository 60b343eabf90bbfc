package dev.cistern.benchmarks.vector;

import static java.util.Objects.requireNonNullElseGet;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/**
 * Reports the CPU time that the benchmark's JVM spends on each operation, in all its Java threads.
 * The server runs in another process, so this is the client's own cost. The JIT compiler is left
 * out because its work ends, and it would count against whichever client has the most code.
 */
public final class ClientCpuProfiler implements InternalProfiler {
  static final String LABEL = "client.cpu";

  private static final AtomicReference<@Nullable CpuSnapshot> EARLY_END = new AtomicReference<>();

  private static volatile CpuSnapshot start = CpuSnapshot.take();

  /** Begins the measurement anew. JMH runs a set-up inside the first iteration. */
  static void restart() {
    EARLY_END.set(null);
    start = CpuSnapshot.take();
  }

  /** Ends the measurement now. JMH runs a tear-down inside the last iteration. */
  static void stop() {
    EARLY_END.set(CpuSnapshot.take());
  }

  @Override
  public String getDescription() {
    return "CPU time of all Java threads per operation";
  }

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
    restart();
  }

  @Override
  public Collection<ScalarResult> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    long nanos = requireNonNullElseGet(EARLY_END.get(), CpuSnapshot::take).nanosSince(start);
    double micros = nanos / 1000.0 / result.getMetadata().getAllOps();
    return List.of(new ScalarResult(LABEL, micros, "us/op", AggregationPolicy.AVG));
  }
}
