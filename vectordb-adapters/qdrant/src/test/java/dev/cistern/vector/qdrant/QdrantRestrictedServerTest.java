package dev.cistern.vector.qdrant;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.AuthenticationException;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Framework;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.PartialWriteException;
import dev.cistern.vector.Query;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.wiremock.RecordedServer;
import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * A node in cluster mode with the key {@value RecordedServer#KEY}, the read-only key {@value
 * #READ_ONLY_KEY}, {@code jwt_rbac} on, and {@code max_request_size_mb} of 1.
 */
class QdrantRestrictedServerTest extends RecordedQdrant {
  @RegisterExtension static final RecordedServer SERVER = RecordedServer.of("qdrant", "restricted");

  static final String READ_ONLY_KEY = "the-read-only-key";

  QdrantRestrictedServerTest() {
    super(SERVER);
  }

  @Test
  void aWrongOrMissingKeyFailsWithTheReason() {
    try (VectorStore wrong = builder(SERVER.url()).apiKey("mistaken").build();
        VectorStore missing = Qdrant.builder(SERVER.url()).build()) {
      assertThatThrownBy(wrong::listCollections)
          .isInstanceOf(AuthenticationException.class)
          .hasMessageContaining("Invalid API key")
          .hasMessageNotContaining("mistaken");
      assertThatThrownBy(missing::listCollections)
          .isInstanceOf(AuthenticationException.class)
          .hasMessageContaining("Must provide an API key");
      assertThat(wrong.checkHealth().isUp()).isFalse();
    }
  }

  @Test
  void aReadOnlyKeyReads() {
    docs().upsert(numbered(2));
    try (VectorStore reader = builder(SERVER.url()).apiKey(READ_ONLY_KEY).build()) {
      VectorCollection docs = reader.collection("docs");

      assertThatThrownBy(docs::deleteAll).isInstanceOf(AuthenticationException.class);
      assertReads(docs, numbered(2), Filter.ALL);
    }
  }

  @Test
  void aTokenForOneCollectionServesThatOne() throws GeneralSecurityException {
    docs();
    String token = token("{\"access\":[{\"collection\":\"docs\",\"access\":\"rw\"}]}");
    try (VectorStore scoped = builder(SERVER.url()).apiKey(token).build()) {
      VectorCollection blue =
          scoped.collection("docs", FieldNames.of(Framework.NONE)).namespace("blue");
      blue.upsert(numbered(2));

      assertThat(blue.count()).isEqualTo(2);
      assertThat(scoped.checkHealth().isUp()).isTrue();
      assertThatThrownBy(() -> scoped.collection("other"))
          .isInstanceOf(AuthenticationException.class);
    }
  }

  @Test
  void aBatchAboveTheBodyLimitIsSplitAndItsOneLargeRecordNamed() {
    SERVER.mock().skipValidation();
    VectorCollection docs = docs();
    List<VectorRecord> records = holding(List.of("x".repeat(1 << 20), "a"));

    assertThatExceptionOfType(PartialWriteException.class)
        .isThrownBy(() -> docs.upsert(records))
        .satisfies(failure -> assertThat(failure.writtenIds()).containsExactly("1"))
        .withMessageContaining("larger than allowed");
  }

  @Test
  void aBatchOfSearchesAboveTheBodyLimitIsSplit() {
    float[] vector = new float[3072];
    Arrays.fill(vector, 0.12345678f);
    VectorCollection docs = store.createCollection("docs", vector.length, Metric.DOT_PRODUCT);
    docs.upsert(new VectorRecord("1", vector));

    assertThat(docs.search(Collections.nCopies(40, Query.nearest(vector, 1))))
        .hasSize(40)
        .allSatisfy(matches -> assertThat(matches).map(Match::id).containsExactly("1"));
    assertThat(requests(POINTS + "/query/batch")).hasSize(3);
  }

  @Test
  void aCustomShardedCollectionIsReadButNotWritten() {
    VectorCollection docs = docs("{'vectors':" + EUCLID + ",'sharding_method':'custom'}");
    raw("PUT", DOCS + "/shards", "{'shard_key':'a'}");
    raw(
        "PUT",
        POINTS + "?wait=true",
        "{'shard_key':'a','points':[{'id':0,'vector':[0,0],'payload':{'n':0}}]}");

    for (ThrowingCallable write :
        List.<ThrowingCallable>of(
            () -> docs.upsert(numbered(2)), () -> docs.delete("0"), docs::deleteAll)) {
      assertThatThrownBy(write)
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContaining("shard key");
    }
    assertReads(docs, numbered(1), Filter.ALL);
  }

  private static String token(String claims) throws GeneralSecurityException {
    Base64.Encoder base64 = Base64.getUrlEncoder().withoutPadding();
    String signed =
        base64.encodeToString("{\"alg\":\"HS256\"}".getBytes(UTF_8))
            + "."
            + base64.encodeToString(claims.getBytes(UTF_8));
    Mac mac = Mac.getInstance("HmacSHA256");
    mac.init(new SecretKeySpec(RecordedServer.KEY.getBytes(UTF_8), "HmacSHA256"));
    return signed + "." + base64.encodeToString(mac.doFinal(signed.getBytes(UTF_8)));
  }
}
