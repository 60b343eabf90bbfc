package dev.cistern.benchmarks.vector;

import dev.cistern.vector.VectorStore;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.BenchmarkParams;

/**
 * Each client fills an empty collection of a real server. An operation is one record, and {@link
 * Comparison} sets how many an invocation loads.
 */
@State(Scope.Benchmark)
@Fork(1)
@Warmup(iterations = 1, time = 4)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up
public class LoadBenchmark {
  private static final int UNTIMED_RECORDS = Hit.CHECKED_RECORDS;

  @Param("384")
  public int dimension;

  /**
   * How many callers share an invocation's records. JMH's own threads would each be timed alone,
   * which flatters a client that serves some of them first.
   */
  @Param("1")
  public int threads;

  @Param public Library client;

  private final Lanes callers = new Lanes();
  private Corpus corpus;
  private VectorStore store;
  private String collection;
  private Client loader;
  private int records;
  private int loaded;

  @Setup
  public void createCollection(BenchmarkParams params) {
    Server server = Server.ofThisRun();
    Database database = server.database();
    records = params.getOpsPerInvocation();
    corpus = database.corpus(dimension);
    store = server.openStore();
    collection = server.collection("load");
    database.createCollection(store, collection, dimension, client);
    loader = database.open(client, server.endpoint(collection));
    // The first write connects, and has the server set up its files.
    loader.load(corpus, 0, UNTIMED_RECORDS);
    loaded = UNTIMED_RECORDS;
    Hit.check(loader, corpus);
    ClientCpuProfiler.restart();
  }

  @Benchmark
  public void load() {
    int share = (records + threads - 1) / threads;
    callers.run(
        threads, loaded, records, share, (first, count) -> loader.load(corpus, first, count));
    loaded += records;
  }

  @TearDown
  public void checkAndDrop() {
    ClientCpuProfiler.stop();
    try {
      long stored = store.collection(collection).count();
      if (stored != loaded) {
        throw new IllegalStateException("Loaded " + loaded + " records, but found " + stored);
      }
    } finally {
      callers.close();
      loader.close();
      store.dropCollection(collection);
      store.close();
    }
  }
}
