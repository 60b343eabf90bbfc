package dev.cistern.vector.chroma;

import static com.github.tomakehurst.wiremock.client.WireMock.aResponse;
import static com.github.tomakehurst.wiremock.client.WireMock.containing;
import static com.github.tomakehurst.wiremock.client.WireMock.get;
import static com.github.tomakehurst.wiremock.client.WireMock.post;
import static com.github.tomakehurst.wiremock.client.WireMock.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.tomakehurst.wiremock.http.Fault;
import com.google.gson.JsonArray;
import dev.cistern.vector.BadResponseException;
import dev.cistern.vector.Filter;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.PartialWriteException;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What upserts and deletes send. The bodies here pin the stored format. */
class ChromaWritesTest extends MockChroma {
  private static final String NO_ROWS = "{ids: [], embeddings: [], metadatas: [], documents: []}";

  @Test
  void aRecordIsUpsertedUnderItsOwnIdWithTextAsItsDocument() {
    Map<String, ?> metadata = Map.of("big", 9007199254740993L, "f", 1.0, "tags", List.of("a"));

    docs().upsert(List.of(new VectorRecord("a/b 'c'", VECTOR, metadata, "hi"), record("bare")));

    assertThat(sent("upsert"))
        .singleElement()
        .isEqualTo(
            json(
                """
                {ids: ["a/b 'c'", bare], embeddings: [AACAPwAAAEAAAEBA, AACAPwAAAEAAAEBA],
                 metadatas: [{big: 9007199254740993, f: 1.0, tags: [a]}, null],
                 documents: [hi, null]}
                """))
        .asString()
        .contains("\"big\":9007199254740993", "\"f\":1.0");
  }

  @Test
  void anUpsertNullsOldKeysAndBlanksOldTextWithoutDeleting() {
    answerReads(
        "{ids: [a], metadatas: [{kept: 1, gone: 2}], documents: [old]}",
        "{ids: [a], metadatas: [{kept: 3, cistern_no_text: true}], documents: ['']}");

    docs().upsert(new VectorRecord("a", VECTOR, Map.of("kept", 3)));

    assertThat(sent("upsert").get(0).get("metadatas"))
        .isEqualTo(json("[{kept: 3, gone: null, cistern_no_text: true}]"));
    assertThat(sent("upsert"))
        .extracting(body -> body.get("documents"))
        .containsExactly(json("['']"));
    assertThat(sent("delete")).isEmpty();
  }

  @Test
  void listsThatTheServerAddsToANewRecordAreRemoved() {
    answerReads(NO_ROWS, "{ids: [a], metadatas: [{own: [x], stray: [y]}], documents: [null]}");

    docs().upsert(new VectorRecord("a", VECTOR, Map.of("own", List.of("x"))));

    assertThat(sent("upsert"))
        .extracting(body -> body.get("metadatas"))
        .containsExactly(json("[{own: [x]}]"), json("[{own: [x], stray: null}]"));
  }

  @Test
  void aTextThatAnotherClientSlipsInIsRemoved() {
    answerReads(NO_ROWS, "{ids: [a], metadatas: [null], documents: [theirs]}");

    docs().upsert(record("a"));

    assertThat(sent("upsert"))
        .extracting(body -> body.get("documents"))
        .containsExactly(json("[null]"), json("['']"));
  }

  @Test
  void whatTheServerWouldAlterIsNotSentAgainUnlessTheRecordHasGone() {
    MOCK.stubFor(get(COLLECTIONS + "/docs").willReturn(description(ID, "cosine", 3)));
    answer("update", "{}");
    answerReads(
        """
        {ids: [a], embeddings: [[1, 2, 3]], documents: [hi],
         metadatas: [{n: 1, pi: 3.141592653589793, sparse: {indices: [1], values: [0.5]}}]}
        """,
        NO_ROWS);

    docs().upsert(new VectorRecord("a", VECTOR, Map.of("n", 2, "pi", Math.PI), "hi"));

    assertThat(sent("update"))
        .singleElement()
        .isEqualTo(json("{ids: [a], embeddings: [null], metadatas: [{n: 2}], documents: [hi]}"));
    assertThat(sent("upsert"))
        .singleElement()
        .isEqualTo(
            json(
                """
                {ids: [a], embeddings: [AACAPwAAAEAAAEBA], documents: [hi],
                 metadatas: [{n: 2, pi: 3.141592653589793, sparse: {indices: [1], values: [0.5]}}]}
                """));
  }

