package dev.cistern.benchmarks.vector;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs benchmarks under JMH.
 *
 * @param user the options from the command line
 */
record Jmh(Options user) {
  ChainedOptionsBuilder cases(Class<?> benchmark, List<String> jvmArguments) {
    List<String> appended = new ArrayList<>(user.getJvmArgsAppend().orElse(List.of()));
    appended.addAll(jvmArguments);
    return new OptionsBuilder()
        .parent(user)
        .include(benchmark.getName())
        .jvmArgsAppend(appended.toArray(String[]::new))
        .shouldFailOnError(true);
  }

  /** Returns the values that the user gave for a parameter, or else the usual ones. */
  <T> List<T> chosen(String parameter, Function<String, T> parse, List<T> usual) {
    return user.getParameter(parameter).hasValue()
        ? user.getParameter(parameter).get().stream().map(parse).toList()
        : usual;
  }

  static List<Figure> measure(ChainedOptionsBuilder cases) throws RunnerException {
    return run(profiled(cases));
  }

  /**
   * Has the cases take turns, again and again, and drops the first rounds. A server whose speed
   * drifts then slows them all alike.
   */
  static List<Figure> inRounds(List<ChainedOptionsBuilder> turns, int warmUps, int usualRounds)
      throws RunnerException {
    String chosen = System.getProperty("bench.rounds", "").strip();
    int total = warmUps + (chosen.isEmpty() ? usualRounds : Integer.parseInt(chosen));
    List<Options> quiet =
        turns.stream().map(turn -> profiled(turn.verbosity(VerboseMode.SILENT))).toList();
    Map<Map<String, String>, List<Figure>> rounds = new LinkedHashMap<>();
    for (int round = 1; round <= total; round++) {
      System.out.println("Round " + round + " of " + total);
      for (Options turn : quiet) {
        List<Figure> figures = run(turn);
        if (round > warmUps) {
          figures.forEach(f -> rounds.computeIfAbsent(f.labels(), key -> new ArrayList<>()).add(f));
        }
      }
    }
    return rounds.values().stream().map(Figure::meanOf).toList();
  }

  private static Options profiled(ChainedOptionsBuilder cases) {
    return cases.addProfiler(ClientCpuProfiler.class).build();
  }

  private static List<Figure> run(Options cases) throws RunnerException {
    return new Runner(cases).run().stream().map(Figure::of).toList();
  }
}
