package dev.cistern.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The scores here are made up, so that the right ratios are easy to see. */
class ReportTest {
  @TempDir Path folder;

  @Test
  void givesRatiosTheirMeansAndTheWorstScenarioFirst() throws IOException {
    List<String> lines =
        table(
            rate("solo", "CISTERN", 100, 1), rate("solo", "STORMPOT", 50, 1),
            rate("pair", "STORMPOT", 200, 1), rate("pair", "CISTERN", 100, 1),
            rate("nested", "CISTERN", 64, 1), rate("nested", "STORMPOT", 1, 1));

    assertThat(lines)
        .containsSubsequence(
            "solo stormpot 50 1 cycles/us 24 2x",
            "pair stormpot 200 1 cycles/us 24 0.5x",
            "stormpot 4x 2x 3",
            "pair stormpot 0.5x behind none ran",
            "solo stormpot 2x ahead none ran",
            "nested stormpot 64x ahead none ran");
  }

  @Test
  void aRivalIsSafeUnlessItsReturnIsUnorderedOrItLentAStaleObject() throws IOException {
    List<String> lines =
        table(
            rate("solo", "CISTERN", 100, 1),
            rate("solo", "STORMPOT_TUNED", 200, 1),
            rate("solo", "HIKARI_BAG", 80, 1),
            rate("solo", "BLOCKING_QUEUE", 50, 1),
            stale("CISTERN", 0),
            stale("STORMPOT_TUNED", 0),
            stale("HIKARI_BAG", 7));

    assertThat(lines)
        .containsSubsequence(
            "stale hikari-bag 7 0 stale per million - 2,000,000 hand-overs checked",
            "Against Geometric mean Median Scenarios Stale loans per million hand-overs",
            "cistern 0",
            "stormpot-tuned 0.5x 0.5x 1 0",
            "hikari-bag 1.25x 1.25x 1 7",
            "blocking-queue 2x 2x 1 -",
            "solo stormpot-tuned 0.5x behind blocking-queue 2x ahead")
        .noneMatch(line -> line.startsWith("stale ") && line.matches(".*(ahead|behind|noise).*"));
  }

  @Test
  void saysWhenADifferenceMayBeChance() throws IOException {
    assertThat(
            table(
                rate("solo", "CISTERN", 100, 6),
                rate("solo", "STORMPOT", 90, 5),
                rate("solo", "HIKARI_BAG", 10, Double.NaN),
                rate("solo", "NO_POOL", 104, 1)))
        .contains(
            "solo stormpot 90 5 cycles/us 24 1.11x within the noise",
            "solo hikari-bag 10 - cycles/us 24 10x too few iterations to tell",
            "solo no-pool 104 1 cycles/us 24 0.96x within the noise");
  }

  @Test
  void givesASlowLoadInCyclesASecond() throws IOException {
    assertThat(table(rate("solo", "CISTERN", 0.0016, 0.0001)))
        .contains("solo cistern 1,600 100 cycles/s -");
  }

  @Test
  void ranksWaitsFromTheShortestAndAgainstTheFairWait() throws IOException {
    assertThat(table(tail("CISTERN", 10, 0), tail("STORMPOT", 800, 56), tail("REACTOR_POOL", 8, 0)))
        .contains(
            "tail cistern 10 0.1 ms p99.9 wait - 1.25x the fair wait",
            "tail stormpot 800 0.1 ms p99.9 wait - 80x 100x the fair wait; 56 threads never served",
            "tail reactor-pool 0.8x behind reactor-pool 0.8x behind")
        .doesNotContain("Ratios over the throughput scenarios");
  }

  @Test
  void writesAPageThatNeedsNoOtherFileAndKeepsTextAsText() throws IOException {
    Path json =
        save(
            rate("solo", "CISTERN", 100, 1),
            rate("solo", "NO_POOL", 300, 1),
            tail("CISTERN", 10, 0),
            stale("CISTERN", 0));
    JmhJson.saveGaps(json, List.of("<script> failed"));

    HtmlReport.write(JmhJson.read(List.of(json)), folder);

    assertThat(Files.readString(folder.resolve(HtmlReport.PAGE)))
        .contains("Pooling loses to plain allocation", "is 3x as fast", "&lt;script&gt; failed")
        .contains("<dd>2 cores</dd>", "Wait in ms", "src=\"data:image/png;base64,iVBOR")
        .doesNotContain("<script", "http", "{{");
    assertThat(ImageIO.read(folder.resolve(HtmlReport.HEADLINE).toFile()).getWidth()).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "[]", "{}", "[{}]", "[null]", "score,error"})
  void refusesAFileThatHoldsNoResults(String text) throws IOException {
    Path json = Files.writeString(folder.resolve("other.json"), text);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> JmhJson.read(List.of(json)))
        .withMessage(json + " is not JMH's JSON for these benchmarks");
  }

  private List<String> table(String... results) throws IOException {
    String text = TextReport.of(JmhJson.read(List.of(save(results))));
    return text.lines().map(line -> line.replaceAll(" +", " ")).toList();
  }

  private Path save(String... results) throws IOException {
    return Files.writeString(folder.resolve("results.json"), List.of(results).toString());
  }

  private static String rate(String method, String strategy, double score, double error) {
    return result(
        method,
        "thrpt",
        strategy,
        metric(score, error),
        "\"gc.alloc.rate.norm\": " + metric(24.01, 0));
  }

  private static String tail(String strategy, double millis, int starved) {
    String readings =
        "\"wait.p99.9\": %s, \"wait.fair\": %s, \"never.served\": %s"
            .formatted(metric(millis, 0.1), metric(8, 0), metric(starved, 0));
    return result("tail", "ss", strategy, metric(1e6, 0), readings);
  }

  private static String stale(String strategy, double perMillion) {
    String readings =
        "\"stale.loans\": %s, \"hand.overs\": %s".formatted(metric(perMillion, 0), metric(2e6, 0));
    return result("stale", "ss", strategy, metric(1e6, 0), readings);
  }

  /** Two iterations, spread to give that error at Student's t of 12.706; one if it is NaN. */
  private static String metric(double score, double error) {
    double spread = error / 12.706;
    List<Double> iterations =
        Double.isNaN(error) ? List.of(score) : List.of(score - spread, score + spread);
    return "{\"score\": %s, \"rawData\": [%s], \"scoreUnit\": \"ops/us\"}"
        .formatted(score, iterations);
  }

  private static String result(
      String method, String mode, String strategy, String primary, String secondary) {
    return """
        {"benchmark": "a.B.%s", "mode": "%s", "threads": 1, "forks": 1, "jmhVersion": "1.37",
         "jvmArgs": ["-Dcistern.bench.machine=2 cores"], "params": {"strategy": "%s"},
         "primaryMetric": %s, "secondaryMetrics": {%s}}
        """
        .formatted(method, mode, strategy, primary, secondary);
  }
}
