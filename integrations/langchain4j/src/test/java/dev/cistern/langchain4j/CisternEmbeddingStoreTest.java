package dev.cistern.langchain4j;

import static dev.langchain4j.store.embedding.filter.MetadataFilterBuilder.metadataKey;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cistern.vector.Capability;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.Match;
import dev.cistern.vector.Metric;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.langchain4j.data.document.Metadata;
import dev.langchain4j.data.embedding.Embedding;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.store.embedding.EmbeddingMatch;
import dev.langchain4j.store.embedding.EmbeddingSearchRequest;
import dev.langchain4j.store.embedding.filter.Filter;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What LangChain4j's suites leave out. */
@ExtendWith(Database.Resolver.class)
final class CisternEmbeddingStoreTest {
  private static final Embedding EAST = embedding(2, 0);
  private static final EmbeddingSearchRequest NEAR_EAST = nearEast().build();

  private static VectorCollection collection;
  private static CisternEmbeddingStore store;

  @BeforeAll
  static void createCollection(Database database) {
    collection = database.newCollection(2, Metric.COSINE);
    store = CisternEmbeddingStore.of(collection);
  }

  @BeforeEach
  void empty() {
    store.removeAll();
  }

  @Test
  void storesASegmentAsAPlainRecord() {
    UUID owner = UUID.fromString("0F8FAD5B-D9CB-469F-A165-70867728950E");
    Metadata metadata = new Metadata().put("owner", owner).put("page", 3).put("weight", 1.1f);

    store.addAll(List.of("a/1"), List.of(EAST), List.of(TextSegment.from("é \"x\"\n", metadata)));

    VectorRecord stored = collection.fetch("a/1").orElseThrow();
    assertThat(stored.text()).contains("é \"x\"\n");
    assertThat(stored.metadata())
        .containsOnly(
            entry("owner", "0f8fad5b-d9cb-469f-a165-70867728950e"),
            entry("page", 3L),
            entry("weight", 1.1));
  }

  @Test
  void aRemovalKeepsWhatItsFilterExcludesAsSegmentsShowIt() {
    collection.upsert(new VectorRecord("kept", EAST.vector(), Map.of("keep", true), "text"));
    collection.upsert(new VectorRecord("gone", EAST.vector(), Map.of("keep", false), "text"));

    store.removeAll(metadataKey("keep").isNotEqualTo("true"));

    assertThat(collection.scan()).map(VectorRecord::id).containsExactly("kept");
  }

  @Test
  void readsRecordsThatASegmentCannotHoldAsTheyAre() {
    Map<String, Object> metadata = Map.of("draft", true, "tags", List.of("a<b", "c"), " ", 1);
    collection.upsert(new VectorRecord("typed", EAST.vector(), metadata, "text"));
    collection.upsert(new VectorRecord("blank", new float[] {1, 1}, Map.of(), " "));

    List<EmbeddingMatch<TextSegment>> matches = store.search(NEAR_EAST).matches();

    assertThat(matches.get(0).embedded().metadata().toMap())
        .containsOnly(entry("draft", "true"), entry("tags", "[\"a<b\",\"c\"]"));
    assertThat(matches.get(1).embedded()).isNull();
  }

  @ParameterizedTest
  @EnumSource
  void scoresAreCosineRelevanceUnderEveryMetric(Metric metric, Database database) {
    CisternEmbeddingStore lean =
        CisternEmbeddingStore.of(database.newCollection(2, metric)).withoutEmbeddingsInMatches();
    List<String> ids = List.of("east", "north-east", "west");
    lean.addAll(ids, List.of(embedding(5, 0), embedding(3, 4), embedding(-7, 0)), null);

    List<EmbeddingMatch<TextSegment>> matches = lean.search(NEAR_EAST).matches();

    assertThat(matches).extracting(EmbeddingMatch::embeddingId).isEqualTo(ids);
    assertThat(matches).extracting(EmbeddingMatch::embedding).containsOnlyNulls();
    assertThat(matches.stream().mapToDouble(EmbeddingMatch::score).toArray())
        .containsExactly(new double[] {1, 0.8, 0}, within(1e-6));
    assertThat(lean.search(nearEast().minScore(0.79).build()).matches()).hasSize(2);
  }

  @Test
  void removalByFilterKeepsEmbeddingsThatHaveNoSegment() {
    String bare = store.add(EAST);
    String kept = store.add(EAST, TextSegment.from("kept", Metadata.from("type", "a")));
    store.add(EAST, TextSegment.from("other type", Metadata.from("type", "b")));
    store.add(EAST, TextSegment.from("no type"));
    Filter typeA = metadataKey("type").isEqualTo("a");

    store.removeAll(Filter.not(typeA));
    assertThat(collection.scan().map(VectorRecord::id)).containsExactlyInAnyOrder(bare, kept);

    store.removeAll(typeA.or(Filter.not(typeA)));
    assertThat(collection.scan().map(VectorRecord::id)).containsExactly(bare);
  }

