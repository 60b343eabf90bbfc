package dev.cistern.benchmarks.vector;

import static dev.cistern.benchmarks.vector.ChromaDatabase.DATABASE;
import static dev.cistern.benchmarks.vector.ChromaDatabase.TENANT;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.ai.chroma.vectorstore.ChromaApi;
import org.springframework.ai.chroma.vectorstore.ChromaApi.AddEmbeddingsRequest;
import org.springframework.ai.chroma.vectorstore.ChromaApi.QueryRequest;
import org.springframework.ai.chroma.vectorstore.ChromaApi.QueryRequest.Include;
import org.springframework.ai.chroma.vectorstore.ChromaApi.QueryResponse;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.http.client.SimpleClientHttpRequestFactory;
import org.springframework.http.converter.json.MappingJackson2HttpMessageConverter;
import org.springframework.web.client.RestClient;

/**
 * Spring AI's Chroma client. It makes the calls that {@code ChromaVectorStore} makes, without that
 * class's embedding, token counting and observations.
 */
final class SpringAiClient implements Client {
  private static final List<Include> WITHOUT_VECTORS =
      List.of(Include.METADATAS, Include.DOCUMENTS, Include.DISTANCES);

  private final ChromaApi api;
  private final String collectionId;
  private final boolean withVectors;

  /** Returns the client as its builder makes it, asking for what its vector store asks for. */
  static Client atDefaults(String url, String collection) {
    return new SpringAiClient(url, collection, RestClient.builder(), true);
  }

  /** Returns a client that asks for no vectors, and has Jackson's fast float writer. */
  static Client tuned(String url, String collection) {
    return tunedOn(url, collection, new JdkClientHttpRequestFactory());
  }

  static Client tunedOnUrlConnection(String url, String collection) {
    return tunedOn(url, collection, new SimpleClientHttpRequestFactory());
  }

  private static Client tunedOn(String url, String collection, ClientHttpRequestFactory transport) {
    JsonMapper json =
        JsonMapper.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();
    RestClient.Builder http =
        RestClient.builder()
            .requestFactory(transport)
            .messageConverters(List.of(new MappingJackson2HttpMessageConverter(json)));
    return new SpringAiClient(url, collection, http, false);
  }

  private SpringAiClient(
      String url, String collection, RestClient.Builder http, boolean withVectors) {
    this.api = ChromaApi.builder().baseUrl(url).restClientBuilder(http).build();
    this.collectionId = requireNonNull(api.getCollection(TENANT, DATABASE, collection)).id();
    this.withVectors = withVectors;
  }

  @Override
  public List<?> search(float[] vector) {
    QueryResponse reply = query(vector);
    // Its conversion to matches needs vectors, so without them the parsed reply has to do.
    return withVectors ? api.toEmbeddingResponseList(reply) : reply.ids().get(0);
  }

  @Override
  public Hit closest(float[] vector) {
    QueryResponse reply = query(vector);
    return new Hit(
        reply.ids().get(0).get(0),
        reply.distances().get(0).get(0),
        reply.documents().get(0).get(0),
        reply.metadata().get(0).get(0));
  }

  private QueryResponse query(float[] vector) {
    QueryRequest request =
        new QueryRequest(List.of(vector), LIMIT, null, withVectors ? Include.all : WITHOUT_VECTORS);
    return requireNonNull(api.queryCollection(TENANT, DATABASE, collectionId, request));
  }

  @Override
  public void load(Corpus corpus, int first, int count) {
    List<String> ids = new ArrayList<>(count);
    List<float[]> vectors = new ArrayList<>(count);
    List<Map<String, Object>> metadata = new ArrayList<>(count);
    List<String> texts = new ArrayList<>(count);
    for (int i = first; i < first + count; i++) {
      ids.add(corpus.idOf(i));
      vectors.add(corpus.vector(i));
      metadata.add(Corpus.metadata(i));
      texts.add(corpus.text(i));
    }
    api.upsertEmbeddings(
        TENANT, DATABASE, collectionId, new AddEmbeddingsRequest(ids, vectors, metadata, texts));
  }
}
