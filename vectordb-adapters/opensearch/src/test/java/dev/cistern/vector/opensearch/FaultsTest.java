package dev.cistern.vector.opensearch;

import static dev.cistern.vector.opensearch.ScriptedNode.error;
import static dev.cistern.vector.opensearch.ScriptedNode.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.BadResponseException;
import dev.cistern.vector.RequestRejectedException;
import dev.cistern.vector.VectorCollection;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FaultsTest extends ScriptedTest {

  @ParameterizedTest
  @CsvSource({"cluster:monitor/main, true", "indices:admin/get, false"})
  void aRoleThatMayNotSeeTheRootIsUp(String action, boolean up) {
    node.probeReply =
        error(403, "security_exception", "no permissions for [" + action + "] and User").build();

    assertThat(closing(builder(node).build()).checkHealth().isUp()).isEqualTo(up);
  }

  @Test
  void aBlockedIndexIsNotTakenForAWrongKey() {
    VectorCollection docs = docs(builder(node));
    node.answerFirst(error(403, "cluster_block_exception", "index read (api)"));

    assertThatThrownBy(() -> docs.search(QUERY))
        .isInstanceOf(RequestRejectedException.class)
        .hasMessageContaining("index read (api)");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "<html>Sign in</html>", "{}", "{\"hits\":[]}", "{\"hits\":{\"hits\":["})
  void nonsenseInsideHttp200IsNeverAnEmptyResult(String body) {
    VectorCollection docs = docs(builder(node));
    node.answerFirst(reply(200, body));

    assertThatThrownBy(() -> docs.search(QUERY)).isInstanceOf(BadResponseException.class);
  }

  @Test
  void aSearchThatMissedAShardIsRetried() {
    VectorCollection docs = docs(builder(node));
    node.answerFirst(
        reply(200, "{\"_shards\":{\"total\":2,\"successful\":1},\"hits\":{\"hits\":[]}}"));

    assertThat(docs.search(QUERY)).hasSize(1);
  }
}
