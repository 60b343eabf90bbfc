package dev.cistern.benchmarks.vector;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lays figures out as Markdown tables, which read well in a terminal too. */
final class Tables {
  private static final String CLIENT = "client";
  private static final String BACKEND = "backend";

  private Tables() {}

  /** Returns a row for each figure. Where clients are compared, the ratios are to Cistern's row. */
  static String comparison(List<Figure> figures) {
    List<String> names = varying(figures, CLIENT);
    boolean compares = figures.stream().anyMatch(figure -> !figure.label(CLIENT).isEmpty());
    List<List<String>> rows = new ArrayList<>();
    List<String> head = new ArrayList<>(names);
    head.addAll(
        compares
            ? List.of(CLIENT, "per second", "client CPU, us", "Cistern's speed", "Cistern's CPU")
            : List.of("per second", "client CPU, us"));
    rows.add(head);
    for (List<Figure> group : groups(figures, names)) {
      Figure cistern =
          group.stream().filter(f -> f.label(CLIENT).equals("cistern")).findFirst().orElse(null);
      for (Figure figure : group) {
        List<String> row = new ArrayList<>(names.stream().map(figure::label).toList());
        if (compares) {
          row.add(figure.label(CLIENT));
        }
        row.add(number(figure.perSecond()) + spread(figure));
        row.add(number(figure.cpuMicros()));
        if (compares) {
          row.add(cistern == null ? "" : ratio(cistern.perSecond() / figure.perSecond()));
          row.add(cistern == null ? "" : ratio(cistern.cpuMicros() / figure.cpuMicros()));
        }
        rows.add(row);
      }
    }
    return render(rows);
  }

  /** Returns the client's CPU time, with a column for each backend. */
  static String byBackend(List<Figure> figures) {
    List<String> names = varying(figures, BACKEND);
    List<List<String>> rows = new ArrayList<>();
    rows.add(
        Stream.concat(names.stream(), figures.stream().map(f -> f.label(BACKEND)).distinct())
            .toList());
    for (List<Figure> group : groups(figures, names)) {
      rows.add(
          Stream.concat(
                  names.stream().map(group.get(0)::label),
                  group.stream().map(f -> number(f.cpuMicros())))
              .toList());
    }
    return render(rows);
  }

  /** Returns a row for each client's start-up. */
  static String startup(List<Startup.Result> results) {
    Optional<Startup.Result> cistern =
        results.stream().filter(result -> result.library() == Library.CISTERN).findFirst();
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of(CLIENT, "ms", "process CPU, ms", "classes", "jars", "Cistern's time"));
    for (Startup.Result result : results) {
      rows.add(
          List.of(
              Figure.asLabel(result.library().name()),
              number(result.millis()),
              number(result.cpuMillis()),
              number(result.classes()),
              Integer.toString(result.jars()),
              cistern.map(ours -> ratio(ours.millis() / result.millis())).orElse("")));
    }
    return render(rows);
  }

  private static List<String> varying(List<Figure> figures, String except) {
    return figures.get(0).labels().keySet().stream()
        .filter(name -> !name.equals(except))
        .filter(name -> figures.stream().map(f -> f.label(name)).distinct().count() > 1)
        .toList();
  }

  private static Collection<List<Figure>> groups(List<Figure> figures, List<String> names) {
    return figures.stream()
        .collect(
            groupingBy(f -> names.stream().map(f::label).toList(), LinkedHashMap::new, toList()))
        .values();
  }

  private static String number(double value) {
    return String.format(Locale.ROOT, value < 100 ? "%.1f" : "%,.0f", value);
  }

  private static String spread(Figure figure) {
    return Double.isNaN(figure.spread())
        ? ""
        : String.format(Locale.ROOT, " +-%.0f%%", 100 * figure.spread());
  }

  private static String ratio(double value) {
    return String.format(Locale.ROOT, "%.2fx", value);
  }

  private static String render(List<List<String>> cells) {
    List<List<String>> rows = new ArrayList<>(cells);
    rows.add(1, Collections.nCopies(rows.get(0).size(), "---"));
    int[] widths =
        IntStream.range(0, rows.get(0).size())
            .map(i -> rows.stream().mapToInt(row -> row.get(i).length()).max().orElseThrow())
            .toArray();
    StringBuilder table = new StringBuilder();
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        table
            .append("| ")
            .append(row.get(i))
            .append(" ".repeat(widths[i] - row.get(i).length() + 1));
      }
      table.append("|\n");
    }
    return table.toString();
  }
}
