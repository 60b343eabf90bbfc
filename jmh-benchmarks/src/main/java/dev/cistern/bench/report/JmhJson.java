package dev.cistern.bench.report;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import dev.cistern.bench.scenario.Readings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.jspecify.annotations.Nullable;

/**
 * Reads JMH's JSON. That format has no place for a scenario's name or the hardware, but it keeps
 * each fork's JVM arguments, so they travel there as system properties that nothing reads.
 */
public final class JmhJson {
  public static final String SCENARIO = "-Dcistern.bench.scenario=";
  public static final String ABOUT = "-Dcistern.bench.about=";
  public static final String MACHINE = "-Dcistern.bench.machine=";
  public static final String LIBRARIES = "-Dcistern.bench.libraries=";

  private static final String ALLOCATION = "gc.alloc.rate.norm";
  private static final Set<String> UNREMARKABLE = Set.of("0", "NONE", "LEASE");

  /** The readings that stand in for JMH's primary result, the first that is present. */
  private static final List<Map.Entry<String, String>> HEADLINES =
      List.of(
          Map.entry(Readings.TAIL_WAIT, "ms p99.9 wait"),
          Map.entry(Readings.OBJECTS_LEFT, "objects left"),
          Map.entry(Readings.TOTAL_WAIT, "ms waited in all"),
          Map.entry(Readings.IDLE_CPU, "% of a core"),
          Map.entry(Readings.STALE_LOANS, "stale per million"),
          Map.entry(Readings.OTHERS_SERVED, "ms to serve the others"),
          Map.entry(Readings.LAST_TIMEOUT, "ms until the last fails"),
          Map.entry(Readings.THREADS, "threads in the JVM"),
          Map.entry(Readings.CYCLES, "cycles/us"));

  private JmhJson() {}

  private record Metric(double score, String scoreUnit, @Nullable List<List<Double>> rawData) {
    /**
     * Returns half the 95% confidence interval. Over five iterations JMH's own 99.9% one is so wide
     * that it can call a fiftyfold difference noise.
     */
    double error() {
      SummaryStatistics iterations = new SummaryStatistics();
      if (rawData != null) {
        rawData.forEach(fork -> fork.forEach(iterations::addValue));
      }
      long count = iterations.getN();
      if (count < 2) {
        return Double.NaN;
      }
      double t = new TDistribution(count - 1.0).inverseCumulativeProbability(0.975);
      return t * iterations.getStandardDeviation() / Math.sqrt((double) count);
    }
  }

  private record Result(
      String benchmark,
      String mode,
      int threads,
      int forks,
      List<String> jvmArgs,
      String jdkVersion,
      String vmName,
      String jmhVersion,
      int measurementIterations,
      String measurementTime,
      Map<String, String> params,
      Metric primaryMetric,
      Map<String, Metric> secondaryMetrics) {

    Optional<String> label(String prefix) {
      return jvmArgs.stream()
          .filter(argument -> argument.startsWith(prefix))
          .map(argument -> argument.substring(prefix.length()))
          .findFirst();
    }

    String name() {
      return label(SCENARIO).orElse(benchmark.substring(benchmark.lastIndexOf('.') + 1));
    }

    String about() {
      Map<String, String> shown = new TreeMap<>(params);
      shown.remove("strategy");
      shown.values().removeIf(UNREMARKABLE::contains);
      List<String> parts = new ArrayList<>();
      if (threads > 1) {
        parts.add("threads " + threads);
      }
      shown.forEach((name, value) -> parts.add(name + " " + Names.of(value)));
      return label(ABOUT).map(about -> about + ": ").orElse("") + String.join(", ", parts);
    }

    Optional<Map.Entry<String, String>> headline() {
      return HEADLINES.stream()
          .filter(one -> secondaryMetrics.containsKey(one.getKey()))
          .findFirst();
    }

    String unit() {
      return headline()
          .map(Map.Entry::getValue)
          .orElse(primaryMetric.scoreUnit().replace("ops", "cycles"));
    }

    Row row() {
      Metric metric =
          headline().map(one -> secondaryMetrics.get(one.getKey())).orElse(primaryMetric);
      Map<String, Double> readings = new HashMap<>();
      secondaryMetrics.forEach((name, reading) -> readings.put(name, reading.score()));
      // A single shot's allocation is that of a whole window, most of it the harness's.
      double bytes = mode.equals("ss") ? Double.NaN : readings.getOrDefault(ALLOCATION, Double.NaN);
      String strategy = Names.of(Objects.requireNonNull(params.get("strategy")));
      return new Row(strategy, metric.score(), metric.error(), bytes, readings);
    }

    String timing() {
      String iterations = mode.equals("ss") ? "windows" : "iterations of " + measurementTime;
      return String.format(Locale.ROOT, "%d x %d %s", forks, measurementIterations, iterations);
    }

    boolean isComplete() {
      return Stream.of(benchmark, mode, jvmArgs, params, primaryMetric, secondaryMetrics)
              .allMatch(Objects::nonNull)
          && params.containsKey("strategy");
    }
  }

