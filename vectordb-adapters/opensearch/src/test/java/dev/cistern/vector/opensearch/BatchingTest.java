package dev.cistern.vector.opensearch;

import static dev.cistern.vector.opensearch.ScriptedNode.WRITTEN;
import static dev.cistern.vector.opensearch.ScriptedNode.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.cistern.vector.Filter;
import dev.cistern.vector.PartialWriteException;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.StoreUnavailableException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import mockwebserver3.MockResponse;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.Test;

class BatchingTest extends ScriptedTest {
  private static final String MEBIBYTE = "x".repeat(1 << 20);

  @Test
  void batchesAreCutByCountAndSentInParallel() {
    CyclicBarrier together = new CyclicBarrier(3);
    node.script =
        request -> {
          together.await(1, TimeUnit.MINUTES);
          return reply(200, WRITTEN).build();
        };

    docs(builder(node)).upsert(numbered(2500));

    assertThat(node.requests)
        .extracting(BatchingTest::recordsIn)
        .containsExactlyInAnyOrder(1000L, 1000L, 500L);
  }

  @Test
  void batchesAreCutBySize() {
    node.script = request -> reply(200, WRITTEN).build();

    docs(builder(node))
        .upsert(numbered(9).stream().map(record -> record.withText(MEBIBYTE)).toList());

    assertThat(node.requests)
        .extracting(BatchingTest::recordsIn)
        .containsExactlyInAnyOrder(4L, 4L, 1L);
  }

  @Test
  void aLowerLimitOnTheWaySplitsBatchesAndNamesWhatCannotFit() {
    node.script =
        request ->
            (request.getBodySize() > 500 ? reply(413, "too big") : reply(200, WRITTEN)).build();
    List<VectorRecord> records = new ArrayList<>(numbered(20));
    records.set(7, records.get(7).withText("x".repeat(1000)));

    PartialWriteException failure =
        catchThrowableOfType(
            PartialWriteException.class, () -> docs(builder(node)).upsert(records));

    assertThat(failure.failedIds()).containsExactly("r7");
    assertThat(failure.writtenIds()).hasSize(19);
  }

  @Test
  void searchesThatAProxyFindsTooLargeGoInSmallerRequests() {
    node.script =
        request -> {
          int searches = (int) recordsIn(request);
          String hits = String.join(",", Collections.nCopies(searches, "{\"hits\":{\"hits\":[]}}"));
          return (searches > 10
                  ? reply(413, "too big")
                  : reply(200, "{\"responses\":[" + hits + "]}"))
              .build();
        };

    assertThat(docs(builder(node)).search(Collections.nCopies(40, QUERY))).hasSize(40);
  }

  @Test
  void aFailedBatchLeavesAnExactAccount() {
    node.answerFirst(reply(200, WRITTEN), reply(400, "no room"));

    PartialWriteException failure =
        catchThrowableOfType(
            PartialWriteException.class,
            () -> docs(builder(node).parallelism(1)).upsert(numbered(2500)));

    assertThat(failure.writtenIds()).hasSize(1000).startsWith("r0").endsWith("r999");
    assertThat(failure.failedIds()).hasSize(1500).startsWith("r1000");
    assertThat(failure)
        .hasMessageContaining("no room")
        .hasCauseInstanceOf(RequestRejectedException.class);
  }

  @Test
  void aRecordRefusedInsideHttp200IsNamedByItsOwnId() {
    node.answerFirst(
        reply(
            200,
            """
            {"errors":true,"items":[{"index":{"_id":"other","status":201}},
             {"index":{"_id":"313c1286-0385-8c15-b3ef-6cfcffd48359","status":400,
                       "error":{"type":"mapper_parsing_exception","reason":"cannot parse"}}}]}"""));
    VectorCollection team = docs(builder(node)).namespace("team");

    PartialWriteException failure =
        catchThrowableOfType(
            PartialWriteException.class, () -> team.upsert(records("doc-0", "doc-1")));

    assertThat(failure.writtenIds()).containsExactly("doc-0");
    assertThat(failure.failures()).isEqualTo(Map.of("doc-1", "cannot parse"));
  }

  @Test
  void aBatchThatStaysPartlyThrottledNamesWhatWasWritten() {
    node.answerFirst(bulkReply(201, 429, 429), bulkReply(429, 201, 429), reply(503, "overloaded"));
    VectorCollection docs = docs(builder(node).maxRetries(2));

    PartialWriteException failure =
        catchThrowableOfType(PartialWriteException.class, () -> docs.upsert(numbered(3)));

    assertThat(failure.writtenIds()).containsExactly("r0", "r1");
    assertThat(failure.failedIds()).containsExactly("r2");
    assertThat(failure).hasMessageContaining("overloaded");
  }

  @Test
  void aBatchThatIsThrottledWholeFailsAsUnavailable() {
    node.answerFirst(bulkReply(429, 429));
    VectorCollection docs = docs(builder(node).maxRetries(0));

    assertThatThrownBy(() -> docs.upsert(numbered(2)))
        .isInstanceOf(StoreUnavailableException.class);
  }

  @Test
  void aBatchWithADocumentThatMayStillLandIsNotSentAgain() {
    node.answerFirst(
        reply(
            200,
            """
            {"errors":true,"items":[
             {"index":{"_id":"r0","status":429,"error":{"type":"rejected_execution_exception"}}},
             {"index":{"_id":"r1","status":500,"error":{"type":"receive_timeout_transport_exception"}}}]}"""));
    VectorCollection docs = docs(builder(node));

    assertThatThrownBy(() -> docs.upsert(numbered(2))).hasMessageContaining("outcome is unknown");
    assertThat(node.requests).hasSize(1);
  }

  @Test
  void aDeleteByFilterThatTimedOutIsNotSentAgain() {
    node.answerFirst(reply(200, "{}"), reply(200, "{\"timed_out\":true,\"failures\":[]}"));
    VectorCollection docs = docs(builder(node));

    assertThatThrownBy(docs::deleteAll).hasMessageContaining("outcome is unknown");
    assertThat(node.requests).hasSize(2);
  }

  @Test
  void emptyCallsSendNothing() {
    VectorCollection docs = docs(builder(node));

    docs.upsert(List.of());
    docs.delete(List.of());
    docs.deleteWhere(Filter.in("owner"));
    assertThat(docs.fetch(List.of())).isEmpty();
    assertThat(docs.search(List.of())).isEmpty();
    assertThat(docs.load(Collections.emptyIterator())).isZero();
    assertThat(docs.scan()).isNotNull();

    assertThat(node.requests).isEmpty();
  }

  private static MockResponse.Builder bulkReply(int... statuses) {
    String throttled = ",\"error\":{\"type\":\"rejected_execution_exception\"}";
    return reply(
        200,
        IntStream.range(0, statuses.length)
            .mapToObj(
                i ->
                    "{\"index\":{\"_id\":\"r%s\",\"status\":%s%s}}"
                        .formatted(i, statuses[i], statuses[i] == 429 ? throttled : ""))
            .collect(Collectors.joining(",", "{\"errors\":true,\"items\":[", "]}")));
  }

  private static List<VectorRecord> numbered(int count) {
    return records(IntStream.range(0, count).mapToObj(i -> "r" + i).toArray(String[]::new));
  }

  private static long recordsIn(RecordedRequest request) {
    return request.getBody().utf8().lines().count() / 2;
  }
}
