package dev.cistern.bench.tool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.bench.scenario.VirtualThreads;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.VerboseMode;

class CompareTest {
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  void measuresInAForkAndRebuildsTheSameTableFromItsJson(@TempDir Path folder) {
    String[] brief = {
      "solo", "-s", "cistern", "--warmups=0", "--iterations=1", "--millis=1", "--out=" + folder
    };
    assertThat(run(brief)).as("%s", err).isZero();
    String measured = out.toString();
    assertThat(measured)
        .containsPattern("solo +cistern +[\\d.,]+ +- +cycles/u?s")
        .contains(" cores");
    out.getBuffer().setLength(0);

    assertThat(run("--from=" + folder.resolve("results.json"), "--out=" + folder)).isZero();

    assertThat(out.toString()).contains("cycles/");
    assertThat(measured).contains(out.toString());
    assertThat(folder.resolve("report.html")).isNotEmptyFile();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "sol | No scenario is called 'sol'",
        "-s storm | No strategy is called 'storm'. There are blocking-queue,",
        "features/async/solo -s stormpot | skipped for stormpot, which cannot do it",
        "--hold 5 | is not a time: write",
        "--create 2s | above the limit of one second",
        "--threads 0 | --threads must be from 1 to 4096, but is 0",
        "solo --size 4 | name no scenario",
        "--from missing.json | missing.json",
        "--speed | Unknown option"
      })
  void refusesBadInputInOneLine(String arguments, String complaint) {
    assertThat(run(arguments.split(" ", -1))).isEqualTo(2);
    assertThat(err.toString().lines()).singleElement().asString().contains(complaint);
  }

  @Test
  void selectsBySuiteByTheStartOfANameAndByWildcard() {
    assertThat(names("core")).hasSize(9);
    assertThat(names("Hand-off", "solo", "solo")).containsExactly("core/handoff", "core/solo");
    assertThat(names("features/keyed/10")).containsExactly("features/keyed/10");
    assertThat(names("options/*/leaks")).hasSize(7).allMatch(name -> name.endsWith("/leaks"));
  }

  @Test
  void runsVirtualThreadsOrSaysWhyNot() {
    Plan plan = Plan.of(Plan.select(List.of("virtual")), List.of("cistern"));

    assertThat(plan.trials()).hasSize(VirtualThreads.available() ? 1 : 0);
    assertThat(plan.skipped())
        .hasSize(1 - plan.trials().size())
        .allMatch(why -> why.contains("JDK 21"));
  }

  @Test
  void comparesEveryTargetWithTheRivalsThatItNames() {
    Plan plan = Plan.of(Plan.select(List.of("targets/hooks", "targets/try-full")), List.of());

    assertThat(plan.trials())
        .map(Object::toString)
        .containsExactly(
            "targets/hooks cistern",
            "targets/hooks stormpot-tuned",
            "targets/hooks hikari-bag",
            "targets/try-full cistern",
            "targets/try-full blocking-queue");
  }

  /** JMH ignores a parameter that a benchmark lacks, and would quietly measure something else. */
  @Test
  void everyScenarioSetsOnlyParametersThatItsBenchmarkHas() {
    Set<BenchmarkListEntry> benchmarks =
        BenchmarkList.defaultList()
            .getAll(
                OutputFormatFactory.createFormatInstance(System.out, VerboseMode.SILENT),
                List.of());
    for (Scenario scenario : Suites.all()) {
      String method = scenario.owner().getName() + "." + scenario.method();
      Map<String, String[]> params =
          benchmarks.stream()
              .filter(one -> one.getUsername().equals(method))
              .findAny()
              .orElseThrow()
              .getParams()
              .get();
      assertThat(params.keySet())
          .as(scenario.name())
          .contains("strategy")
          .containsAll(scenario.params().keySet());
    }
  }

  private static List<String> names(String... selectors) {
    return Plan.select(List.of(selectors)).stream().map(Scenario::name).toList();
  }

  private int run(String... arguments) {
    return Compare.commandLine()
        .setOut(new PrintWriter(out, true))
        .setErr(new PrintWriter(err, true))
        .execute(arguments);
  }
}
