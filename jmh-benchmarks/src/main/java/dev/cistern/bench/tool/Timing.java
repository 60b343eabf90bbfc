package dev.cistern.bench.tool;

import dev.cistern.bench.scenario.Latency;
import dev.cistern.bench.scenario.OncePerFork;
import dev.cistern.bench.scenario.Staleness;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** How long each strategy is measured in each scenario. */
record Timing(int forks, int warmups, int iterations, int iterationMillis) {
  // A window must hold some thousands of waits for its 99.9th percentile to mean anything.
  private static final int ITERATIONS_PER_WINDOW = 3;
  private static final int PATIENCE_SECONDS = 30;

  void applyTo(ChainedOptionsBuilder options, Scenario scenario) {
    TimeValue time = TimeValue.milliseconds(iterationMillis);
    long window = (long) ITERATIONS_PER_WINDOW * iterationMillis;
    options
        .forks(forks)
        .measurementIterations(iterations)
        .timeout(TimeValue.seconds(PATIENCE_SECONDS + TimeUnit.MILLISECONDS.toSeconds(window)));
    if (scenario.owner().isAnnotationPresent(OncePerFork.class)) {
      options.warmupIterations(0).measurementIterations(1);
    } else if (scenario.owner().isAnnotationPresent(BenchmarkMode.class)) {
      // These run a window of their own in each iteration, and one is warm-up enough.
      options.warmupIterations(Math.min(1, warmups));
      if (scenario.owner() == Latency.class) {
        options.param("windowMillis", Long.toString(window));
      } else if (scenario.owner() == Staleness.class) {
        options.param("windowMillis", Integer.toString(iterationMillis));
      }
    } else {
      // The compiler has to share the cores with a crowd, and needs longer.
      boolean crowded = scenario.threads() > Runtime.getRuntime().availableProcessors();
      options
          .warmupIterations(crowded ? 2 * warmups : warmups)
          .warmupTime(time)
          .measurementTime(time);
    }
  }
}
