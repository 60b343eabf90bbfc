package dev.cistern.vector.pinecone;

import static com.github.tomakehurst.wiremock.client.WireMock.any;
import static com.github.tomakehurst.wiremock.client.WireMock.anyUrl;
import static dev.cistern.vector.wiremock.Json.json;
import static dev.cistern.vector.wiremock.Json.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Query;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Records that other clients wrote, on a model of Pinecone. */
class PineconeExistingDataTest extends MockedPinecone {
  /** Where "doc 1" is mapped to. This is a stored format. */
  private static final String MAPPED = "a456abee-90c0-8c15-926e-5e280cdcb6cb";

  private static final Filter NOT_ABOVE_ONE = Filter.not(Filter.gt("n", 1));

  private final PineconeModel model = new PineconeModel();

  private VectorCollection create(Metric metric) {
    MOCK.answer(any(anyUrl()), model::answer);
    return store.createCollection("docs", 2, metric);
  }

  private void put(String id, String values, String metadata) {
    model.put(
        "__default__", "{'id':'" + id + "','values':" + values + ",'metadata':{" + metadata + "}}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"doc 1", "a\tb"})
  void anIdWithASpaceIsFetchedReplacedAndDeleted(String id) {
    VectorCollection docs = create(Metric.COSINE);
    put(id.replace("\t", "\\t"), "[1,0.5]", "");
    assertThat(docs.fetch(List.of(id))).isEqualTo(records(id));
    assertThat(docs.scan()).isEqualTo(records(id));

    VectorRecord replaced = new VectorRecord(id, VECTOR).withText("new");
    docs.upsert(replaced);
    assertThat(model.ids()).containsExactly(id);
    assertThat(docs.fetch(id)).contains(replaced);

    docs.delete(id);
    assertThat(model.ids()).isEmpty();
    assertThat(requests("/vectors/fetch"))
        .as("Pinecone does not read a plus sign as a space")
        .noneMatch(request -> request.getUrl().contains("+"));
  }

  @Test
  void aRecordUnderAMappedIdIsFetchedReplacedAndDeleted() {
    VectorCollection docs = create(Metric.COSINE);
    put(MAPPED, "[1,0.5]", "'cistern_id':'doc 1'");
    assertThat(docs.scan()).isEqualTo(records("doc 1"));
    put("doc 1", "[9,9]", "");
    assertThat(docs.fetch(List.of("doc 1"))).isEqualTo(records("doc 1"));

    docs.upsert(records("doc 1"));
    assertThat(model.ids()).containsExactly("doc 1");

    put(MAPPED, "[1,0.5]", "'cistern_id':'doc 1'");
    docs.delete("doc 1");
    assertThat(model.ids()).isEmpty();
  }

  @Test
  void aNegatedRangeMatchesEveryOtherType() {
    VectorCollection docs = create(Metric.DOT_PRODUCT);
    put("above", "[9,0]", "'n':2");
    put("absent", "[8,0]", "'k':1");
    put("below", "[7,0]", "'n':0");
    put("flag", "[6,0]", "'n':true");
    put("list", "[5,0]", "'n':['2']");
    put("string", "[4,0]", "'n':'2','k':1");
    List<String> expected = List.of("absent", "below", "flag", "list", "string");

    assertThat(docs.count(NOT_ABOVE_ONE)).isEqualTo(5);
    assertThat(docs.count(Filter.and(NOT_ABOVE_ONE, Filter.eq("k", 1)))).isEqualTo(2);
    assertThat(docs.scan(NOT_ABOVE_ONE).map(VectorRecord::id)).isEqualTo(expected);
    assertThat(docs.search(Query.nearest(VECTOR, 9).where(NOT_ABOVE_ONE).withVectors()))
        .allMatch(match -> match.vector().isPresent())
        .map(Match::id)
        .isEqualTo(expected);
    docs.deleteWhere(NOT_ABOVE_ONE);
    assertThat(model.ids()).containsExactly("above");
  }

  @Test
  void aDeleteLeavesToPineconeWhatItIsSureOfAsReadsMayBeOld() {
    VectorCollection docs = create(Metric.COSINE);
    put("rewritten", "[1,0]", "'n':0");
    put("string", "[1,0]", "'n':'0'");
    // Nothing is deleted, so reads go on showing both.
    stub("/vectors/delete", reply(200, "{}").withHeader("x-pinecone-request-lsn", "0"));

    docs.deleteWhere(NOT_ABOVE_ONE);

    assertThat(bodies("/vectors/delete"))
        .hasSize(3)
        .endsWith(
            json("{'filter':{'$or':[{'n':{'$lte':1}},{'n':{'$exists':false}}]}}"),
            json("{'ids':['string']}"));
  }

  @ParameterizedTest
  @CsvSource({
    "250, COSINE, -0.4472136",
    "10050, COSINE, -0.4472136",
    "10050, DOT_PRODUCT, -0.5",
    "10050, EUCLIDEAN, -1.8027756"
  })
  void matchesBehindManyCloserRecordsAreFound(int closer, Metric metric, double score) {
    MOCK.skipValidation();
    VectorCollection docs = create(metric);
    IntStream.range(0, closer).forEach(i -> put("r" + i, "[1,0.5]", "'n':2,'k':1"));
    put("far", "[0,-1]", "'n':'text','k':1");
    put("z-farther", "[-9,-9]", "'n':0,'k':1");
    Filter filter = Filter.and(NOT_ABOVE_ONE, Filter.eq("k", 1));

    List<Match> matches = docs.search(Query.nearest(VECTOR, 1).where(filter));

    assertThat(matches).map(Match::id).containsExactly("far");
    assertThat(matches.get(0).score()).isCloseTo(score, within(1e-6));
  }
}
