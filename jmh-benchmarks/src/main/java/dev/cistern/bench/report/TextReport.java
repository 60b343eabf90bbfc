package dev.cistern.bench.report;

import java.util.ArrayList;
import java.util.List;

/** The results as aligned plain text. */
public final class TextReport {
  private TextReport() {}

  public static String of(Comparison comparison) {
    List<String> lines = new ArrayList<>();
    section(
        lines,
        "Ratio: how many times better "
            + comparison.subjects()
            + " is than the row. Error: 95% confidence.",
        Table.results(comparison.outcomes));
    section(lines, "Ratios over the throughput scenarios", Table.overall(comparison));
    section(
        lines,
        "Against the best rival, the worst first. A safe one orders each return before the next loan.",
        Table.ranking(comparison));
    lines.addAll(comparison.gaps);
    comparison.conditions.forEach((heading, text) -> lines.add(heading + ": " + text));
    return String.join(System.lineSeparator(), lines);
  }

  private static void section(List<String> lines, String title, Table table) {
    if (!table.hasRows()) {
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(table.columns().stream().map(Table.Column::heading).toList());
    rows.addAll(table.rows());
    List<String> formats = new ArrayList<>();
    for (int i = 0; i < table.columns().size(); i++) {
      int column = i;
      int width = rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
      formats.add("%" + (table.columns().get(i).isNumber() ? "" : "-") + width + "s");
    }
    String format = String.join("  ", formats);
    lines.add(title);
    rows.forEach(row -> lines.add(format.formatted(row.toArray()).stripTrailing()));
    lines.add("");
  }
}
