package dev.cistern.vector.opensearch;

import static dev.cistern.vector.opensearch.ScriptedNode.hits;
import static dev.cistern.vector.opensearch.ScriptedNode.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Match;
import dev.cistern.vector.PartialWriteException;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorStores;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class ManyNodesTest extends ScriptedTest {
  private final ScriptedNode other = closing(new ScriptedNode());

  @Test
  void aDeletedRecordStaysDeletedThoughItsUpsertWasHeldPastTheReadTimeout() throws Exception {
    VectorCollection docs = docs(builder(node, other).readTimeout(Duration.ofMillis(200)));
    List<String> applied = new CopyOnWriteArrayList<>();
    AtomicBoolean first = new AtomicBoolean(true);
    CountDownLatch deleted = new CountDownLatch(1);
    CountDownLatch landed = new CountDownLatch(1);
    ScriptedNode.Script holdTheFirst =
        request -> {
          boolean held = first.getAndSet(false);
          if (held) {
            deleted.await(1, TimeUnit.SECONDS);
          }
          applied.add(request.getBody().utf8().contains("delete") ? "delete" : "upsert");
          if (held) {
            landed.countDown();
          }
          return reply(200, ScriptedNode.WRITTEN).build();
        };
    node.script = holdTheFirst;
    other.script = holdTheFirst;

    docs.upsert(records("a"));
    docs.delete(List.of("a"));
    deleted.countDown();
    landed.await();

    assertThat(applied).containsExactly("upsert", "delete");
  }

  @Test
  void shardsMergeTheirClosestMatches() {
    node.script = request -> hits("a", "d", "e");
    other.script = request -> hits("b", "c", "f");

    assertThat(sharded().search(QUERY)).extracting(Match::id).containsExactly("a", "b", "c");
  }

  @Test
  void aBadIdStopsACallBeforeItReachesAnyShard() {
    VectorCollection docs = sharded();

    for (String bad : Arrays.asList("", null)) {
      List<String> ids = Arrays.asList("a", "d", bad);
      assertThatThrownBy(docs.deleteAsync(ids)::join)
          .hasCauseInstanceOf(InvalidInputException.class);
      assertThatThrownBy(() -> docs.fetch(ids)).isInstanceOf(InvalidInputException.class);
    }

    assertThat(node.requests).isEmpty();
    assertThat(other.requests).isEmpty();
  }

  @Test
  void aFailedShardFailsASearchAndIsNamedInAWrite() {
    VectorCollection docs = sharded();
    other.script = request -> reply(400, "read only").build();
    assertThatThrownBy(() -> docs.search(QUERY)).isInstanceOf(RequestRejectedException.class);
    node.script = request -> reply(200, ScriptedNode.WRITTEN).build();
    // The first call by id looks at the shards' records, to check their order.
    node.answerFirst(hits("a").newBuilder());
    other.answerFirst(hits("d").newBuilder());

    PartialWriteException failure =
        catchThrowableOfType(
            PartialWriteException.class, () -> docs.upsert(records("a", "b", "c", "d")));

    assertThat(failure.writtenIds()).containsExactly("a", "b", "c");
    assertThat(failure.failedIds()).containsExactly("d");
  }

  private VectorCollection sharded() {
    return closing(VectorStores.sharded(List.of(builder(node).build(), builder(other).build())))
        .collection("docs");
  }
}
