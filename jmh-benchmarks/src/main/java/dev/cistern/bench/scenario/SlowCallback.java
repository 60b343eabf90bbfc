package dev.cistern.bench.scenario;

import static dev.cistern.bench.scenario.Fixture.POOL;

import dev.cistern.bench.strategy.AsyncStrategy;
import dev.cistern.bench.strategy.Contender;
import dev.cistern.bench.strategy.Cost;
import java.util.concurrent.Future;
import org.apache.commons.math3.stat.StatUtils;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;

/** How long queued asynchronous borrowers wait when the callback of the first one blocks. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
public class SlowCallback extends Defaults {
  // Enough for the compiler to have finished after one iteration.
  private static final int QUICK_ROUNDS = 500;
  private static final int SLOW_ROUNDS = 21;

  @Param public AsyncStrategy strategy;

  @Param("16")
  public int size;

  @Param("100")
  public int others;

  @Param("sleep:20ms")
  public String hold;

  @Setup
  public void open() {
    Fixture.Installer.install(strategy.open(size), Cost.NONE);
  }

  @Benchmark
  @Warmup(iterations = 1)
  public void delay(Blackhole sink) throws Exception {
    double[] quick = rounds(QUICK_ROUNDS, Cost.NONE, sink);
    double[] slow = rounds(SLOW_ROUNDS, Cost.parse(hold), sink);
    Readings.record(Readings.OTHERS_SERVED, StatUtils.percentile(slow, 50), "ms");
    Readings.record(Readings.OTHERS_SERVED_AT_WORST, StatUtils.max(slow), "ms");
    Readings.record(Readings.OTHERS_SERVED_UNHINDERED, StatUtils.percentile(quick, 50), "ms");
  }

  private double[] rounds(int count, Cost firstHold, Blackhole sink) throws Exception {
    double[] millis = new double[count];
    for (int i = 0; i < count; i++) {
      millis[i] = nanosToServeOthers(firstHold, sink) / 1e6;
    }
    return millis;
  }

  private long nanosToServeOthers(Cost firstHold, Blackhole sink) throws Exception {
    Contender.Async<?> pool = (Contender.Async<?>) POOL;
    AllLent lent = new AllLent(size);
    Future<?> first = pool.submit(firstHold, sink);
    Future<?>[] rest = new Future<?>[others];
    for (int i = 0; i < others; i++) {
      rest[i] = pool.submit(Cost.NONE, sink);
    }
    long start = System.nanoTime();
    lent.release();
    Callbacks.awaitAll(rest);
    long nanos = System.nanoTime() - start;
    first.get();
    return nanos;
  }
}
