package dev.cistern.benchmarks.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.openjdk.jmh.util.ListStatistics;

/** Times fresh JVMs, with default flags, from their launch to a client's first search result. */
final class Startup {
  private static final int RUNS = 9;
  private static final String LOADED_FROM = " source: ";

  /** The medians of a client's runs, and how much code it loads. */
  record Result(Library library, double millis, double cpuMillis, int classes, int jars) {}

  private record Run(Duration time, Duration cpu, List<String> output) {}

  private final Server server;
  private final int dimension;

  Startup(Server server, int dimension) {
    this.server = server;
    this.dimension = dimension;
  }

  List<Result> measure(List<Library> libraries) throws IOException {
    System.out.println("Starting JVMs...");
    List<Contender> contenders = new ArrayList<>();
    for (Library library : libraries) {
      contenders.add(new Contender(library));
    }
    for (int run = 0; run < RUNS; run++) {
      for (Contender contender : contenders) {
        contender.takeTurn();
      }
    }
    return contenders.stream().map(Contender::result).toList();
  }

  private final class Contender {
    private final Library library;
    private final List<String> classPath;
    private final int classes;
    private final ListStatistics millis = new ListStatistics();
    private final ListStatistics cpuMillis = new ListStatistics();

    /** Finds the jars that the client loads classes from, so that it searches no rival's. */
    Contender(Library library) throws IOException {
      this.library = library;
      String[] all = System.getProperty("java.class.path").split(File.pathSeparator, -1);
      List<String> sources =
          launch(List.of(all), "-Xlog:class+load").output().stream()
              .filter(line -> line.contains(LOADED_FROM))
              .toList();
      classes = sources.size();
      classPath = Stream.of(all).filter(entry -> isAmong(sources, entry)).toList();
    }

    void takeTurn() throws IOException {
      Run run = launch(classPath);
      millis.addValue(run.time().toNanos() / 1e6);
      cpuMillis.addValue(run.cpu().toNanos() / 1e6);
    }

    Result result() {
      int jars = (int) classPath.stream().filter(entry -> entry.endsWith(".jar")).count();
      return new Result(
          library, millis.getPercentile(50), cpuMillis.getPercentile(50), classes, jars);
    }

    private Run launch(List<String> jars, String... flags) throws IOException {
      Endpoint endpoint = server.endpoint(server.searchedCollection(dimension));
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(List.of(flags));
      command.addAll(
          List.of(
              "-classpath",
              String.join(File.pathSeparator, jars),
              FirstSearch.class.getName(),
              server.backend(),
              library.name(),
              endpoint.httpUrl(),
              Integer.toString(endpoint.grpcPort()),
              endpoint.collection(),
              Integer.toString(dimension)));
      return untilFound(new ProcessBuilder(command).redirectErrorStream(true));
    }
  }

  private static boolean isAmong(List<String> sources, String classPathEntry) {
    String path = Path.of(classPathEntry).toUri().getRawPath();
    return sources.stream().anyMatch(line -> line.endsWith(path));
  }

  private static Run untilFound(ProcessBuilder command) throws IOException {
    List<String> output = new ArrayList<>();
    long start = System.nanoTime();
    Process jvm = command.start();
    try (BufferedReader lines = jvm.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.contains(FirstSearch.FOUND)) {
          Duration time = Duration.ofNanos(System.nanoTime() - start);
          return new Run(time, jvm.info().totalCpuDuration().orElse(Duration.ZERO), output);
        }
        output.add(line);
      }
      output.removeIf(line -> line.contains(LOADED_FROM));
      throw new IllegalStateException("The search failed:\n" + String.join("\n", output));
    } finally {
      jvm.getOutputStream().close();
      jvm.onExit().join(); // or its last work would slow the next one
    }
  }
}
