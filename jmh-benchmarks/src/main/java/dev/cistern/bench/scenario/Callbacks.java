package dev.cistern.bench.scenario;

import static dev.cistern.bench.scenario.Fixture.HOLD;
import static dev.cistern.bench.scenario.Fixture.POOL;

import dev.cistern.bench.strategy.AsyncStrategy;
import dev.cistern.bench.strategy.Contender;
import dev.cistern.bench.strategy.Cost;
import java.util.concurrent.Future;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** Asynchronous borrows that all have to queue before the first is served. */
@State(Scope.Benchmark)
public class Callbacks extends Defaults {
  private static final int QUEUED = 1_000;

  @Param public AsyncStrategy strategy;

  @Param("16")
  public int size;

  @Setup
  public void open() throws Exception {
    Fixture.Installer.install(strategy.open(size), Cost.NONE);
  }

  @Benchmark
  @OperationsPerInvocation(QUEUED)
  public void queued(Blackhole sink) throws Exception {
    AllLent lent = new AllLent(size);
    Future<?>[] cycles = new Future<?>[QUEUED];
    for (int i = 0; i < QUEUED; i++) {
      cycles[i] = ((Contender.Async<?>) POOL).submit(HOLD, sink);
    }
    lent.release();
    awaitAll(cycles);
  }

  static void awaitAll(Future<?>[] cycles) throws Exception {
    // The last first, so that this thread is woken once and not for each.
    for (int i = cycles.length - 1; i >= 0; i--) {
      cycles[i].get();
    }
  }
}
