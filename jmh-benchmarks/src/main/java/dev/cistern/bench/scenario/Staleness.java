package dev.cistern.bench.scenario;

import static dev.cistern.bench.scenario.Fixture.POOL;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.Warmup;

/** How often a borrower misses what the last holder wrote. {@link Turns} says how it is counted. */
@BenchmarkMode(Mode.SingleShotTime)
public class Staleness extends Defaults {
  // Reading the clock in every turn would make the borrower late for the return.
  private static final int TURNS_PER_CLOCK_READING = 64;

  /** The pool. */
  public static class OneObject extends AnyPool {
    @Param("1000")
    public long windowMillis;

    @Setup
    public void open() throws Exception {
      install(spec(1).withFactory(Counters::new), "0");
    }
  }

  @Benchmark
  @Warmup(iterations = 1)
  public void stale(OneObject pool) throws Exception {
    long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(pool.windowMillis);
    Turns.Tally tally =
        Turns.take(
            POOL, turn -> (turn + 1) % TURNS_PER_CLOCK_READING != 0 || end - System.nanoTime() > 0);
    Readings.record(Readings.STALE_LOANS, tally.stalePerMillion(), "per million");
    Readings.recordSum(Readings.HAND_OVERS, (double) tally.handOvers(), "hand-overs");
  }
}
