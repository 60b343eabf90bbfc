package dev.cistern.vector.opensearch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.Capabilities;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStoreBuilder;
import dev.cistern.vector.VectorStores;
import dev.cistern.vector.spi.Backend;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Session;
import java.time.Duration;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.Test;

/** Runs the examples of the pages on vector stores and clusters. */
class VectorDocsTest {
  private final String url = SharedNode.URL;
  private final float[] vector = new float[768];

  VectorDocsTest() {
    Arrays.fill(vector, 0.5f);
  }

  @Test
  void firstSearch() {
    try (VectorStore store = OpenSearch.builder(url).build()) {
      VectorCollection docs = store.ensureCollection("docs", 768, Metric.COSINE);
      docs.upsert(List.of(new VectorRecord("doc-1", vector, Map.of("lang", "en"), "Some text")));
      List<Match> hits = docs.search(Query.nearest(vector, 10).where(Filter.eq("lang", "en")));
      hits.forEach(hit -> System.out.println(hit.id() + " scores " + hit.score()));
    }

    try (VectorStore store = OpenSearch.builder(url).build()) {
      Query query = Query.nearest(vector, 10).where(Filter.eq("lang", "en"));
      assertThat(store.collection("docs").search(query).get(0).text()).contains("Some text");
    }
  }

  @Test
  void everydayUse() {
    try (VectorStore store = VectorStores.builder("opensearch+" + url).build()) {
      VectorCollection docs = store.createCollection("manual", 768, Metric.COSINE);
      Iterator<VectorRecord> records =
          List.of(new VectorRecord("a", vector, Map.of("lang", "de", "year", 2024))).iterator();

      docs.load(records, progress -> System.out.println(progress.records() + " records written"));

      Filter recent = Filter.and(Filter.in("lang", "en", "de"), Filter.gte("year", 2020));
      Query query = Query.nearest(vector, 5).where(recent).minScore(0.7);
      CompletableFuture<List<Match>> hits = docs.searchAsync(query);
      assertThat(hits.join()).hasSize(1);

      VectorCollection acme = docs.namespace("acme");
      acme.upsert(new VectorRecord("a", vector));
      acme.deleteAll(); // leaves every other namespace alone
      assertThat(docs.count()).isEqualTo(1);

      RawResponse reply = store.request(RawRequest.get("/_cat/indices?format=json"));
      assertThat(reply.body()).contains("manual");
    }
  }

  @Test
  void configured() {
    AtomicInteger requests = new AtomicInteger();
    Interceptor tracing =
        chain -> {
          requests.incrementAndGet();
          return chain.proceed(chain.request());
        };
    Supplier<String> currentKey = () -> "token";

    VectorStore store =
        OpenSearch.builder(url)
            .apiKey(currentKey)
            .timeout(Duration.ofSeconds(30))
            .pool(pool -> pool.maxTotal(32).minIdle(4))
            .httpClient(new OkHttpClient.Builder().addInterceptor(tracing).build())
            .build();

    try (store) {
      store.listCollections();
      assertThat(requests).hasPositiveValue();
    }
  }

  @Test
  void cluster() {
    try (ScriptedNode one = new ScriptedNode();
        ScriptedNode two = new ScriptedNode()) {
      String firstUrl = one.url();
      String secondUrl = two.url();

      VectorStore cluster =
          OpenSearch.builder(firstUrl, secondUrl)
              .readTimeout(Duration.ofSeconds(5))
              .pool(pool -> pool.maxTotal(24))
              .writePool(pool -> pool.maxTotal(4))
              .build();

      VectorStore first = OpenSearch.builder(firstUrl).build();
      VectorStore second = OpenSearch.builder(secondUrl).build();
      VectorStore sharded = VectorStores.sharded(List.of(first, second));

      try (cluster;
          sharded) {
        assertThat(cluster.pools())
            .extracting(pool -> pool.stats().maxTotal())
            .containsExactly(24, 4, 24, 4);
        assertThat(sharded.collection("docs").search(ScriptedTest.QUERY)).hasSize(2);
      }
    }
  }

  @Test
  void adapterCode() {
    try (ScriptedNode node = new ScriptedNode();
        VectorStore store = new ShelfBuilder(node.url()).build()) {
      node.answerFirst(ScriptedNode.reply(200, "{\"took\":1,\"names\":[\"b\",\"a\"]}"));

      assertThat(store.listCollections()).containsExactly("a", "b");
      assertThat(node.requests.get(0).getBody().utf8()).isEqualTo("{\"database\":\"default\"}");
    }
  }

  public static final class ShelfBuilder extends VectorStoreBuilder<ShelfBuilder> {
    public ShelfBuilder(String... urls) {
      super("shelf", urls);
    }

    @Override
    protected Backend backend(Map<String, String> options) {
      return new ShelfBackend(Objects.requireNonNullElse(options.remove("database"), "default"));
    }
  }

  /** An invented backend that can only list. */
  private record ShelfBackend(String database) implements Backend {
    @Override
    public List<String> list(Session session) {
      return session.send(
          Request.post("v1", "collections", "list")
              .body(out -> out.beginObject().field("database", database).endObject()),
          in -> in.nextMember("names", names -> names.nextList(JsonIn::nextString)));
    }

    @Override
    public String name() {
      return "shelf";
    }

    @Override
    public Capabilities capabilities() {
      return new Capabilities(Set.of(), 1, 1, List.of());
    }

    @Override
    public Request probe() {
      return Request.get();
    }

    @Override
    public BackendCollection<?> create(Session session, String name, int dimension, Metric metric) {
      throw BackendException.unsupported("the shelf is read-only");
    }

    @Override
    public Optional<BackendCollection<?>> open(Session session, String name, FieldNames fields) {
      return Optional.empty();
    }

    @Override
    public void drop(Session session, String name) {
      throw BackendException.unsupported("the shelf is read-only");
    }
  }
}
