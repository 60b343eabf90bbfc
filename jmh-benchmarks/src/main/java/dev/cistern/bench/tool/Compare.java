package dev.cistern.bench.tool;

import dev.cistern.bench.report.Comparison;
import dev.cistern.bench.report.HtmlReport;
import dev.cistern.bench.report.JmhJson;
import dev.cistern.bench.report.Names;
import dev.cistern.bench.report.TextReport;
import dev.cistern.bench.strategy.Cost;
import dev.cistern.bench.strategy.Strategy;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The command line of the comparison. */
@Command(
    name = "compare",
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    description = {
      "Compares object pools under JMH. Prints a table, and writes JMH's JSON, an HTML report and"
          + " a chart. With no arguments it runs the core suite, in about six minutes.",
      ""
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  compare solo nested --strategies cistern,stormpot-tuned",
      "  compare targets",
      "  compare --threads 32 --size 8 --hold sleep:2ms --create 20ms",
      "  compare 'options/*/hooks'",
      "  compare --from results.json"
    })
final class Compare implements Callable<Integer> {
  private static final int MAX_THREADS = 4_096;
  private static final int MAX_SIZE = 100_000;

  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "SCENARIO",
      split = ",",
      description = "Suites or scenarios from --list, or starts of their names. * is any one part.")
  List<String> selectors = new ArrayList<>();

  @Option(
      names = {"-s", "--strategies"},
      paramLabel = "NAME",
      split = ",",
      description = "The pools to compare, from --list. Default: those of each scenario.")
  List<String> strategies = new ArrayList<>();

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "Your own load: borrowing threads, up to 4096. Default: 8.")
  @Nullable Integer threads;

  @Option(
      names = "--size",
      paramLabel = "N",
      description = "Your own load: objects in the pool, up to 100000. Default: 8.")
  @Nullable Integer size;

  @Option(
      names = "--hold",
      paramLabel = "TIME",
      description =
          "Your own load: how long a loan lasts, up to 1s. 50us computes for that long, and"
              + " sleep:2ms blocks as I/O does. Default: 0.")
  @Nullable Cost hold;

  @Option(
      names = "--create",
      paramLabel = "TIME",
      description = "Your own load: what making an object costs, written like --hold. Default: 0.")
  @Nullable Cost creation;

  @Option(names = "--forks", paramLabel = "N", description = "JVMs for each figure. Default: 1.")
  int forks = 1;

  @Option(names = "--warmups", paramLabel = "N", description = "Warm-up iterations. Default: 4.")
  int warmups = 4;

  @Option(names = "--iterations", paramLabel = "N", description = "Timed iterations. Default: 5.")
  int iterations = 5;

  @Option(
      names = "--millis",
      paramLabel = "N",
      description = "The length of an iteration. Default: 250, or 20 holds or creations if longer.")
  @Nullable Integer millis;

  @Option(
      names = {"-o", "--out"},
      paramLabel = "FOLDER",
      description = "Where the files go. Default: ${DEFAULT-VALUE}.")
  Path folder = Path.of("target", "pool-comparison");

  @Option(
      names = "--from",
      paramLabel = "JSON",
      description = "Measure nothing: report on saved results. Repeat it to combine several runs.")
  List<Path> saved = new ArrayList<>();

  @Option(names = "--list", description = "List the scenarios and strategies.")
  boolean list;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  static CommandLine commandLine() {
    return new CommandLine(new Compare())
        .registerConverter(Cost.class, Compare::parseCost)
        .setParameterExceptionHandler((e, args) -> refuse(e.getCommandLine(), e.getMessage()))
        .setExecutionExceptionHandler(
            (e, command, parsed) -> {
              if (e instanceof IllegalArgumentException) {
                return refuse(command, e.getMessage());
              }
              if (e instanceof IOException) {
                return refuse(command, "Cannot use a file: " + e);
              }
              throw e;
            });
  }

  private static int refuse(CommandLine command, @Nullable String why) {
    command.getErr().println(why);
    command.getErr().flush();
    return ExitCode.USAGE;
  }

  private static Cost parseCost(String text) {
    try {
      return Cost.parse(text);
    } catch (IllegalArgumentException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  @Override
  public Integer call() throws IOException {
    if (list) {
      printList();
      return ExitCode.OK;
    }
    if (saved.isEmpty()) {
      return measure();
    }
    if (hasOwnLoad() || !selectors.isEmpty() || !strategies.isEmpty()) {
      throw new IllegalArgumentException("--from reports on a whole saved run: name nothing else");
    }
    report(JmhJson.read(saved));
    return ExitCode.OK;
  }

  private int measure() throws IOException {
    Timing timing = timing();
    Plan plan = Plan.of(scenarios(), strategies);
    if (plan.trials().isEmpty()) {
      throw new IllegalArgumentException(String.join(System.lineSeparator(), plan.skipped()));
    }
    Path json = Files.createDirectories(folder).resolve("results.json");
    plan.skipped().forEach(out()::println);
    Measurer measurer = new Measurer(timing, out());
    measurer.run(plan.trials(), json);
    List<String> failures = measurer.failures();
    if (failures.size() == plan.trials().size()) {
      failures.forEach(spec.commandLine().getErr()::println);
      return ExitCode.SOFTWARE;
    }
    JmhJson.saveGaps(json, Stream.concat(plan.skipped().stream(), failures.stream()).toList());
    report(JmhJson.read(List.of(json)));
    out().println("Results: " + json);
    return failures.isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private Timing timing() {
    long slowest = Math.max(orNone(hold).nanos(), orNone(creation).nanos());
    int fitting = (int) Math.max(250, 20 * slowest / 1_000_000);
    return new Timing(
        within("--forks", forks, 1, 100),
        within("--warmups", warmups, 0, 1_000),
        within("--iterations", iterations, 1, 1_000),
        within("--millis", Objects.requireNonNullElse(millis, fitting), 1, 60_000));
  }

  private List<Scenario> scenarios() {
    if (!hasOwnLoad()) {
      return Plan.select(selectors.isEmpty() ? List.of(Suites.DEFAULT) : selectors);
    }
    if (!selectors.isEmpty()) {
      throw new IllegalArgumentException(
          "--threads, --size, --hold and --create describe a load of your own: name no scenario");
    }
    return Suites.custom(
        within("--threads", Objects.requireNonNullElse(threads, 8), 1, MAX_THREADS),
        within("--size", Objects.requireNonNullElse(size, 8), 1, MAX_SIZE),
        orNone(hold),
        orNone(creation));
  }

  private boolean hasOwnLoad() {
    return threads != null || size != null || hold != null || creation != null;
  }

  private void report(Comparison comparison) throws IOException {
    out().println();
    out().println(TextReport.of(comparison));
    HtmlReport.write(comparison, Files.createDirectories(folder));
    out().println("Report:  " + folder.resolve(HtmlReport.PAGE));
    out().println("Chart:   " + folder.resolve(HtmlReport.HEADLINE));
  }

  private void printList() {
    for (Scenario scenario : Suites.all()) {
      List<String> names = scenario.strategies().stream().map(Names::of).toList();
      boolean everyOne = names.size() == Strategy.values().length;
      out()
          .printf(
              "%-32s %-40s %s%n",
              scenario.name(), scenario.about(), everyOne ? "all" : String.join(", ", names));
    }
    out()
        .printf(
            "%nStrategies: %s%n",
            String.join(", ", Stream.of(Strategy.values()).map(Names::of).toList()));
  }

  private PrintWriter out() {
    return spec.commandLine().getOut();
  }

  private static Cost orNone(@Nullable Cost cost) {
    return Objects.requireNonNullElse(cost, Cost.NONE);
  }

  private static int within(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          option + " must be from " + least + " to " + most + ", but is " + value);
    }
    return value;
  }
}