  @Test
  void aLongDecimalIsStoredWithAnExactCopy() {
    docs().upsert(new VectorRecord("a", VECTOR, Map.of("pi", Math.PI, "x", Math.nextDown(1.0))));

    assertThat(sent("upsert").get(0).get("metadatas"))
        .isEqualTo(
            json(
                """
                [{pi: 3.141592653589793, cistern_double_pi: '3.141592653589793',
                  x: 0.9999999999999982, cistern_double_x: '0.9999999999999999'}]
                """));
  }

  @Test
  void aRecordInANamespaceCarriesItAndItsId() {
    docs().namespace("blue").upsert(record("a"));

    assertThat(sent("upsert").get(0).get("metadatas"))
        .isEqualTo(json("[{cistern_id: a, cistern_ns: blue, cistern_scoped: true}]"));
    assertThat(sent("upsert").get(0).get("ids").getAsString()).contains("-8c15-");
  }

  @Test
  void aServerWithoutBase64GetsNumbers() {
    preflight("{max_batch_size: 100}");

    docs().upsert(record("a"));

    assertThat(sent("upsert").get(0).get("embeddings")).isEqualTo(json("[[1.0, 2.0, 3.0]]"));
  }

  @Test
  void batchesKeepToTheServersCountAndAFailureNamesWhatLanded() {
    preflight("{max_batch_size: 2, supports_base64_encoding: true}");
    MOCK.stubFor(
        post(RECORDS + "upsert")
            .withRequestBody(containing("r2"))
            .willReturn(error(400, "InvalidArgumentError", "no room")));

    try (var serial = Chroma.builder(MOCK.url()).parallelism(1).build()) {
      assertThatThrownBy(() -> serial.collection("docs").upsert(records(4, VECTOR)))
          .hasMessageContaining("no room")
          .isInstanceOfSatisfying(
              PartialWriteException.class,
              e -> {
                assertThat(e.writtenIds()).containsExactly("r0", "r1");
                assertThat(e.failedIds()).containsExactly("r2", "r3");
              });
    }
  }

  @Test
  void batchesAreCutByBytes() {
    MOCK.stubFor(get(COLLECTIONS + "/docs").willReturn(description(ID, "l2", 16_384)));

    docs().upsert(records(100, new float[16_384]));

    assertThat(sent("upsert"))
        .extracting(body -> body.getAsJsonArray("ids").size())
        .containsExactlyInAnyOrder(95, 5);
  }

  @Test
  void recordsThatExistAreRewrittenInSmallBatches() {
    MOCK.answer(
        post(RECORDS + "get"),
        request -> {
          JsonArray ids = json(request.getBodyAsString()).getAsJsonObject().getAsJsonArray("ids");
          List<String> nulls = Collections.nCopies(ids.size(), "null");
          return ok("{ids: " + ids + ", metadatas: " + nulls + ", documents: " + nulls + "}");
        });

    docs().upsert(records(200, VECTOR));

    assertThat(sent("upsert"))
        .extracting(body -> body.getAsJsonArray("ids").size())
        .containsExactly(100, 100);
  }

  @Test
  void aBatchThatTheServerFindsTooLargeIsHalved() {
    MOCK.stubFor(
        post(RECORDS + "upsert")
            .withRequestBody(containing("\"r0\",\"r1\""))
            .willReturn(status(413).withBody("Payload too large")));

    docs().upsert(records(2, VECTOR));

    assertThat(sent("upsert"))
        .extracting(body -> body.get("ids"))
        .containsExactly(json("[r0, r1]"), json("[r0]"), json("[r1]"));
  }

