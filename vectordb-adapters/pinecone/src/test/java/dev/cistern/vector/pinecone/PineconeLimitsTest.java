package dev.cistern.vector.pinecone;

import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.urlPathEqualTo;
import static dev.cistern.vector.wiremock.Json.json;
import static dev.cistern.vector.wiremock.Json.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.Match;
import dev.cistern.vector.Query;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.VectorCollection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The size of replies, and the rate of requests. */
class PineconeLimitsTest extends MockedPinecone {
  private static final String DELETE = "/vectors/delete";
  private static final String PER_SECOND = "You've reached the max delete records per second";

  @ParameterizedTest
  @CsvSource({"400, refused in words unknown", "429, grpc: received message larger than max"})
  void resultsTooLargeForAReplyAreRankedFirstAndThenFetched(int status, String refusal) {
    MOCK.skipValidation();
    VectorCollection docs = docs();
    String text = "x".repeat(1024);
    List<String> ids = IntStream.range(0, 10_000).mapToObj(Integer::toString).toList();
    String ranked =
        ids.stream()
            .map(id -> "{'id':'" + id + "','score':-" + id + "}")
            .collect(Collectors.joining(",", "{'matches':[", "]}"));
    MOCK.answer(
        post("/query"),
        request ->
            json(request).get("includeMetadata").asBoolean()
                ? dataError(status, 8, refusal)
                : reply(200, ranked));
    String content = "','values':[1,0.5],'metadata':{'cistern_text':'" + text + "'}}";
    MOCK.answer(
        get(urlPathEqualTo("/vectors/fetch")),
        request -> {
          List<String> asked = request.queryParameter("ids").values();
          return asked.size() > 400
              ? dataError(status, 8, refusal)
              : reply(
                  200,
                  asked.stream()
                      .filter(id -> !id.equals("7")) // deleted since the query
                      .map(id -> "'" + id + "':{'id':'" + id + content)
                      .collect(Collectors.joining(",", "{'vectors':{", "}}")));
        });

    assertThat(docs.search(Query.nearest(VECTOR, 10_000)))
        .allMatch(match -> match.text().orElseThrow().equals(text))
        .map(Match::id)
        .isEqualTo(ids.stream().filter(id -> !id.equals("7")).toList());
  }

  @Test
  void aSmallSearchThatIsRefusedIsNotTriedAgain() {
    VectorCollection docs = docs();
    stub("/query", dataError(400, 3, "Bad filter"));
    assertThatThrownBy(() -> docs.search(Query.nearest(VECTOR, 10)))
        .isInstanceOf(RequestRejectedException.class);
    assertThat(requests("/query")).hasSize(1);
  }

  @Test
  void deletesAreSpreadOverTime() {
    MOCK.skipValidation();
    VectorCollection docs = docs();
    stub(DELETE, reply(200, "{}"));
    List<String> ids = IntStream.range(0, 6000).mapToObj(Integer::toString).toList();

    long start = System.nanoTime();
    docs.delete(ids);

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofSeconds(1));
    assertThat(bodies(DELETE)).map(body -> body.get("ids").size()).hasSize(6).containsOnly(1000);
  }

  @Test
  void aDeleteWaitsOutARateLimitThatOutlastsTheRetries() {
    VectorCollection docs = docs();
    AtomicInteger calls = new AtomicInteger();
    MOCK.answer(
        post(DELETE),
        request -> calls.incrementAndGet() < 8 ? dataError(429, 8, PER_SECOND) : reply(200, "{}"));

    docs.delete("a");

    assertThat(calls).hasValue(8);
  }
}
