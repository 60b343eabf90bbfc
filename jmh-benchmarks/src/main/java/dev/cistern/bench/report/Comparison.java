package dev.cistern.bench.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.math3.stat.StatUtils;

/** The results of a run, and the summaries that are drawn from them. */
public final class Comparison {
  final List<Outcome> outcomes;

  /** The hardware, the JDK, the libraries and the timing, each under its heading. */
  final Map<String, String> conditions;

  /** What was skipped or failed. */
  final List<String> gaps;

  Comparison(List<Outcome> outcomes, Map<String, String> conditions, List<String> gaps) {
    this.outcomes = outcomes;
    this.conditions = conditions;
    this.gaps = gaps;
  }

  /** The ratios against one strategy over the throughput scenarios that it ran. */
  record Overall(String strategy, int scenarios, double geometricMean, double median) {}

  /** The ratio against the best rival in one scenario. */
  record Standing(Outcome outcome, Row rival) {
    double ratio() {
      return outcome.ratio(rival);
    }

    String verdict() {
      if (!rival.differsFrom(outcome.subject())) {
        return rival.doubt();
      }
      return ratio() > 1 ? "ahead" : "behind";
    }
  }

  /** Returns the strategies that the ratios refer to: Cistern, unless it did not run. */
  String subjects() {
    return String.join(
        " or ", outcomes.stream().map(one -> one.subject().strategy()).distinct().toList());
  }

  List<Overall> overall() {
    Map<String, List<Double>> ratios = new LinkedHashMap<>();
    for (Outcome outcome : outcomes) {
      for (Row row : outcome.rows()) {
        if (outcome.isThroughput() && !row.equals(outcome.subject())) {
          ratios.computeIfAbsent(row.strategy(), name -> new ArrayList<>()).add(outcome.ratio(row));
        }
      }
    }
    List<Overall> overall = new ArrayList<>();
    ratios.forEach(
        (strategy, list) -> {
          double[] values = list.stream().mapToDouble(Double::doubleValue).toArray();
          overall.add(
              new Overall(
                  strategy,
                  values.length,
                  StatUtils.geometricMean(values),
                  StatUtils.percentile(values, 50)));
        });
    return overall;
  }

  /** Returns the stale loans per million hand-overs of each strategy that was checked. */
  Map<String, Double> staleLoans() {
    Map<String, Double> stale = new LinkedHashMap<>();
    outcomes.stream()
        .filter(Outcome::countsStaleLoans)
        .flatMap(outcome -> outcome.rows().stream())
        .forEach(row -> stale.merge(row.strategy(), row.score(), Math::max));
    return stale;
  }

  /** Leaves out the rivals that do not order their returns, or were seen to lend stale objects. */
  Optional<Standing> againstBestSafeRival(Outcome outcome) {
    Map<String, Double> stale = staleLoans();
    return outcome
        .bestRival(row -> row.ordersReturns() && stale.getOrDefault(row.strategy(), 0.0) == 0)
        .map(rival -> new Standing(outcome, rival));
  }

  /** Returns each scenario against its best rival, the worst first. */
  List<Standing> ranking() {
    return outcomes.stream()
        .flatMap(
            outcome ->
                outcome.bestRival(row -> true).map(rival -> new Standing(outcome, rival)).stream())
        .sorted(Comparator.comparingDouble(Standing::ratio))
        .toList();
  }
}