  @Test
  void aWriteWhoseReplyIsLostIsRepeatedUnchanged() {
    AtomicBoolean first = new AtomicBoolean(true);
    MOCK.answer(
        post(RECORDS + "upsert"),
        request -> first.getAndSet(false) ? aResponse().withFault(Fault.EMPTY_RESPONSE) : ok("{}"));

    docs().upsert(record("a"));

    assertThat(sent("upsert")).hasSize(2).containsOnly(sent("upsert").get(0));
  }

  @Test
  void aPageWithStatus200IsNotAWrite() {
    MOCK.stubFor(post(RECORDS + "upsert").willReturn(status(200).withBody("<html>Sign in</html>")));

    assertThatThrownBy(() -> docs().upsert(record("a"))).isInstanceOf(BadResponseException.class);
  }

  @ParameterizedTest
  @ValueSource(strings = {"#document", "$and", "chroma:document"})
  void chromasOwnKeysAreRefusedBeforeAnyWrite(String key) {
    VectorCollection docs = docs();

    assertThatThrownBy(
            () -> docs.upsert(List.of(record("a"), new VectorRecord("b", VECTOR, Map.of(key, 1)))))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll("\"b\"", key);
    assertThatThrownBy(() -> docs.deleteWhere(Filter.ne(key, "x")))
        .isInstanceOf(UnsupportedFeatureException.class);
    assertThat(sent("upsert")).isEmpty();
    assertThat(sent("delete")).isEmpty();
  }

  @Test
  void whatChromaWouldDropOrRejectIsRefusedByName() {
    VectorCollection docs = docs();

    assertThatThrownBy(() -> docs.upsert(new VectorRecord("a", VECTOR, Map.of("tags", List.of()))))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll("\"a\"", "tags");
    assertThatThrownBy(() -> docs.upsert(List.of(record("a"), new VectorRecord("b", new float[2]))))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("\"b\"");
    assertThat(sent("upsert")).isEmpty();
  }

  @Test
  void anEmptyDeleteSendsNothing() {
    VectorCollection docs = docs();

    docs.delete(List.of());
    docs.deleteWhere(Filter.in("a", List.of()));
    assertThatThrownBy(() -> docs.deleteWhere(Filter.and()))
        .isInstanceOf(InvalidInputException.class);

    assertThat(sent("delete")).isEmpty();
  }

  @Test
  void deleteAllSparesOtherNamespaces() {
    docs().deleteAll();
    docs().namespace("blue").deleteAll();

    assertThat(sent("delete"))
        .extracting(body -> body.get("where"))
        .containsExactly(json("{cistern_scoped: {$ne: true}}"), json("{cistern_ns: {$eq: blue}}"));
  }

  @Test
  void aFilterThatChromaCannotExpressDeletesOnlyWhatTheClientConfirms() {
    answer(
        "get", "{ids: [low, high, none], metadatas: [{n: 1}, {n: 9}, null], documents: [a, b, c]}");

    docs().deleteWhere(Filter.not(Filter.gt("n", 5)));

    assertThat(sent("delete"))
        .extracting(body -> body.get("ids"))
        .containsExactly(json("[low, none]"));
  }

  /** Answers the reads before and after an upsert's write. */
  private static void answerReads(String before, String after) {
    AtomicBoolean first = new AtomicBoolean(true);
    MOCK.answer(post(RECORDS + "get"), request -> ok(first.getAndSet(false) ? before : after));
  }

  private static VectorRecord record(String id) {
    return new VectorRecord(id, VECTOR);
  }

  private static List<VectorRecord> records(int count, float[] vector) {
    return IntStream.range(0, count).mapToObj(i -> new VectorRecord("r" + i, vector)).toList();
  }
}
