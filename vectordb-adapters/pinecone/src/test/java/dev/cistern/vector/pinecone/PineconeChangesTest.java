package dev.cistern.vector.pinecone;

import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static dev.cistern.vector.wiremock.Json.json;
import static dev.cistern.vector.wiremock.Json.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorStoreBuilder;
import dev.cistern.vector.pinecone.internal.Options;
import dev.cistern.vector.pinecone.internal.PineconeBackend;
import dev.cistern.vector.spi.Backend;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What changes on the server while a collection is open. */
class PineconeChangesTest extends MockedPinecone {
  private static final String ONLY_GENRE = "'schema':{'fields':{'genre':{'filterable':true}}}";
  private static final Filter NOT_MINE = Filter.ne("owner", "me");
  private static final Query QUERY = Query.nearest(VECTOR, 1);

  private final AtomicLong now = new AtomicLong();

  private final class WithTicker extends VectorStoreBuilder<WithTicker> {
    WithTicker() {
      super(PineconeBackend.NAME, MOCK.url());
    }

    @Override
    protected Backend backend(Map<String, String> options) {
      return new PineconeBackend(new Options("2026-04", "aws", "us-east-1", false), now::get);
    }
  }

  @BeforeEach
  void useTheTicker() {
    store.close();
    store = new WithTicker().apiKey("s3cret").retryDelay(Duration.ofMillis(1)).build();
    stub("/query", reply(200, "{'matches':[{'id':'a','score':4}]}"));
    stub("/vectors/delete", reply(200, "{}"));
  }

  @Test
  void searchesFollowAnIndexThatIsMadeAgainWithAnotherMetric() {
    VectorCollection docs = docs("dotproduct", SERVERLESS);
    assertThat(docs.search(QUERY)).map(Match::score).containsExactly(4.0);

    stub(DOCS, reply(200, index("euclidean", SERVERLESS, "Ready")));
    stub("/describe_index_stats", reply(200, "{'metric':'euclidean'}"));
    now.addAndGet(Duration.ofSeconds(3).toNanos());

    assertThat(docs.search(QUERY)).map(Match::score).containsExactly(-2.0);
    assertThat(docs.info().metric()).isEqualTo(Metric.EUCLIDEAN);
  }

  @ParameterizedTest
  @ValueSource(ints = {429, 500, 503, 504})
  void searchesGoOnWhileTheStatisticsFail(int status) {
    VectorCollection docs = docs("dotproduct", SERVERLESS);
    stub("/describe_index_stats", dataError(status, 14, "not now"));
    now.addAndGet(Duration.ofSeconds(3).toNanos());

    assertThat(docs.search(QUERY)).map(Match::score).containsExactly(4.0);
  }

  @Test
  void aNegatedDeleteSeesThatTheIndexNowIgnoresItsField() {
    VectorCollection docs = docs();
    stub(DOCS, reply(200, index("cosine", serverless("," + ONLY_GENRE), "Ready")));

    assertThatThrownBy(() -> docs.deleteWhere(NOT_MINE))
        .isInstanceOf(UnsupportedFeatureException.class);
    assertThat(requests("/vectors/delete")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"request-lsn, max-indexed-lsn", "lsn-committed, lsn-reconciled"})
  void aDeleteThatGoesByWhatItReadsWaitsForEveryClientsWrites(String ofWrite, String ofQuery) {
    VectorCollection docs = docs();
    stub("/vectors/delete", reply(200, "{}").withHeader("x-pinecone-" + ofWrite, "3"));
    AtomicLong indexed = new AtomicLong();
    MOCK.answer(
        post("/query"),
        request ->
            reply(200, "{}").withHeader("x-pinecone-" + ofQuery, "" + indexed.incrementAndGet()));
    String expired = "{'id':'a','values':[1,0.5],'metadata':{'until':'2030'}}";
    MOCK.answer(
        post("/vectors/fetch_by_metadata"),
        request -> reply(200, indexed.get() < 3 ? "{'vectors':{'a':" + expired + "}}" : "{}"));

    docs.deleteWhere(Filter.lt("until", "2035"));

    assertThat(indexed).hasValue(3);
    assertThat(bodies("/vectors/delete")).singleElement().isNotEqualTo(json("{'ids':['a']}"));
  }

  @Test
  void suchADeleteIsRefusedWhereRepliesDoNotTellHowFarReadsHaveCome() {
    VectorCollection docs = docs();
    stub("/vectors/delete", reply(200, "{}").withHeader("x-pinecone-request-lsn", "3"));

    assertThatThrownBy(
            () -> docs.deleteWhere(Filter.or(Filter.eq("owner", "me"), Filter.lt("until", "2035"))))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining("nothing was deleted");
    assertThat(requests("/vectors/delete")).as("the one that changes nothing").hasSize(1);
  }

  @Test
  void searchesSeeANamespacesNewSchemaWithinAMinute() {
    VectorCollection blue = docs().namespace("blue");
    stub("/namespaces/blue", reply(200, "{}"));
    blue.search(QUERY.where(NOT_MINE));

    stub("/namespaces/blue", reply(200, "{" + ONLY_GENRE + "}"));
    now.addAndGet(Duration.ofMinutes(1).toNanos());

    assertThatThrownBy(() -> blue.search(QUERY.where(NOT_MINE)))
        .isInstanceOf(UnsupportedFeatureException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"count", "too much", "nothing"})
  void aNamespacesNewSchemaMisleadsNoRead(String read) {
    VectorCollection blue = docs().namespace("blue");
    stub("/namespaces/blue", reply(200, "{}"));
    blue.search(QUERY.where(NOT_MINE));
    blue.search(QUERY.where(NOT_MINE));
    assertThat(requests("/namespaces/blue")).hasSize(1);

    stub("/namespaces/blue", reply(200, "{" + ONLY_GENRE + "}"));
    String mine = read.equals("nothing") ? "" : "{'id':'a','score':4,'metadata':{'owner':'me'}}";
    stub("/query", reply(200, "{'matches':[" + mine + "]}"));
    Runnable call =
        read.equals("count")
            ? () -> blue.count(NOT_MINE)
            : () -> blue.search(QUERY.where(NOT_MINE));

    assertThatThrownBy(call::run).isInstanceOf(UnsupportedFeatureException.class);
  }

  @Test
  void recordsAreServedWhileTheControlPlaneIsDown() {
    VectorCollection docs = docs();
    stub(DOCS, controlError(500, "UNKNOWN", "down"));
    stub("/describe_index_stats", reply(200, "{'metric':'cosine'}"));
    now.addAndGet(Duration.ofHours(1).toNanos());

    assertThat(docs.search(QUERY)).hasSize(1);
    docs.deleteAll();
    docs.deleteWhere(Filter.eq("owner", "me"));
    assertThat(requests(DOCS)).as("the one that opened it").hasSize(1);

    docs.deleteWhere(NOT_MINE);
    assertThat(requests("/vectors/delete")).hasSize(3);
  }
}