  /** Reads one or more runs. Where two measured the same thing, the later file counts. */
  public static Comparison read(List<Path> files) throws IOException {
    List<Result> results = new ArrayList<>();
    List<String> gaps = new ArrayList<>();
    for (Path file : files) {
      results.addAll(parse(file));
      if (Files.exists(gapsFile(file))) {
        gaps.addAll(Files.readAllLines(gapsFile(file)));
      }
    }

    Map<List<String>, List<Result>> scenarios = new LinkedHashMap<>();
    for (Result result : results) {
      List<String> key = List.of(result.name(), result.about(), result.unit(), jdk(result));
      scenarios.computeIfAbsent(key, unused -> new ArrayList<>()).add(result);
    }

    Map<String, String> conditions = new LinkedHashMap<>();
    conditions.put("Hardware", all(results, one -> one.label(MACHINE).orElse("not recorded")));
    conditions.put("JDK", all(results, JmhJson::jdk));
    conditions.put("Libraries", all(results, one -> one.label(LIBRARIES).orElse("not recorded")));
    conditions.put("Forks and timing", all(results, Result::timing));
    conditions.put("JMH", all(results, Result::jmhVersion));
    return new Comparison(
        scenarios.values().stream().map(JmhJson::outcome).map(Outcome::readable).toList(),
        conditions,
        gaps);
  }

  /** Keeps what was skipped or failed beside the results, which cannot say what they lack. */
  public static void saveGaps(Path json, List<String> gaps) throws IOException {
    Files.write(gapsFile(json), gaps);
  }

  private static Path gapsFile(Path json) {
    return json.resolveSibling(json.getFileName() + ".gaps");
  }

  private static List<Result> parse(Path file) throws IOException {
    String problem = file + " is not JMH's JSON for these benchmarks";
    Result[] results;
    try {
      results = new Gson().fromJson(Files.readString(file), Result[].class);
    } catch (JsonParseException e) {
      throw new IllegalArgumentException(problem, e);
    }
    if (results == null
        || results.length == 0
        || !Stream.of(results).allMatch(result -> result != null && result.isComplete())) {
      throw new IllegalArgumentException(problem);
    }
    return List.of(results);
  }

  private static Outcome outcome(List<Result> results) {
    Map<String, Row> rows = new LinkedHashMap<>();
    results.stream().map(Result::row).forEach(row -> rows.put(row.strategy(), row));
    Result first = results.get(0);
    return new Outcome(
        first.name(),
        first.about(),
        first.unit(),
        first.unit().startsWith("cycles/"),
        List.copyOf(rows.values()));
  }

  private static String jdk(Result result) {
    return result.jdkVersion() + ", " + result.vmName();
  }

  private static String all(List<Result> results, Function<Result, String> condition) {
    return results.stream().map(condition).distinct().collect(Collectors.joining("; "));
  }
}
