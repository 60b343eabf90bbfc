package dev.cistern.internal.control;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Initialises, when the first pool opens, the classes that would otherwise be initialised by some
 * borrower. If that one were out of stack or heap, the JVM would refuse the class for good, to
 * every pool. A test checks that none of the engine's is missing.
 */
final class StaticState {
  static final List<String> ENGINE =
      List.of(
          "runtime.CommandRunner",
          "runtime.CommandRunner$Caller",
          "runtime.Naps",
          "runtime.TimerThread",
          "runtime.Workers",
          "observe.Counters",
          "observe.Counters$Kind",
          "observe.KeyNames",
          "observe.Log",
          "observe.Log$Topic",
          "observe.Recording",
          "lending.FastPath",
          "lending.Hooks$Failure",
          "lending.Lane",
          "lending.Loans",
          "lending.SlotState",
          "lending.Waiter",
          "control.Job$Kind",
          "control.Source",
          "control.Worklist",
          "pools.KeyLender");

  private static final List<Class<?>> JDK =
      List.of(
          CompletableFuture.class,
          FutureTask.class,
          HexFormat.class,
          Optional.class,
          SplittableRandom.class,
          ThreadLocalRandom.class);

  private StaticState() {}

  static void initialise() {
    String root = StaticState.class.getPackageName().replace("control", "");
    ENGINE.forEach(name -> initialise(root.concat(name)));
    JDK.forEach(type -> initialise(type.getName()));
  }

  private static void initialise(String name) {
    try {
      Class.forName(name);
    } catch (ClassNotFoundException e) {
      // A tool has renamed the engine's classes, which are then initialised on first use.
    }
  }
}