  @Test
  void negatingAKeyThatNoSegmentHasRemovesNothing() {
    store.add(EAST, TextSegment.from("text", Metadata.from("tenant", "acme")));

    assertThatThrownBy(() -> store.removeAll(metadataKey("tennant").isNotEqualTo("acme")))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("tennant");
    assertThat(collection.count()).isOne();
  }

  @Test
  void aLongChainOfFiltersIsAnswered() {
    store.add(EAST, TextSegment.from("text", Metadata.from("type", "t19999")));
    Filter chain = metadataKey("type").isEqualTo("none");
    for (int i = 0; i < 20_000; i++) {
      chain = chain.or(metadataKey("type").isEqualTo("t" + i));
    }

    assertThat(store.search(nearEast().filter(chain).build()).matches()).hasSize(1);
  }

  @Test
  void instantsAndMapsOfAnotherWriterReadAsText(Database database) {
    assumeTrue(database.supports(Capability.NESTED_METADATA), "the backend keeps no maps");
    Map<String, Object> metadata = Map.of("at", Instant.EPOCH, "log", Map.of("at", Instant.EPOCH));
    collection.upsert(new VectorRecord("typed", EAST.vector(), metadata, "text"));

    assertThat(store.search(NEAR_EAST).matches().get(0).embedded().metadata().toMap())
        .containsOnly(
            entry("at", "1970-01-01T00:00:00Z"), entry("log", "{\"at\":\"1970-01-01T00:00:00Z\"}"));
  }

  @Test
  void anUnsupportedFilterRemovesNothing() {
    store.add(EAST, TextSegment.from("text", Metadata.from("type", "abc")));
    Filter filter =
        metadataKey("type").isEqualTo("abc").and(metadataKey("type").containsString("z"));

    assertThatThrownBy(() -> store.removeAll(filter))
        .isInstanceOf(UnsupportedOperationException.class)
        .hasMessageContaining("ContainsString");
    assertThat(collection.count()).isOne();
  }

  @Test
  void oneBadEntryStopsTheWholeAdd() {
    assertThatThrownBy(() -> store.addAll(List.of(EAST, embedding(1, 2, 3))))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("3 dimensions");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.addAll(List.of("a", " "), List.of(EAST, EAST), null))
        .withMessageContaining("id");
    assertThat(collection.count()).isZero();
  }

  @Test
  void aLargeAddIsLoadedInChunks() {
    List<String> loaded = new ArrayList<>();
    CisternEmbeddingStore loading =
        intercepting(
            "load",
            records -> {
              ((Iterator<?>) records)
                  .forEachRemaining(each -> loaded.add(((VectorRecord) each).id()));
              return (long) loaded.size();
            });

    List<String> ids =
        loading.addAll(Collections.nCopies(CisternEmbeddingStore.LARGEST_UPSERT + 1, EAST));

    assertThat(loaded).isEqualTo(ids).hasSize(CisternEmbeddingStore.LARGEST_UPSERT + 1);
  }

  @Test
  void asynchronousSearchGivesTheSameMatches() {
    store.add(EAST, TextSegment.from("east"));

    assertThat(store.searchAsync(NEAR_EAST).join().matches())
        .hasSize(1)
        .isEqualTo(store.search(NEAR_EAST).matches());
  }

  @Test
  void asynchronousSearchFailsThroughItsFuture() {
    CompletableFuture<?> unsupported =
        store.searchAsync(nearEast().filter(metadataKey("a").containsString("b")).build());
    CompletableFuture<?> tooShort =
        store.searchAsync(nearEast().queryEmbedding(embedding(1)).build());

    assertThatThrownBy(unsupported::join).hasCauseInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(tooShort::join).hasCauseInstanceOf(InvalidInputException.class);
  }

  @Test
  void cancellingASearchEndsItsCall() {
    CompletableFuture<List<Match>> call = new CompletableFuture<>();

    intercepting("searchAsync", query -> call).searchAsync(NEAR_EAST).cancel(true);

    assertThat(call).isCancelled();
  }

  /** Returns a store whose collection answers one method from its first argument. */
  private static CisternEmbeddingStore intercepting(String name, Function<Object, Object> answer) {
    return CisternEmbeddingStore.of(
        (VectorCollection)
            Proxy.newProxyInstance(
                VectorCollection.class.getClassLoader(),
                new Class<?>[] {VectorCollection.class},
                (proxy, method, arguments) ->
                    method.getName().equals(name)
                        ? answer.apply(arguments[0])
                        : method.invoke(collection, arguments)));
  }

  private static EmbeddingSearchRequest.EmbeddingSearchRequestBuilder nearEast() {
    return EmbeddingSearchRequest.builder().queryEmbedding(EAST).maxResults(10);
  }

  private static Embedding embedding(float... vector) {
    return Embedding.from(vector);
  }
}
