package dev.cistern.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The two randomised tests, on an engine that has {@link Accidents}. */
@Timeout(value = 365, unit = TimeUnit.DAYS) // Each seed has its own.
class AccidentsTest {
  private static final ClassLoader LOADER = new AccidentProneLoader();

  @ParameterizedTest
  @ValueSource(classes = {Simulation.class, Chaos.class})
  void guaranteesHold(Class<?> test) throws ReflectiveOperationException {
    LOADER
        .loadClass(test.getName())
        .asSubclass(Runnable.class)
        .getConstructor()
        .newInstance()
        .run();
  }

  private static Scene.Kind kindOf(long seed) {
    return List.of(Scene.Kind.values()).get(Math.floorMod(seed, Scene.Kind.values().length));
  }

  /** Errors on one thread, where a seed repeats. */
  public static final class Simulation implements Runnable {
    @Override
    public void run() {
      Seeds.run(60, seed -> new SimulationTest().simulate(kindOf(seed), seed, true));
      assertThat(Accidents.errors()).isPositive();
    }
  }

  /** Errors, stalls, pauses and failed thread starts on real threads. */
  public static final class Chaos implements Runnable {
    @Override
    public void run() {
      Seeds.run(6, seed -> new ChaosTest().play(kindOf(seed), seed, true));
      assertThat(Accidents.failedStarts()).isPositive();
    }
  }
}
