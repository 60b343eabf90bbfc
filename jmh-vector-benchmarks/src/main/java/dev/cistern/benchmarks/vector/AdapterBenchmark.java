package dev.cistern.benchmarks.vector;

import dev.cistern.benchmarks.vector.canned.CannedServer;
import dev.cistern.vector.VectorStore;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Every operation on records through each adapter, against canned replies and with no socket: what
 * is left is checking, encoding and decoding. The cases share a JVM, and so much of their warm-up.
 */
@State(Scope.Benchmark)
@Fork(0)
@Warmup(iterations = 1, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 1, time = 200, timeUnit = TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters and calls the set-up
public class AdapterBenchmark {
  @Param("768")
  public int dimension;

  @Param({
    "UPSERT_1000",
    "UPSERT_1",
    "FETCH_1000",
    "FETCH_1",
    "SEARCH_1000",
    "SEARCH_10",
    "SEARCH_WITH_VECTORS_1000",
    "SEARCH_WITH_VECTORS_10",
    "SEARCH_ASYNC_10",
    "FILTERED_SEARCH_1000",
    "FILTERED_SEARCH_1",
    "BATCH_SEARCH_100",
    "BATCH_SEARCH_2",
    "SCAN_300",
    "FILTERED_COUNT_1000",
    "COUNT_1",
    "DELETE_1000",
    "DELETE_1",
    "DELETE_WHERE_1000",
    "DELETE_WHERE_1"
  })
  public Call call;

  @Param({"chroma", "milvus", "opensearch", "pinecone", "qdrant", "weaviate"})
  public String backend;

  private VectorStore store;
  private LongSupplier prepared;

  @Setup
  public void open() {
    Corpus corpus = Corpus.of(dimension);
    store = CannedServer.openStore(backend, corpus::record);
    prepared = call.on(store, store.collection(CannedServer.COLLECTION), corpus);
    var unused = prepared.getAsLong(); // has the replies made
  }

  @Benchmark
  public long call() {
    return prepared.getAsLong();
  }

  @TearDown
  public void close() {
    ClientCpuProfiler.stop();
    store.close();
  }
}
