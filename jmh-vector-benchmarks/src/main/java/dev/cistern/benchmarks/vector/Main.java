package dev.cistern.benchmarks.vector;

import dev.cistern.benchmarks.vector.canned.BulkSink;
import dev.cistern.vector.VectorStoreException;
import dev.cistern.vector.testkit.EmbeddedOpenSearch;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs the suites named by the system property {@code bench.suites} against the server named by
 * {@code bench.url}, and prints a table for each. Its arguments are JMH's options.
 */
public final class Main {
  private static final List<Integer> DIMENSIONS = List.of(384, 768, 1536);
  private static final int WARM_UP_ROUNDS = 6;
  private static final int ROUNDS = 7;
  private static final TimeValue REHEARSAL = TimeValue.milliseconds(100);

  private final Jmh jmh;
  private final StringBuilder report = new StringBuilder();

  private Main(Jmh jmh) {
    this.jmh = jmh;
  }

  /** Runs the benchmarks. */
  public static void main(String[] args) throws IOException, RunnerException {
    try {
      String url = System.getProperty("bench.url", "").strip();
      List<Suite> suites = Suite.choose(System.getProperty("bench.suites", ""), url);
      Main main = new Main(new Jmh(new CommandLineOptions(args)));
      main.runWithoutServer(suites.stream().filter(suite -> !suite.needsServer()).toList());
      main.runWithServer(suites.stream().filter(Suite::needsServer).toList(), url);
      System.out.printf(
          Locale.ROOT,
          "%nJava %s on %s, %d cores%n%s",
          Runtime.version(),
          System.getProperty("os.arch"),
          Runtime.getRuntime().availableProcessors(),
          main.report);
    } catch (IllegalArgumentException | CommandLineOptionException | VectorStoreException e) {
      System.err.println(e.getMessage());
      System.exit(2);
    }
  }

  private void runWithoutServer(List<Suite> suites) throws IOException, RunnerException {
    for (Suite suite : suites) {
      if (suite == Suite.ADAPTERS) { // or the first backend would warm up the others' code
        System.out.println("Warming up...");
        rehearse(jmh.cases(suite.benchmark, List.of()));
      }
      if (suite != Suite.MILLION) {
        run(suite, List.of());
        continue;
      }
      try (BulkSink sink = new BulkSink()) {
        run(suite, List.of("-D" + MillionBenchmark.SINK_URL + "=" + sink.url()));
        report.append(
            String.format(Locale.ROOT, "%nThe server counted %,d records.%n", sink.records()));
      }
    }
  }

  private void runWithServer(List<Suite> suites, String url) throws IOException, RunnerException {
    if (suites.isEmpty()) {
      return;
    }
    try (EmbeddedOpenSearch node = url.isEmpty() ? EmbeddedOpenSearch.start() : null) {
      Server server = Server.use(node == null ? url : "opensearch+" + node.url());
      try {
        for (Suite suite : suites) {
          runOn(server, suite);
        }
      } finally {
        server.dropCollections();
      }
    }
  }

  private void runOn(Server server, Suite suite) throws IOException, RunnerException {
    switch (suite) {
      case STARTUP -> print(suite, Tables.startup(new Comparison(jmh, server).startup()));
      case SEARCH -> print(suite, Tables.comparison(new Comparison(jmh, server).search()));
      case LOAD -> print(suite, Tables.comparison(new Comparison(jmh, server).load()));
      case CONNECTIONS -> print(suite, Tables.comparison(connections(server)));
      default -> {
        storeCorpus(server, List.of(768));
        run(suite, server.jvmArguments());
      }
    }
  }

  private List<Figure> connections(Server server) throws IOException, RunnerException {
    List<ChainedOptionsBuilder> turns =
        storeCorpus(server, DIMENSIONS).stream()
            .map(
                size ->
                    jmh.cases(Suite.CONNECTIONS.benchmark, List.of())
                        .param("dimension", size.toString()))
            .toList();
    TlsRelay relay = TlsRelay.start(server.httpUrl());
    try (relay) {
      return Jmh.inRounds(turns, WARM_UP_ROUNDS, ROUNDS);
    }
  }

  /** Returns the dimensions at which it has stored the corpus. */
  private List<Integer> storeCorpus(Server server, List<Integer> usual) {
    System.out.println("Storing the records to search...");
    List<Integer> dimensions = jmh.chosen("dimension", Integer::valueOf, usual);
    dimensions.forEach(server::storeCorpus);
    return dimensions;
  }

  /** Runs each case once, and throws the results away. */
  private static void rehearse(ChainedOptionsBuilder cases) throws RunnerException {
    new Runner(
            cases
                .warmupIterations(0)
                .measurementIterations(1)
                .measurementTime(REHEARSAL)
                .verbosity(VerboseMode.SILENT)
                .build())
        .run();
  }

  private void run(Suite suite, List<String> jvmArguments) throws RunnerException {
    List<Figure> figures = Jmh.measure(jmh.cases(suite.benchmark, jvmArguments));
    print(suite, suite == Suite.ADAPTERS ? Tables.byBackend(figures) : Tables.comparison(figures));
  }

  private void print(Suite suite, String table) {
    report.append('\n').append(suite.title).append("\n\n").append(table);
  }
}
