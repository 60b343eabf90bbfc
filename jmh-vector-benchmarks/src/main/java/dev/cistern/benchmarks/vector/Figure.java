package dev.cistern.benchmarks.vector;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.util.ListStatistics;
import org.openjdk.jmh.util.Statistics;

/**
 * What one case measured.
 *
 * @param labels its benchmark method and parameters, by name
 * @param spread the standard deviation of the iterations' rates, as a share of their mean
 */
record Figure(Map<String, String> labels, double perSecond, double spread, double cpuMicros) {
  static Figure of(RunResult result) {
    BenchmarkParams params = result.getParams();
    Map<String, String> labels = new LinkedHashMap<>();
    labels.put(
        "benchmark", params.getBenchmark().substring(params.getBenchmark().lastIndexOf('.') + 1));
    for (String name : params.getParamsKeys()) {
      labels.put(name, asLabel(params.getParam(name)));
    }
    labels.putIfAbsent("threads", Integer.toString(params.getThreads()));
    Statistics rates = result.getPrimaryResult().getStatistics();
    return new Figure(
        labels,
        rates.getMean(),
        rates.getStandardDeviation() / rates.getMean(),
        requireNonNull(result.getSecondaryResults().get(ClientCpuProfiler.LABEL)).getScore());
  }

  /** Returns the mean of the rounds in which one case ran. */
  static Figure meanOf(List<Figure> rounds) {
    Statistics rates = new ListStatistics(rounds.stream().mapToDouble(Figure::perSecond).toArray());
    return new Figure(
        rounds.get(0).labels(),
        rates.getMean(),
        rates.getStandardDeviation() / rates.getMean(),
        rounds.stream().mapToDouble(Figure::cpuMicros).average().orElseThrow());
  }

  static String asLabel(String value) {
    return value.toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  String label(String name) {
    return labels.getOrDefault(name, "");
  }
}
