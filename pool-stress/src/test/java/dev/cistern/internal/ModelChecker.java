package dev.cistern.internal;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import dev.cistern.internal.lending.Registry;
import dev.cistern.internal.observe.Events;
import dev.cistern.internal.observe.Recording;
import dev.cistern.internal.observe.Subject;
import dev.cistern.internal.runtime.Chain;
import dev.cistern.internal.runtime.Clock;
import dev.cistern.internal.runtime.Timers;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jetbrains.kotlinx.lincheck.Actor;
import org.jetbrains.kotlinx.lincheck.execution.ExecutionScenario;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.verifier.EpsilonVerifier;

/** Hands races to Lincheck, which tries the interleavings with the fewest thread switches first. */
final class ModelChecker {
  /**
   * Bookkeeping that only the coordinator touches, where a thread switch would show nothing new.
   * Passing over it spends the interleavings on the slots, the free lists and the flags.
   */
  private static final String[] UNSHARED =
      Stream.of(
              ArrayDeque.class,
              ArrayList.class,
              HashSet.class,
              LinkedHashSet.class,
              TreeSet.class,
              Chain.class,
              Clock.class,
              Events.class,
              Recording.class,
              Registry.class,
              Subject.class,
              Timers.class)
          .map(Class::getName)
          .toArray(String[]::new);

  // Static, because Lincheck makes the stages and passes nothing to their constructor.
  private static Race race;
  private static boolean timed;
  private static Stage latest;
  private static int runs;

  private ModelChecker() {}

  static void setUp(Stage stage) {
    latest = stage;
    runs++;
    stage.setUp(race, timed);
  }

  static synchronized void check(Race nextRace, boolean timedSlot, int interleavings) {
    race = nextRace;
    timed = timedSlot;
    runs = 0;
    InternalErrors.watch();
    ModelCheckingOptions options =
        new ModelCheckingOptions()
            .iterations(0) // No random scenarios.
            .invocationsPerIteration(interleavings)
            .minimizeFailedScenario(false)
            .verifier(EpsilonVerifier.class) // The stage is the judge.
            .addGuarantee(forClasses(UNSHARED).allMethods().ignore())
            .addGuarantee(
                forClasses("java.util.concurrent.ConcurrentLinkedQueue")
                    .allMethods()
                    .treatAsAtomic())
            .addCustomScenario(
                new ExecutionScenario(
                    List.of(call("begin")),
                    IntStream.range(0, race.threads())
                        .mapToObj(i -> List.of(call("play", i)))
                        .toList(),
                    List.of(),
                    call("verify")));
    try {
      options.check(Stage.class);
    } catch (AssertionError | IllegalArgumentException failure) {
      // The second is Lincheck failing to lay out a trace, which must not hide the finding.
      String slot = timed ? "timed" : "untimed";
      throw new AssertionError(
          race + ", " + slot + ", run " + runs + ": " + latest.violation(), failure);
    }
    InternalErrors.assertNone();
  }

  private static Actor call(String name, Object... arguments) {
    return new Actor(
        Arrays.stream(Stage.class.getMethods())
            .filter(method -> method.getName().equals(name))
            .findFirst()
            .orElseThrow(),
        List.of(arguments));
  }
}
