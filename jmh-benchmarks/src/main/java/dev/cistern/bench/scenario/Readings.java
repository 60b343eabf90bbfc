package dev.cistern.bench.scenario;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;

/**
 * Hands JMH the figures that benchmarks work out themselves, as secondary results. JMH's own
 * auxiliary counters would add them up over the iterations, where these need a mean and an error.
 */
public final class Readings implements InternalProfiler {
  /** All threads' cycles over the time of the whole iteration. */
  public static final String CYCLES = "cycles";

  /** The start of the names of the percentiles of the wait for an object. */
  public static final String WAIT = "wait.";

  public static final String TAIL_WAIT = WAIT + "p99.9";
  public static final String FAIR_WAIT = WAIT + "fair";
  public static final String NEVER_SERVED = "never.served";
  public static final String TOTAL_WAIT = "waiting";
  public static final String OBJECTS_LEFT = "objects.left";
  public static final String IDLE_CPU = "idle.cpu";

  public static final String STALE_LOANS = "stale.loans";
  public static final String HAND_OVERS = "hand.overs";

  public static final String OTHERS_SERVED = "others.served";
  public static final String OTHERS_SERVED_AT_WORST = OTHERS_SERVED + ".worst";
  public static final String OTHERS_SERVED_UNHINDERED = OTHERS_SERVED + ".unhindered";

  public static final String LAST_TIMEOUT = "last.timeout";
  public static final String LONGEST_WAIT = "longest.wait";
  public static final String NOT_TIMED_OUT = "not.timed.out";

  public static final String THREADS = "threads";
  public static final String HEAP = "heap";
  public static final String OUTSIDE_HEAP = "outside.heap";

  private static final Queue<ScalarResult> pending = new ConcurrentLinkedQueue<>();
  private static final AtomicLong iterationNanos = new AtomicLong();
  private static final AtomicLong emptyCalls = new AtomicLong();

  static void record(String name, double value, String unit) {
    pending.add(new ScalarResult(name, value, unit, AggregationPolicy.AVG));
  }

  /** Records a figure that is added up over the iterations. */
  static void recordSum(String name, double value, String unit) {
    pending.add(new ScalarResult(name, value, unit, AggregationPolicy.SUM));
  }

  /** Asks for {@link #CYCLES}. */
  static void iterationTook(long nanos) {
    iterationNanos.set(nanos);
  }

  /** Takes one call of the benchmark out of {@link #CYCLES}. */
  static void notACycle() {
    emptyCalls.incrementAndGet();
  }

  @Override
  public String getDescription() {
    return "Waits, object counts and CPU time that the pool benchmarks measure themselves";
  }

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
    pending.clear();
  }

  @Override
  public Collection<ScalarResult> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    long nanos = iterationNanos.getAndSet(0);
    if (nanos > 0) {
      double micros = nanos / (double) TimeUnit.MICROSECONDS.toNanos(1);
      long cycles = result.getMetadata().getAllOps() - emptyCalls.getAndSet(0);
      record(CYCLES, cycles / micros, "ops/us");
    }
    List<ScalarResult> readings = new ArrayList<>(pending);
    pending.clear();
    return readings;
  }
}
