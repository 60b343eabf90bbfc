package dev.cistern.benchmarks.vector;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A benchmark class with its table. */
enum Suite {
  JSON(VectorJsonBenchmark.class, "Vectors as JSON, per vector"),
  ADAPTERS(AdapterBenchmark.class, "Each adapter on canned replies: client CPU per call, in us"),
  MILLION(MillionBenchmark.class, "A million records in a 256 MB heap, per record"),
  STARTUP(FirstSearch.class, "From the launch of a JVM to its first search result"),
  SEARCH(SearchBenchmark.class, "Searches through each client"),
  LOAD(LoadBenchmark.class, "Loading through each client, per record"),
  CONNECTIONS(ConnectionBenchmark.class, "Searches on OpenSearch, four threads"),
  OPERATIONS(OperationBenchmark.class, "Each operation on the real server");

  final Class<?> benchmark;
  final String title;

  Suite(Class<?> benchmark, String title) {
    this.benchmark = benchmark;
    this.title = title;
  }

  /**
   * Returns the suites to run.
   *
   * @param names separated by commas; if empty, all that suit the server
   * @param url the server's URL; if empty, the embedded OpenSearch is used
   */
  static List<Suite> choose(String names, String url) {
    if (names.isBlank()) {
      return Arrays.stream(values())
          .filter(suite -> suite.suits(url) && (url.isEmpty() || suite.needsServer()))
          .toList();
    }
    List<Suite> suites =
        Arrays.stream(names.strip().split("[,\\s]+", -1)).map(Suite::named).toList();
    for (Suite suite : suites) {
      if (!suite.suits(url)) {
        throw new IllegalArgumentException(
            "The suite %s needs -Dbench.url=%s+http://HOST:PORT"
                .formatted(suite, String.join("|", suite.backends())));
      }
    }
    return suites;
  }

  boolean needsServer() {
    return this != JSON && this != ADAPTERS && this != MILLION;
  }

  private boolean suits(String url) {
    String server = url.isEmpty() ? "opensearch+http://" : url;
    return backends().isEmpty()
        || backends().stream().anyMatch(backend -> server.startsWith(backend + "+http://"));
  }

  /** Returns the backends that the suite is limited to, if it is. */
  private List<String> backends() {
    return switch (this) {
      case STARTUP, SEARCH, LOAD -> Database.NAMES;
      case CONNECTIONS -> List.of("opensearch");
      default -> List.of();
    };
  }

  private static Suite named(String name) {
    return Arrays.stream(values())
        .filter(suite -> suite.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "There is no suite " + name + "; choose from " + List.of(values())));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
