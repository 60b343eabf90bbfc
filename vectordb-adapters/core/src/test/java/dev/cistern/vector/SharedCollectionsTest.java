package dev.cistern.vector;

import static dev.cistern.vector.MemoryCollection.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.cistern.vector.spi.Traits;
import dev.cistern.vector.spi.Trees;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * The rules for other clients' collections. The adapters test them on what frameworks really wrote.
 */
class SharedCollectionsTest {
  private static final float[] V = {1, 1};
  private static final String A = "00000000-0000-4000-8000-00000000000a";
  private static final String B = "00000000-0000-4000-8000-00000000000b";

  private final MemoryCollection server = new MemoryCollection();
  private final VectorStore store = server.store("qdrant");

  @BeforeEach
  void belongToAnotherClient() {
    server.traits.origin(Traits.Origin.OTHER).keptIds(Traits::isCanonicalUuid);
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void aChangeLeavesAllElseAsItWas() {
    server.put(
        A,
        "{'page_content':'t','metadata':{'n':1,'gone':null,'big':18446744073709551615},'own':2}");

    VectorCollection docs = store.collection("docs");
    Map<String, Object> metadata = new HashMap<>(docs.fetch(A).orElseThrow().metadata());
    assertThat(metadata).isEqualTo(Map.of("n", 1L, "big", 0x1p64));
    metadata.put("n", 2);
    docs.upsert(new VectorRecord(A, V, metadata));

    assertThat(server.stored(A).toString())
        .isEqualTo(
            json(
                "{'page_content':'','metadata':{'n':2,'gone':null,'big':18446744073709551615},'own':2}"));
  }

  @Test
  void itsOwnCollectionReadsBeforeWritingOnlyOnceItHasShownAPartialRecord() {
    server.traits.origin(Traits.Origin.OWN);
    server.put(A, "{'n':1,'gone':null}");
    store.collection("docs").upsert(new VectorRecord(B, V));
    assertThat(server.requests).containsExactly("upsert");

    VectorRecord fetched = store.collection("docs").fetch(A).orElseThrow();
    store.collection("docs").upsert(fetched);
    assertStored(A, "{'n':1,'gone':null}");
  }

  @Test
  void aFilterInTheStoredSpellingFailsLoudly() {
    server.put(A, "{'page_content':'t','metadata':{'tenant':'acme'}}");
    VectorCollection docs = store.collection("docs");

    assertThatThrownBy(() -> docs.count(Filter.eq("metadata.tenant", "acme")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("write \"tenant\"");
    assertThatThrownBy(() -> docs.search(Query.nearest(V, 1).where(Filter.ne("page_content", "t"))))
        .isInstanceOf(InvalidInputException.class);
    assertThatThrownBy(() -> docs.upsert(new VectorRecord(B, V, Map.of("metadata.tenant", "x"))))
        .isInstanceOf(InvalidInputException.class);
    assertThat(
            store
                .collection("docs", FieldNames.of(Framework.NONE))
                .count(Filter.eq("metadata.tenant", "acme")))
        .isOne();
  }

  @Test
  void aRecordWrittenWithoutTheLayoutIsShownAndFilteredEvenBeyondTheSample() {
    for (int i = 10; i < 40; i++) {
      server.put(
          "00000000-0000-4000-8000-0000000000" + i,
          "{'page_content':'t','metadata':{'tenant':'globex'},'tenant':'acme'}");
    }
    server.put(
        "97412884-0e30-8c15-9b36-f83daf897f75",
        "{'tenant':'acme','cistern_id':'doc-1','cistern_text':'old'}");

    assertThat(store.collection("docs").count(Filter.eq("tenant", "acme"))).isOne();
    store.collection("docs").deleteWhere(Filter.ne("tenant", "acme"));
    assertThat(store.collection("docs").scan())
        .containsExactly(new VectorRecord("doc-1", V, Map.of("tenant", "acme"), "old"));
  }

  @Test
  void nothingThatTheFrameworkCouldNotReadGoesIn() {
    server.put(A, "{'text_segment':'t'}");
    VectorCollection docs = store.collection("docs");

    for (VectorRecord record :
        List.of(
            new VectorRecord("doc-1", V),
            new VectorRecord(B, V, Map.of("draft", true)),
            new VectorRecord(B, V, Map.of("at", Instant.EPOCH)),
            new VectorRecord(B, V).withText(" "))) {
      assertThatThrownBy(() -> docs.upsert(record))
          .isInstanceOf(UnsupportedFeatureException.class)
          .hasMessageContainingAll(record.id(), "LangChain4j");
    }
    assertThatThrownBy(() -> docs.namespace("acme"))
        .isInstanceOf(UnsupportedFeatureException.class);
    assertThat(server.rows).hasSize(1);
  }

  @Test
  void namespacesThatAreThereAlreadyStayOpen() {
    server.put(A, "{'text_segment':'t'}");
    store
        .collection("docs", FieldNames.of(Framework.NONE))
        .namespace("acme")
        .upsert(new VectorRecord("a", V).withText("mine"));

    assertThat(store.collection("docs").namespace("acme").scan())
        .containsExactly(new VectorRecord("a", V).withText("mine"));
  }

  @Test
  void aUuidMayBeSpeltAsTheFrameworkHandedItOut() {
    server.put(A, "{'page_content':'t','metadata':null}");
    VectorCollection docs = store.collection("docs");

    assertThat(docs.fetch(A.replace("-", ""))).contains(new VectorRecord(A, V).withText("t"));
    docs.delete(A.replace("-", "").toUpperCase(Locale.ROOT));
    assertThat(server.rows).isEmpty();
  }

  @Test
  void llamaIndexsNodeIsKeptCurrentWithItsCopies() {
    String node =
        "{'id_':'n','metadata':{'k':1},'text':'old','relationships':{'1':{'node_id':'d'}}}";
    server.put(A, "{'k':1,'doc_id':'d','_node_content':'" + node.replace("'", "\\'") + "'}");
    VectorCollection docs = store.collection("docs");
    assertThat(docs.fetch(A)).contains(new VectorRecord(A, V, Map.of("k", 1), "old"));

    docs.upsert(new VectorRecord(A, V, Map.of("m", 2), "new"));

    JsonObject stored = server.stored(A).getAsJsonObject();
    JsonElement rewritten = JsonParser.parseString(stored.remove("_node_content").getAsString());
    assertThat(stored.toString()).isEqualTo(json("{'doc_id':'d','m':2}"));
    assertThat(Trees.at(rewritten, "metadata").toString()).isEqualTo(json("{'m':2}"));
    assertThat(Trees.string(rewritten, "text")).isEqualTo("new");
    assertThat(Trees.string(rewritten, "relationships", "1", "node_id")).isEqualTo("d");
  }

  @Test
  void anEmptyCollectionTakesTheLayoutOfWhoeverWritesFirst() {
    VectorCollection docs = store.collection("docs");
    server.put(A, "{'doc_content':'t'}");

    docs.upsert(new VectorRecord(B, V).withText("u"));
    assertStored(B, "{'doc_content':'u'}");
  }

  @Test
  void ownRecordsAreNotTakenForAFrameworksLater() {
    Map.of("pinecone", "text", "weaviate", "text", "qdrant", "doc_content")
        .forEach(
            (backend, field) -> {
              server.rows.clear();
              VectorRecord record = new VectorRecord(A, V, Map.of(field, "mine"));
              try (VectorStore other = server.store(backend)) {
                other.collection("docs").upsert(record);

                assertThat(other.collection("docs").scan(Filter.eq(field, "mine")))
                    .containsExactly(record);
              }
            });
  }

  @Test
  void anotherClientsRecordThatLooksLikeAFrameworksGetsNoMark() {
    server.put(A, "{'text':'t'}");
    server.put(B, "{'title':'u'}");
    try (VectorStore other = server.store("pinecone")) {
      VectorCollection docs = other.collection("docs");

      docs.upsert(docs.scan().toList());
    }

    assertStored(A, "{'text':'t'}");
  }

  @Test
  void aHashThatWasWrittenAsAnIdWithoutTheLayoutStaysOneRecord() {
    String hash = "9e107d9d372bb6826bd81d3542a419d6";
    server.put(A, "{'page_content':'t','metadata':{}}");
    store.collection("docs", FieldNames.of(Framework.NONE)).upsert(new VectorRecord(hash, V));
    VectorCollection docs = store.collection("docs");
    VectorRecord changed = new VectorRecord(hash, V, Map.of("k", 1), "new");

    docs.upsert(changed);
    assertThat(docs.fetch(hash)).contains(changed);
    assertThat(server.rows).hasSize(2);
    docs.delete(hash);
    assertThat(server.rows).containsOnlyKeys(A);
  }

  @Test
  void aDoubtIsAnError() {
    server.put(A, "{'doc_content':'t'}");
    server.put(B, "{'text_segment':'u'}");

    assertThatThrownBy(() -> store.collection("docs"))
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContainingAll("Spring AI", "LangChain4j", "FieldNames");
    assertThat(
            store
                .collection("docs", FieldNames.of(Framework.SPRING_AI))
                .fetch(A)
                .orElseThrow()
                .text())
        .contains("t");
  }

  @Test
  void eachPartCanBeNamedButNotMisspelt() {
    server.put(A, "{'body':'t','meta':{'k':1},'key':'" + A + "'}");
    FieldNames names = FieldNames.DEFAULT.withText("body").withMetadata("meta").withId("key");

    store.collection("docs", names).upsert(new VectorRecord(B, V, Map.of("k", 2), "u"));
    assertStored(B, "{'body':'u','meta':{'k':2},'key':'" + B + "'}");
    assertThat(store.collection("docs", names).scan(Filter.eq("k", 1)))
        .containsExactly(new VectorRecord(A, V, Map.of("k", 1), "t"));
    assertThatThrownBy(() -> store.collection("docs", names.withText("bdoy")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("bdoy", "body");
  }

  @Test
  void upsertsOfOneIdTakeTurnsToReadAndWrite() {
    server.put(A, "{'doc_content':'t'}");
    VectorCollection docs = store.collection("docs");
    server.requests.clear();
    server.afterFetch = Thread::yield;

    IntStream.range(0, 200)
        .mapToObj(i -> docs.upsertAsync(List.of(new VectorRecord(A, V, Map.of("k" + i, i)))))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(String.join("", server.requests)).isEqualTo("fetchupsert".repeat(200));
  }

  private void assertStored(String id, String singleQuoted) {
    assertThat(server.stored(id)).isEqualTo(JsonParser.parseString(json(singleQuoted)));
  }
}
