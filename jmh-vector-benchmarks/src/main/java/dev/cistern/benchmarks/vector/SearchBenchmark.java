package dev.cistern.benchmarks.vector;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The threads share one client, and search a real server. {@link Comparison} sets the cases. */
@State(Scope.Benchmark)
@Fork(1)
@Warmup(iterations = 1, time = 6)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up
public class SearchBenchmark {
  @Param("384")
  public int dimension;

  @Param public Library client;

  private final AtomicInteger next = new AtomicInteger();
  private Corpus corpus;
  private Client searcher;

  @Setup
  public void connect() {
    Server server = Server.ofThisRun();
    Database database = server.database();
    corpus = database.corpus(dimension);
    searcher = database.open(client, server.endpoint(server.searchedCollection(dimension)));
    Hit.check(searcher, corpus);
  }

  @Benchmark
  public List<?> search() throws IOException {
    return searcher.checkedSearch(corpus.vector(next.getAndIncrement()));
  }

  @TearDown
  public void close() {
    ClientCpuProfiler.stop();
    searcher.close();
  }
}
