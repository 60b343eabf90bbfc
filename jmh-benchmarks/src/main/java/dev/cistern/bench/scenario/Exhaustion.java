package dev.cistern.bench.scenario;

import static dev.cistern.bench.scenario.Fixture.POOL;

import dev.cistern.bench.strategy.Contender;
import dev.cistern.bench.strategy.Cost;
import dev.cistern.bench.strategy.Option;
import dev.cistern.bench.strategy.PoolSpec;
import dev.cistern.bench.strategy.Strategy;
import dev.cistern.bench.strategy.Style;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;

/** Asking without waiting while every object is lent, as a server does that sheds load. */
@State(Scope.Benchmark)
public class Exhaustion extends Defaults {
  @Param({"CISTERN", "BLOCKING_QUEUE"})
  public Strategy strategy;

  @Param("16")
  public int size;

  // Kept, so that no pool takes the loans for leaks.
  AllLent lent;

  @Setup
  public void open() throws Exception {
    Fixture.Installer.install(
        strategy.open(PoolSpec.of(size, Style.LEASE, Option.NONE)), Cost.NONE);
    lent = new AllLent(size);
  }

  @Benchmark
  @Threads(2)
  public void refused() throws Exception {
    if (((Contender.Polling<?>) POOL).tryBorrow() != null) {
      throw new IllegalStateException("The pool lent more objects than it has");
    }
  }
}
