package dev.cistern.benchmarks.vector;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Compares the clients of one server: chooses the cases, and how long each of them runs. */
final class Comparison {
  private static final TimeValue SEARCH_LEAD_IN = TimeValue.milliseconds(150);
  private static final TimeValue SEARCH_TURN = TimeValue.milliseconds(400);
  private static final int SEARCH_WARM_UPS = 5;
  private static final int SEARCH_ROUNDS = 7;
  private static final TimeValue ONE_INVOCATION = TimeValue.milliseconds(1);
  private static final int LOAD_WARM_UPS = 2;
  private static final int LOAD_ROUNDS = 6;

  private final Jmh jmh;
  private final Server server;
  private final Database database;
  private final List<Integer> dimensions;

  Comparison(Jmh jmh, Server server) {
    this.jmh = jmh;
    this.server = server;
    this.database = server.database();
    this.dimensions = jmh.chosen("dimension", Integer::valueOf, database.dimensions());
  }

  List<Figure> search() throws RunnerException {
    dimensions.forEach(server::storeSearched);
    List<ChainedOptionsBuilder> cases =
        cases(SearchBenchmark.class, database.searchers(), ChainedOptionsBuilder::threads);
    if (!database.takesTurns()) {
      return oneByOne(cases);
    }
    TimeValue time = jmh.user().getMeasurementTime().orElse(SEARCH_TURN);
    cases.forEach(each -> asTurn(each, time).warmupIterations(1).warmupTime(SEARCH_LEAD_IN));
    return Jmh.inRounds(cases, SEARCH_WARM_UPS, SEARCH_ROUNDS);
  }

  List<Figure> load() throws RunnerException {
    List<ChainedOptionsBuilder> cases =
        cases(
            LoadBenchmark.class,
            database.loaders(),
            (each, threads) -> each.threads(1).param("threads", threads.toString()));
    cases.forEach(each -> each.operationsPerInvocation(database.recordsPerLoad()));
    if (!database.takesTurns()) {
      return oneByOne(cases);
    }
    // A fixed amount of work, since an index takes longer over each record as it grows.
    cases.forEach(each -> asTurn(each, ONE_INVOCATION).warmupIterations(0));
    return Jmh.inRounds(cases, LOAD_WARM_UPS, LOAD_ROUNDS);
  }

  /** Uses the first dimension alone, as one vector is nothing beside loading a library. */
  List<Startup.Result> startup() throws IOException {
    int dimension = dimensions.get(0);
    server.storeSearched(dimension);
    // The loaders are one row for each library, without the variants of a search.
    List<Library> libraries = jmh.chosen("client", Library::named, database.loaders());
    return new Startup(server, dimension).measure(libraries);
  }

  private List<ChainedOptionsBuilder> cases(
      Class<?> benchmark,
      List<Library> usual,
      BiConsumer<ChainedOptionsBuilder, Integer> setThreads) {
    String[] clients =
        jmh.chosen("client", Library::named, usual).stream()
            .map(Library::name)
            .toArray(String[]::new);
    List<ChainedOptionsBuilder> cases = new ArrayList<>();
    for (int dimension : dimensions) {
      for (int threads : jmh.chosen("threads", Integer::valueOf, database.threads())) {
        ChainedOptionsBuilder each =
            jmh.cases(benchmark, server.jvmArguments())
                .param("dimension", Integer.toString(dimension))
                .param("client", clients);
        setThreads.accept(each, threads);
        cases.add(each);
      }
    }
    return cases;
  }

  private static ChainedOptionsBuilder asTurn(ChainedOptionsBuilder cases, TimeValue time) {
    return cases.forks(0).measurementIterations(1).measurementTime(time);
  }

  private static List<Figure> oneByOne(List<ChainedOptionsBuilder> cases) throws RunnerException {
    List<Figure> figures = new ArrayList<>();
    for (ChainedOptionsBuilder each : cases) {
      figures.addAll(Jmh.measure(each));
    }
    return figures;
  }
}
