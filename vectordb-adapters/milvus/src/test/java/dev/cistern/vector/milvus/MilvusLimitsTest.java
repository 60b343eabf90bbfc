package dev.cistern.vector.milvus;

import static com.github.tomakehurst.wiremock.client.WireMock.okJson;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static java.util.Collections.nCopies;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import dev.cistern.vector.Query;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.Visibility;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Servers that allow less than a current Milvus with its default settings. */
class MilvusLimitsTest extends MilvusFixture {
  private static final String SEARCH = "entities/search";
  private static final String QUERY = "entities/query";
  private static final String ONE_ROW = rows("{'count(*)':1}");

  @ParameterizedTest
  @CsvSource({"10, 11, refused in words unknown", "10, 64, nq is invalid", "3, 11, nq is invalid"})
  void aBatchShrinksForGoodToWhatTheServerTakes(int most, int size, String refusal) {
    AtomicInteger refused = new AtomicInteger();
    MOCK.answer(
        post(BASE + SEARCH),
        request -> {
          List<JsonElement> vectors = vectors(json(request.getBodyAsString()));
          String hits =
              vectors.stream()
                  .map(
                      vector ->
                          "{'distance':1,'id':" + vector.getAsJsonArray().get(0).getAsInt() + "}")
                  .collect(joining(","));
          String reply =
              vectors.size() > most
                  ? "{'code':65535,'message':'" + refusal + "'}"
                  : "{'code':0,'topks':" + nCopies(vectors.size(), 1) + ",'data':[" + hits + "]}";
          refused.addAndGet(vectors.size() > most ? 1 : 0);
          return okJson(json(reply).toString());
        });
    List<Query> queries =
        IntStream.range(0, size).mapToObj(i -> Query.nearest(new float[] {i, 1}, 1)).toList();

    assertThat(own().search(queries))
        .map(matches -> Integer.valueOf(matches.get(0).id()))
        .isEqualTo(IntStream.range(0, size).boxed().toList());

    refused.set(0);
    own().search(queries);
    assertThat(refused).hasValue(0);
  }

  @Test
  void aRefusalForAnotherCauseLeavesBatchesWhole() {
    VectorCollection docs = own();
    List<Query> queries = nCopies(11, Query.nearest(V, 1));
    reply(SEARCH, "{'code':1100,'message':'failed to create query plan'}");
    assertThatThrownBy(() -> docs.search(queries)).hasMessageContaining("query plan");

    reply(SEARCH, rows(""));
    docs.search(queries);
    assertThat(vectors(last(SEARCH))).hasSize(11);
  }

  @Test
  void tooManyResultsForThePlanAreRefusedWithItsLimit() {
    reply(
        SEARCH,
        "{'code':65535,'message':'topk [2000] is invalid, it should be in range [1, 1024], but got 2000'}");
    assertThatThrownBy(() -> own().search(Query.nearest(V, 2000)))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining("at most 1024, not 2000");
  }

  @Test
  void aFetchAboveTheLimitOnRepliesIsHalved() {
    reply(
        QUERY,
        "{'code':65535,'message':'query results exceed the maxOutputSize Limit 104857600'}",
        rows("{'id':'a'}"),
        rows("{'id':'b'}"));

    assertThat(own().fetch(List.of("a", "b"))).map(VectorRecord::id).containsExactly("a", "b");
  }

  @Test
  void aWriteWaitsOutARateLimitThatOutlastsTheRetries() {
    String limited =
        "{'code':1807,'message':'request is rejected by limiter, error: rate limit exceeded[rate=2]'}";
    List<String> replies = new ArrayList<>(nCopies(7, limited));
    replies.add("{'code':0,'data':{'upsertCount':1}}");
    reply("entities/upsert", replies.toArray(String[]::new));

    own().upsert(new VectorRecord("a", V));

    assertThat(sent("entities/upsert")).hasSize(8);
  }

  @Test
  void aFullQuotaIsNotRetried() {
    reply(
        "entities/upsert",
        "{'code':1807,'message':'request is rejected by limiter, error: quota exceeded[reason=disk]'}");
    assertThatThrownBy(() -> own().upsert(new VectorRecord("a", V)))
        .isInstanceOf(RequestRejectedException.class)
        .hasMessageContaining("quota exceeded");
    assertThat(sent("entities/upsert")).hasSize(1);
  }

  @Test
  void aServerThatIgnoresAQuerysConsistencyCannotPromiseRecentWrites() {
    VectorCollection docs = bounded();
    reply(QUERY, ONE_ROW);
    reply(SEARCH, rows(""));

    for (ThrowingCallable read :
        List.<ThrowingCallable>of(docs::count, () -> docs.fetch("a"), () -> docs.scan().toList())) {
      assertThatThrownBy(read)
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContainingAll("2.5.12", "EVENTUAL");
    }
    assertThat(docs.withVisibility(Visibility.EVENTUAL).count()).isOne();
    assertThat(docs.search(Query.nearest(V, 1))).isEmpty();
    assertThat(own().count()).as("in a collection that is Strong by itself").isOne();
  }

  @Test
  void aServerThatReadsAQuerysConsistencyIsCheckedOnce() {
    reply(QUERY, "{'code':1100,'message':'consistencyLevel can only be [Strong, ...]'}", ONE_ROW);

    assertThat(bounded().count()).isOne();
    assertThat(bounded().count()).isOne();

    assertThat(sent(QUERY))
        .map(body -> body.get("consistencyLevel").getAsString())
        .containsExactly("CisternVersionCheck", "Strong", "Strong");
  }

  private VectorCollection bounded() {
    describe("COSINE", OWN_FIELDS, "'consistencyLevel':'Bounded'");
    return store.collection("docs");
  }

  private static List<JsonElement> vectors(JsonElement search) {
    return search.getAsJsonObject().getAsJsonArray("data").asList();
  }
}
