package dev.cistern.vector.opensearch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Query;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.langchain4j.data.document.Metadata;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.EmbeddingMatch;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.opensearch.OpenSearchEmbeddingStore;
import java.io.IOException;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.hc.core5.http.HttpHost;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.opensearch.client.opensearch.OpenSearchClient;
import org.opensearch.client.transport.OpenSearchTransport;
import org.opensearch.client.transport.httpclient5.ApacheHttpClient5TransportBuilder;
import org.springframework.ai.document.Document;
import org.springframework.ai.embedding.Embedding;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.embedding.EmbeddingRequest;
import org.springframework.ai.embedding.EmbeddingResponse;
import org.springframework.ai.vectorstore.SearchRequest;
import org.springframework.ai.vectorstore.opensearch.OpenSearchVectorStore;

/** The real stores of LangChain4j and Spring AI, each sharing an index with this library. */
class RealFrameworksTest extends IndexTest {
  // By cosine "Far" is the closer one to the query, and by distance "Near" is.
  private static final Map<String, float[]> VECTORS =
      Map.of("Far", new float[] {9, 8}, "Near", new float[] {1, 0}, "query", POINT);
  private static final Map<String, Object> ACME = Map.of("tenant", "acme", "year", 2024);
  private static final Map<String, Object> GLOBEX = Map.of("tenant", "globex", "rating", 2.5);

  /**
   * A match as a framework shows it. Both halve the server's score, which from 2.19 on is (1 +
   * cosine) / 2.
   */
  private record Shown(String id, String text, Map<String, Object> metadata, double score) {}

  private OpenSearchTransport transport;

  @BeforeEach
  void connect() throws URISyntaxException {
    transport = ApacheHttpClient5TransportBuilder.builder(HttpHost.create(SharedNode.URL)).build();
  }

  @AfterEach
  void disconnect() throws IOException {
    transport.close();
  }

  @Test
  void langChain4j() {
    OpenSearchEmbeddingStore theirs =
        new OpenSearchEmbeddingStore(new OpenSearchClient(transport), name);
    theirs.addAll(
        List.of("a", "b"),
        List.of(embedding("Far"), embedding("Near")),
        List.of(
            TextSegment.from("Far", Metadata.from(ACME)),
            TextSegment.from("Near", Metadata.from(GLOBEX))));
    EmbeddingSearchRequest request =
        EmbeddingSearchRequest.builder().queryEmbedding(embedding("query")).maxResults(10).build();
    Supplier<List<Shown>> search =
        () -> theirs.search(request).matches().stream().map(RealFrameworksTest::shown).toList();

    VectorCollection docs = assertShared(search);

    assertRefused(docs, List.of(record("d", Map.of("draft", true))), "LangChain4j", "draft");
  }

  @Test
  void springAi() {
    OpenSearchVectorStore theirs =
        OpenSearchVectorStore.builder(new OpenSearchClient(transport), new FixedVectors())
            .index(name)
            .initializeSchema(true)
            .build();
    theirs.afterPropertiesSet();
    theirs.add(List.of(new Document("a", "Far", ACME), new Document("b", "Near", GLOBEX)));
    SearchRequest all = SearchRequest.builder().query("query").topK(10).build();

    VectorCollection docs =
        assertShared(
            () -> theirs.similaritySearch(all).stream().map(RealFrameworksTest::shown).toList());

    Map<String, Object> nested =
        Map.of("tenant", "initech", "author", Map.of("tags", List.of(true)));
    docs.upsert(record("d", nested).withText("Nested"));
    assertThat(
            theirs.similaritySearch(
                SearchRequest.from(all).filterExpression("tenant == 'initech'").build()))
        .map(RealFrameworksTest::shown)
        .extracting(Shown::id, Shown::metadata)
        .containsExactly(tuple("d", nested));
    theirs.delete(List.of("d"));
    assertThat(docs.fetch("d")).isEmpty();
  }

  private VectorCollection assertShared(Supplier<List<Shown>> theirSearch) {
    other.send("POST", name + "/_refresh", "");
    VectorCollection docs = store.collection(name);
    assertSameMatches(docs, theirSearch.get(), "a", "b");

    docs.upsert(
        List.of(
            new VectorRecord("c", new float[] {1, 2}, Map.of("tenant", "acme", "pages", 3), "New"),
            new VectorRecord("b", new float[] {1, 9}, Map.of("tenant", "globex"), "Changed")));
    assertSameMatches(docs, theirSearch.get(), "a", "c", "b");

    docs.deleteWhere(Filter.ne("tenant", "acme"));
    docs.upsert(new VectorRecord("a", POINT));
    assertSameMatches(docs, theirSearch.get(), "a", "c");
    return docs;
  }

  private static void assertSameMatches(VectorCollection docs, List<Shown> theirs, String... ids) {
    List<Match> ours = docs.search(Query.nearest(POINT, 10));

    assertThat(ours).extracting(Match::id).containsExactly(ids);
    assertThat(theirs).extracting(Shown::id).containsExactly(ids);
    for (int i = 0; i < ids.length; i++) {
      assertThat(ours.get(i).text().orElse("")).isEqualTo(theirs.get(i).text());
      assertThat(ours.get(i).metadata())
          .isEqualTo(record("any", theirs.get(i).metadata()).metadata());
      assertThat((1 + ours.get(i).score()) / 4).isCloseTo(theirs.get(i).score(), within(1e-5));
    }
  }

  private static Shown shown(EmbeddingMatch<TextSegment> match) {
    TextSegment segment = match.embedded();
    return segment == null
        ? new Shown(match.embeddingId(), "", Map.of(), match.score())
        : new Shown(match.embeddingId(), segment.text(), segment.metadata().toMap(), match.score());
  }

  private static Shown shown(Document document) {
    Map<String, Object> metadata = new HashMap<>(document.getMetadata());
    metadata.remove("distance");
    return new Shown(document.getId(), document.getText(), metadata, document.getScore());
  }

  private static dev.langchain4j.data.embedding.Embedding embedding(String text) {
    return dev.langchain4j.data.embedding.Embedding.from(VECTORS.get(text));
  }

  private static final class FixedVectors implements EmbeddingModel {
    @Override
    public float[] embed(Document document) {
      return VECTORS.get(document.getText());
    }

    @Override
    public EmbeddingResponse call(EmbeddingRequest request) {
      return new EmbeddingResponse(
          request.getInstructions().stream()
              .map(text -> new Embedding(VECTORS.get(text), 0))
              .toList());
    }

    @Override
    public int dimensions() {
      return 2;
    }
  }
}
