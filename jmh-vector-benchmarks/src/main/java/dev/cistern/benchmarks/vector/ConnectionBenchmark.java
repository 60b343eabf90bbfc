package dev.cistern.benchmarks.vector;

import dev.cistern.vector.opensearch.OpenSearch;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.OkHttpClient;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Four threads search a real OpenSearch, with each way of handling connections. The server's speed
 * drifts by more than the clients differ, so {@link Main} has them take many short turns.
 */
@State(Scope.Benchmark)
@Fork(0)
@Threads(4)
@Warmup(iterations = 1, time = 100, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 1, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up
public class ConnectionBenchmark {
  /** The ways of handling connections. */
  public enum Connections {
    CISTERN,
    SHARED_OKHTTP,
    CONNECTION_PER_REQUEST
  }

  /** What lies under HTTP. */
  public enum Transport {
    PLAIN,
    TLS
  }

  @Param({"384", "768", "1536"})
  public int dimension;

  @Param public Transport transport;

  @Param public Connections client;

  private final AtomicInteger next = new AtomicInteger();
  private Corpus corpus;
  private Searcher searcher;

  @Setup
  public void connect() {
    Server server = Server.ofThisRun();
    boolean tls = transport == Transport.TLS;
    String url = tls ? TlsRelay.ofThisRun().url() : server.httpUrl();
    OkHttpClient.Builder http =
        tls ? TlsRelay.ofThisRun().trustingClient() : new OkHttpClient.Builder();
    String index = server.corpusCollection(dimension);
    corpus = Corpus.of(dimension);
    searcher =
        client == Connections.CISTERN
            ? new CisternClient(
                OpenSearch.builder(url).httpClient(http.build()).build(), index, Library.CISTERN)
            : new OkHttpSearcher(http, url, index, client == Connections.SHARED_OKHTTP);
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
