package dev.cistern.bench.report;

import dev.cistern.bench.scenario.Readings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Text in rows and columns, for the terminal and the page alike. */
record Table(List<Column> columns, List<List<String>> rows) {
  private static final String STALE = "Stale loans per million hand-overs";
  private static final List<String> WAITS = List.of("p50", "p90", "p99", "p99.9", "max", "fair");

  record Column(String heading, boolean isNumber) {}

  record Cell(String text, boolean isNumber) {}

  static Table results(List<Outcome> outcomes) {
    List<List<String>> rows = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      for (Row row : outcome.rows()) {
        rows.add(
            List.of(
                outcome.title(),
                row.strategy(),
                Figures.number(row.score()),
                Figures.error(row.error()),
                outcome.unit(),
                Figures.bytes(row.bytes()),
                outcome.hasRatio(row) ? Figures.ratio(outcome.ratio(row)) : "",
                outcome.remarks(row)));
      }
    }
    return new Table(
        List.of(
            text("Scenario"),
            text("Strategy"),
            number("Score"),
            number("Error"),
            text("Unit"),
            number("B/cycle"),
            number("Ratio"),
            text("Remarks")),
        rows);
  }

  /** Returns a row for each strategy, with its stale loans if the run counted any strategy's. */
  static Table overall(Comparison comparison) {
    Map<String, Double> stale = comparison.staleLoans();
    Map<String, List<String>> ratios = new LinkedHashMap<>();
    stale.keySet().forEach(strategy -> ratios.put(strategy, List.of("", "", "")));
    for (Comparison.Overall one : comparison.overall()) {
      ratios.put(
          one.strategy(),
          List.of(
              Figures.ratio(one.geometricMean()),
              Figures.ratio(one.median()),
              Integer.toString(one.scenarios())));
    }
    List<List<String>> rows = new ArrayList<>();
    ratios.forEach(
        (strategy, cells) -> {
          String perMillion = Figures.number(stale.getOrDefault(strategy, Double.NaN));
          rows.add(joined(List.of(strategy), cells, List.of(perMillion)));
        });
    Table table =
        new Table(
            List.of(
                text("Against"),
                number("Geometric mean"),
                number("Median"),
                number("Scenarios"),
                number(STALE)),
            rows);
    return stale.isEmpty() ? table.without(STALE) : table;
  }

  static Table ranking(Comparison comparison) {
    return new Table(
        List.of(
            text("Scenario"),
            text("Best rival"),
            number("Ratio"),
            text("Verdict"),
            text("Best safe rival"),
            number("Ratio"),
            text("Verdict")),
        comparison.ranking().stream()
            .map(
                one ->
                    joined(
                        List.of(one.outcome().title()),
                        standing(one),
                        comparison
                            .againstBestSafeRival(one.outcome())
                            .map(Table::standing)
                            .orElse(List.of("none ran", "", ""))))
            .toList());
  }

  private static List<String> standing(Comparison.Standing one) {
    return List.of(one.rival().strategy(), Figures.ratio(one.ratio()), one.verdict());
  }

  private static List<String> joined(List<String> left, List<String> middle, List<String> right) {
    return Stream.of(left, middle, right).flatMap(List::stream).toList();
  }

  /** Returns the percentiles of the wait: no rows, if the scenario does not measure them. */
  static Table waits(Outcome outcome) {
    return new Table(
        Stream.concat(Stream.of(text("Wait in ms")), WAITS.stream().map(Table::number)).toList(),
        outcome.rows().stream()
            .filter(row -> row.readings().containsKey(Readings.TAIL_WAIT))
            .map(
                row ->
                    Stream.concat(
                            Stream.of(row.strategy()),
                            WAITS.stream()
                                .map(name -> Figures.number(row.reading(Readings.WAIT + name))))
                        .toList())
            .toList());
  }

  Table without(String... headings) {
    int[] kept =
        IntStream.range(0, columns.size())
            .filter(i -> !List.of(headings).contains(columns.get(i).heading()))
            .toArray();
    return new Table(
        IntStream.of(kept).mapToObj(columns::get).toList(),
        rows.stream().map(row -> IntStream.of(kept).mapToObj(row::get).toList()).toList());
  }

  List<List<Cell>> cells() {
    return rows.stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(i -> new Cell(row.get(i), columns.get(i).isNumber()))
                    .toList())
        .toList();
  }

  boolean hasRows() {
    return !rows.isEmpty();
  }

  private static Column text(String heading) {
    return new Column(heading, false);
  }

  private static Column number(String heading) {
    return new Column(heading, true);
  }
}
