package dev.cistern.vector.opensearch;

import static dev.cistern.vector.opensearch.ScriptedNode.reply;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStores;
import java.time.Duration;
import mockwebserver3.RecordedRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SetUpTest extends ScriptedTest {
  @Test
  void keepsABasePathAndEscapesNames() {
    VectorStore store =
        closing(VectorStores.builder(" OpenSearch+" + node.url() + "/behind/proxy/\n").build());

    store.dropCollection("a%2f+é;b");
    store.request(RawRequest.post("/_sql?format=csv", "{}"));

    assertThat(node.requests)
        .extracting(RecordedRequest::getTarget)
        .containsExactly("/behind/proxy/a%252f%2B%C3%A9%3Bb", "/behind/proxy/_sql?format=csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ".", "..", "*", "_all", "a,b", "-docs", "Docs"})
  void aNameCannotStandForOtherIndexes(String name) {
    VectorStore store = closing(builder(node).build());

    assertThatThrownBy(() -> store.dropCollection(name)).isInstanceOf(InvalidInputException.class);
    assertThat(node.sockets).isEmpty();
  }

  @Test
  void credentialsInAUrlAreUsedAndNeverShown() {
    VectorStore store =
        closing(OpenSearch.builder(node.url().replace("//", "//admin:s3cret@")).build());
    store.collection("docs").search(QUERY);

    assertThat(node.requests.get(0).getHeaders().get("Authorization"))
        .isEqualTo("Basic YWRtaW46czNjcmV0");
    assertThat(store + " " + store.checkHealth() + store.pools().get(0).name())
        .doesNotContain("s3cret");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> OpenSearch.builder("http://admin:s3cret@host:port"))
        .withMessageNotContaining("s3cret");
    assertThatThrownBy(() -> docs(builder(node).apiKey("s3cret\u0007key")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageNotContaining("s3cret");
  }

  @Test
  void secretsThatAServerEchoesAreHidden() {
    node.probeReply = reply(401, "bad gateway-key, hunter22 or YWRtaW46aHVudGVyMjI=").build();
    VectorStore store =
        closing(builder(node).apiKey("admin:hunter22").header("X-Api-Key", "gateway-key").build());

    assertThat(store.checkHealth().nodes().get(0).problem().orElseThrow())
        .endsWith("bad ***, *** or ***");
  }

  @Test
  void badSettingsFailAtOnceByName() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VectorStores.builder(node.url()))
        .withMessageContaining("[opensearch]");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VectorStores.builder("qdrant+" + node.url()))
        .withMessageContaining("cistern-vector-qdrant");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder(node).option("shard", "2").build())
        .withMessageContaining("shard");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder(node).timeout(Duration.ZERO))
        .withMessageContaining("timeout");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> builder(node).pool(pool -> pool.maxTotal(0)).build())
        .withMessageContaining("maxTotal");
  }

  @Test
  void urlsThatDisagreeOnTheKeyOrAnOptionAreRefused() {
    String host = node.url().substring("http://".length());

    assertThatIllegalArgumentException()
        .isThrownBy(() -> OpenSearch.builder("http://a:s3cret@" + host, "http://b:s3cret@" + host))
        .withMessageContaining("credentials")
        .withMessageNotContaining("s3cret");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> OpenSearch.builder(node.url() + "?shards=1", node.url() + "?shards=2"))
        .withMessageContaining("shards");
    String same = "http://a:s3cret@" + host + "?shards=2";
    assertThat(closing(OpenSearch.builder(same, same, node.url()).build()).pools()).hasSize(1);
  }

  @Test
  void theNameOfAWriteAliasIsNotAnotherCollection() {
    VectorStore store = closing(builder(node).build());

    assertThatThrownBy(() -> store.collection("docs.cistern"))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining(".cistern");
    assertThat(node.requests).isEmpty();
  }

  @Test
  void commasJoinTheNodesOfACluster() {
    ScriptedNode other = closing(new ScriptedNode());

    assertThat(
            closing(VectorStores.builder("opensearch+" + node.url() + ", " + other.url()).build())
                .pools())
        .hasSize(2);
  }
}
