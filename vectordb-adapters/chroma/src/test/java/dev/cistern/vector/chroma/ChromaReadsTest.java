package dev.cistern.vector.chroma;

import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.BadResponseException;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Match;
import dev.cistern.vector.Query;
import dev.cistern.vector.VectorRecord;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ChromaReadsTest extends MockChroma {
  private static final String NO_HITS =
      "{ids: [[]], distances: [[]], metadatas: [[]], documents: [[]], embeddings: null}";

  @ParameterizedTest
  @CsvSource({"l2, 0, 1, 100, 0, -1", "cosine, 0, 0.5, 2, 1, 0.5", "ip, -5, 1, 9, 6, 0"})
  void distancesBecomeScoresOfTheCollectionsOwnMetric(
      String space, double near, double middle, double far, double best, double second) {
    MOCK.stubFor(get(COLLECTIONS + "/docs").willReturn(description(ID, space, 3)));
    answer(
        "query",
        "{ids: [[a, b, c]], metadatas: [[null, null, null]], documents: [[null, null, null]],"
            + " embeddings: null, distances: ["
            + List.of(near, middle, far)
            + "]}");

    List<Match> matches = docs().search(Query.nearest(VECTOR, 3).minScore(second));

    assertThat(matches).extracting(Match::score).containsExactly(best, second);
    assertThat(matches.get(0).metadata()).isEmpty();
  }

  @Test
  void aPlainSearchAsksForNoVectorsAndHasNoClause() {
    answer("query", NO_HITS);

    docs().search(Query.nearest(VECTOR, 7));

    assertThat(sent("query"))
        .singleElement()
        .isEqualTo(
            json(
                "{query_embeddings: [[1, 2, 3]], n_results: 7,"
                    + " include: [distances, metadatas, documents]}"));
  }

  static Stream<Arguments> clauses() {
    return Stream.of(
        Arguments.of(
            Filter.eq("it's", "C:\\"),
            "{$or: [{\"it's\": {$eq: 'C:\\\\'}}, {\"it's\": {$contains: 'C:\\\\'}}]}"),
        Arguments.of(
            Filter.notIn("s", "a", "b"),
            "{$and: [{s: {$nin: [a, b]}}, {s: {$not_contains: a}}, {s: {$not_contains: b}}]}"),
        Arguments.of(
            Filter.in("n", 1, 2.0),
            "{$or: [{n: {$in: [1, 2]}}, {$or: [{n: {$contains: 1}}, {n: {$contains: 1.0}}]},"
                + " {$or: [{n: {$contains: 2}}, {n: {$contains: 2.0}}]}]}"),
        Arguments.of(Filter.lt("n", 1), null), // which would pass over lists
        Arguments.of(
            Filter.ne("n", 1.5),
            "{$and: [{$or: [{n: {$ne: 1.5}}, {n: {$eq: 1}}]}, {n: {$not_contains: 1.5}}]}"),
        Arguments.of(
            Filter.and(Filter.eq("b", true), Filter.not(Filter.lt("n", 1))),
            "{$or: [{b: {$eq: true}}, {b: {$contains: true}}]}"),
        Arguments.of(Filter.or(Filter.eq("b", true), Filter.gt("s", "m")), null));
  }

  @ParameterizedTest
  @MethodSource("clauses")
  void filtersBecomeClausesThatMatchNoLess(Filter filter, String clause) {
    answer("query", NO_HITS);

    docs().search(Query.nearest(VECTOR, 1).where(filter));

    assertThat(sent("query").get(0).get("where")).isEqualTo(clause == null ? null : json(clause));
  }

  @Test
  void aWideLongMatchesOnlyItself() {
    answer(
        "query",
        """
        {ids: [[even, odd]], distances: [[0, 1]], documents: [[null, null]],
         metadatas: [[{n: 9007199254740992}, {n: 9007199254740993}]]}
        """);

    assertThat(docs().search(Query.nearest(VECTOR, 2).where(Filter.eq("n", 9007199254740993L))))
        .extracting(Match::metadata)
        .containsExactly(Map.of("n", 9007199254740993L));
  }

  @Test
  void likeSearchesShareARequest() {
    answer(
        "query",
        "{ids: [[a], [b]], distances: [[0], [0]], metadatas: [[null], [null]],"
            + " documents: [[null], [null]]}");

    List<List<Match>> results =
        docs().search(List.of(Query.nearest(VECTOR, 1), Query.nearest(new float[3], 1)));

    assertThat(results).extracting(matches -> matches.get(0).id()).containsExactly("a", "b");
    assertThat(sent("query")).hasSize(1);
  }

  @Test
  void aFetchRestoresWhatWasWrittenInTheOrderAskedFor() {
    answer(
        "get",
        """
        {ids: [a, b], embeddings: [[1, 2, 3], [1, 2, 3]], documents: ['', edited], metadatas: [
          {x: 0.9999999999999982, cistern_double_x: '0.9999999999999999', cistern_no_text: true},
          {x: 7.5, cistern_double_x: '0.9999999999999999', cistern_no_text: true}]}
        """);

    assertThat(docs().fetch(List.of("b", "unknown", "a")))
        .containsExactly(
            new VectorRecord("b", VECTOR, Map.of("x", 7.5), "edited"),
            new VectorRecord("a", VECTOR, Map.of("x", Math.nextDown(1.0))));
  }

  @Test
  void aSampleDoesNotListTheCollection() {
    MOCK.stubFor(
        get(COLLECTIONS + "/docs").willReturn(ok("{id: '" + ID + "', name: docs, dimension: 3}")));

    docs();

    assertThat(sent("get")).isNotEmpty().allMatch(body -> body.get("limit").getAsInt() <= 16);
  }

  @Test
  void aReplyWithAColumnMissingIsAFailure() {
    answer("get", "{ids: [a], embeddings: null, documents: [null], metadatas: [null]}");

    assertThatThrownBy(() -> docs().fetch("a"))
        .isInstanceOf(BadResponseException.class)
        .hasMessageContaining("1 ids but 0 embeddings");
  }

  @Test
  void theServersCountServesOnlyWhileThereAreNoNamespaces() {
    MOCK.stubFor(get(RECORDS + "count").willReturn(ok("12")));
    assertThat(docs().count()).isEqualTo(12);

    answer("get", "{ids: [a]}");
    assertThat(docs().count()).isOne();
  }
}
