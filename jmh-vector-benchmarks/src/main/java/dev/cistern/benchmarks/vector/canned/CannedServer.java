package dev.cistern.benchmarks.vector.canned;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStores;
import dev.cistern.vector.spi.JsonOut;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okio.Buffer;

/** Answers a store's requests before they reach a socket. Each reply is made once, and kept. */
public final class CannedServer implements Interceptor {
  /** The one collection. */
  public static final String COLLECTION = "docs";

  /** Nothing connects to it. */
  static final String URL = "http://127.0.0.1:1";

  /** A score as long as real ones. */
  static final float SCORE = 0.123_456_79f;

  private static final int BYTES_THAT_TELL_REQUESTS_APART = 512;

  private final Function<Asked, Object> vendor;
  private final IntFunction<VectorRecord> corpus;
  private final Map<List<Object>, Buffer> replies = new ConcurrentHashMap<>();

  private CannedServer(Function<Asked, Object> vendor, IntFunction<VectorRecord> corpus) {
    this.vendor = vendor;
    this.corpus = corpus;
  }

  /** Returns a store of this backend whose replies hold the given records. */
  public static VectorStore openStore(String backend, IntFunction<VectorRecord> corpus) {
    Function<Asked, Object> vendor =
        switch (backend) {
          case "chroma" -> ChromaReplies::to;
          case "milvus" -> MilvusReplies::to;
          case "opensearch" -> OpenSearchReplies::to;
          case "pinecone" -> PineconeReplies::to;
          case "qdrant" -> QdrantReplies::to;
          case "weaviate" -> WeaviateReplies::to;
          default -> throw new IllegalArgumentException("There are no replies for " + backend);
        };
    OkHttpClient http =
        new OkHttpClient.Builder().addInterceptor(new CannedServer(vendor, corpus)).build();
    return VectorStores.builder(backend + "+" + URL).apiKey("canned").httpClient(http).build();
  }

  @Override
  public Response intercept(Chain chain) throws IOException {
    Request request = chain.request();
    Buffer sent = new Buffer();
    RequestBody body = request.body();
    if (body != null) {
      body.writeTo(sent);
    }
    int head = (int) Math.min(sent.size(), BYTES_THAT_TELL_REQUESTS_APART);
    Buffer reply =
        replies.computeIfAbsent(
            List.of(request.url(), sent.size(), sent.snapshot(head)),
            key -> {
              // One character for each byte, so that a protobuf body stays whole.
              String text =
                  requireNonNullElse(request.url().query(), "") + sent.readString(ISO_8859_1);
              Object answer = vendor.apply(new Asked(request.url().encodedPath(), text, corpus));
              return answer instanceof Buffer bytes
                  ? bytes
                  : JsonOut.encode(out -> out.value(answer));
            });
    return new Response.Builder()
        .request(request)
        .protocol(Protocol.HTTP_1_1)
        .code(200)
        .message("OK")
        .header(
            "Content-Type", requireNonNullElse(request.header("Content-Type"), "application/json"))
        .body(ResponseBody.create(reply.copy(), null, reply.size()))
        .build();
  }
}
