package dev.cistern.bench.report;

import dev.cistern.bench.scenario.Readings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Every strategy's result in one scenario.
 *
 * @param about what the scenario does, with its parameters
 * @param isThroughput whether the scores are rates; all others are better when lower
 */
record Outcome(String name, String about, String unit, boolean isThroughput, List<Row> rows) {
  /** The readings that go beside a score, each with the words around it. */
  private static final List<Map.Entry<String, String>> DETAILS =
      List.of(
          Map.entry(Readings.HAND_OVERS, "%s hand-overs checked"),
          Map.entry(Readings.OTHERS_SERVED_AT_WORST, "%s in the worst round"),
          Map.entry(Readings.OTHERS_SERVED_UNHINDERED, "%s with no slow callback"),
          Map.entry(Readings.LONGEST_WAIT, "the longest wait was %s ms"),
          Map.entry(Readings.NOT_TIMED_OUT, "cut short with %s yet to time out"),
          Map.entry(Readings.HEAP, "%s MB more heap"),
          Map.entry(Readings.OUTSIDE_HEAP, "%s MB more outside it"));

  /** Returns whether the scores count faults. Those should be 0, so they have no ratios. */
  boolean countsStaleLoans() {
    return subject().readings().containsKey(Readings.STALE_LOANS);
  }

  boolean hasRatio(Row row) {
    return !countsStaleLoans() && !row.equals(subject());
  }

  /** Returns the row that ratios refer to: the first of Cistern's, or else the first of all. */
  Row subject() {
    return rows.stream()
        .filter(Row::isCistern)
        .min(Comparator.comparing(row -> !row.strategy().equals("cistern")))
        .orElse(rows.get(0));
  }

  /** Returns how many times better the subject is than this row. */
  double ratio(Row row) {
    double subject = subject().score();
    return isThroughput ? subject / row.score() : row.score() / subject;
  }

  Optional<Row> bestRival(Predicate<Row> eligible) {
    return rows.stream()
        .filter(row -> row.isRival() && hasRatio(row))
        .filter(eligible)
        .min(bestFirst());
  }

  Comparator<Row> bestFirst() {
    return Comparator.comparingDouble(row -> isThroughput ? -row.score() : row.score());
  }

  /** Returns how many times faster plain allocation is than the best pool, if it clearly is. */
  Optional<Double> allocationLead() {
    Optional<Row> best = rows.stream().filter(row -> !row.isNoPool()).min(bestFirst());
    return best.filter(pool -> isThroughput)
        .flatMap(
            pool ->
                rows.stream()
                    .filter(
                        row ->
                            row.isNoPool() && row.score() > pool.score() && row.differsFrom(pool))
                    .findAny()
                    .map(plain -> plain.score() / pool.score()));
  }

  /** Returns what a reader must know to take a row's ratio rightly. */
  String remarks(Row row) {
    List<String> remarks = new ArrayList<>();
    if (hasRatio(row) && !row.differsFrom(subject())) {
      remarks.add(row.doubt());
    }
    if (row.isNoPool() && allocationLead().isPresent()) {
      remarks.add("pooling loses to plain allocation");
    }
    double fair = row.reading(Readings.FAIR_WAIT);
    if (fair > 0 && !row.isNoPool()) {
      remarks.add(Figures.ratio(row.score() / fair) + " the fair wait");
    }
    double starved = row.reading(Readings.NEVER_SERVED);
    if (starved > 0) {
      remarks.add(Figures.error(starved) + " threads never served");
    }
    for (Map.Entry<String, String> detail : DETAILS) {
      if (row.readings().containsKey(detail.getKey())) {
        remarks.add(detail.getValue().formatted(Figures.number(row.reading(detail.getKey()))));
      }
    }
    if (countsStaleLoans() && !row.ordersReturns()) {
      remarks.add("its return is unordered, which not every processor shows");
    }
    return String.join("; ", remarks);
  }

  /**
   * Gives a slow load in cycles a second, and without its allocation: over so few cycles that is
   * mostly the harness's own.
   */
  Outcome readable() {
    if (!unit.equals("cycles/us") || rows.stream().anyMatch(row -> row.score() >= 0.1)) {
      return this;
    }
    List<Row> perSecond =
        rows.stream()
            .map(
                row ->
                    new Row(
                        row.strategy(),
                        row.score() * 1e6,
                        row.error() * 1e6,
                        Double.NaN,
                        row.readings()))
            .toList();
    return new Outcome(name, about, "cycles/s", true, perSecond);
  }

  /** Returns the name without that of the default suite. */
  String title() {
    return name.replaceFirst("^core/", "");
  }
}
