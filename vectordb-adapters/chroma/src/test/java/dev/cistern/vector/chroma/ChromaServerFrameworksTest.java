package dev.cistern.vector.chroma;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.Filter;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.chroma.JavaFramework.Shown;
import dev.cistern.vector.spi.Trees;
import dev.cistern.vector.wiremock.FrameworkFixture;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Shares collections with frameworks: all four as fixtures, and the Java ones as they run. */
@OnRealChroma
class ChromaServerFrameworksTest {
  private static final Shown A =
      new Shown("a", "Refunds take five days.", Map.of("tenant", "acme", "year", 2024, "x", 4.5));
  private static final Shown B = new Shown("b", "Shipping is free.", Map.of("tenant", "globex"));

  private final String url = System.getProperty("cistern.it.url").substring("chroma+".length());
  private String name = "shared-" + UUID.randomUUID();
  private VectorStore store;
  private RawChroma raw;

  @AfterEach
  void drop() {
    try (VectorStore closed = store) {
      closed.dropCollection(name);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"langchain", "llamaindex", "langchain4j", "springai"})
  void whatAFrameworkWroteIsShownAsItShowsIt(String framework) throws IOException {
    FrameworkFixture fixture = FrameworkFixture.named(framework);
    name = fixture.collection();
    try (VectorStore other = Chroma.builder(url).build()) {
      fixture.rebuild(other);
    }
    connect(Trees.string(fixture.json(), "tenant"), Trees.string(fixture.json(), "database"));

    fixture.assertShared(store, () -> raw.dump(name));
  }

  @ParameterizedTest
  @CsvSource({
    "langchain4j, default, default",
    "langchain4j, default_tenant, default_database",
    "springai, SpringAiTenant, SpringAiDatabase",
    "springai, default_tenant, default_database"
  })
  void eachReadsWhatTheOtherWrites(String framework, String tenant, String database)
      throws Exception {
    JavaFramework theirs = start(framework, tenant, database);
    theirs.add(A);
    theirs.add(B);
    VectorCollection docs = store.collection(name);

    List<VectorRecord> records = docs.fetch(List.of("a", "b"));
    assertThat(records.stream().map(ChromaServerFrameworksTest::shown)).containsExactly(A, B);
    Object stored = raw.dump(name);
    docs.upsert(records);
    assertThat(raw.dump(name)).isEqualTo(stored);

    Shown changed = new Shown("a", "Two days.", Map.of("tenant", "acme", "pi", Math.PI));
    Shown added = new Shown("c d/é", "Grüße", Map.of("tenant", "acme", "wide", (1L << 53) + 1));
    docs.upsert(List.of(record(changed), record(added)));
    assertThat(theirs.search(null)).containsExactlyInAnyOrder(changed, B, added);
    assertThat(theirs.search("acme")).containsExactlyInAnyOrder(changed, added);

    assertRefused(() -> docs.namespace("blue").upsert(record(B)), "namespace");
    docs.deleteWhere(Filter.ne("tenant", "acme"));
    docs.delete("a");
    assertThat(theirs.search(null)).containsExactly(added);
  }

  /** In the server's default tenant, nothing tells the two apart, so the stricter one decides. */
  @ParameterizedTest
  @CsvSource({
    "langchain4j, default, default, true",
    "langchain4j, default_tenant, default_database, true",
    "langchain4j, default_tenant, default_database, false",
    "springai, default_tenant, default_database, true",
    "springai, default_tenant, default_database, false"
  })
  void whatLangChain4jCannotReadIsRefused(
      String framework, String tenant, String database, boolean filled) throws Exception {
    JavaFramework theirs = start(framework, tenant, database);
    if (filled) {
      theirs.add(A);
    }
    VectorCollection docs = store.collection(name);

    assertRefused(
        () -> docs.upsert(new VectorRecord("a", JavaFramework.vector())), "without a text");
    assertRefused(() -> docs.upsert(record(new Shown("a", " ", Map.of()))), "blank text");
    assertRefused(() -> docs.upsert(record(new Shown("a", "x", Map.of("on", true)))), "\"on\"");

    assertThat(theirs.search(null)).isEqualTo(filled ? List.of(A) : List.of());
  }

  @Test
  void langChain4jsEmbeddingsWithoutTextDoNotHideIt() throws Exception {
    start("langchain4j", "default_tenant", "default_database").add(A);
    raw.call(name, "add", "{ids: [bare], embeddings: [[1, 2, 3, 4]]}");
    VectorCollection docs = store.collection(name);
    Object stored = raw.dump(name);

    docs.upsert(docs.scan().toList());
    assertRefused(
        () -> docs.upsert(new VectorRecord("a", JavaFramework.vector())), "without a text");

    assertThat(raw.dump(name)).isEqualTo(stored);
  }

  @Test
  void springAiReadsARecordWithoutATextAndWithAnyValues() throws Exception {
    JavaFramework theirs = start("springai", "SpringAiTenant", "SpringAiDatabase");
    theirs.add(A);
    Map<String, Object> metadata = Map.of("draft", true, "pages", List.of(1.5, 2.5));
    List<VectorRecord> bare =
        List.of(
            new VectorRecord("a", new float[] {0, 1, 0, 0}),
            new VectorRecord("b", new float[] {1, 0, 0, 0}, metadata));
    VectorCollection docs = store.collection(name);

    docs.upsert(bare);

    assertThat(docs.scan()).containsExactlyInAnyOrderElementsOf(bare);
    assertThat(theirs.search(null))
        .containsExactlyInAnyOrder(new Shown("a", "", Map.of()), new Shown("b", "", metadata));
  }

  private JavaFramework start(String framework, String tenant, String database) throws Exception {
    connect(tenant, database);
    return framework.equals("springai")
        ? JavaFramework.springAi(url, tenant, database, name)
        : JavaFramework.langChain4j(url, tenant, database, name);
  }

  private void connect(String tenant, String database) {
    store = Chroma.builder(url).tenant(tenant).database(database).build();
    raw = new RawChroma(store, tenant, database);
  }

  private static void assertRefused(ThrowingCallable write, String why) {
    assertThatThrownBy(write)
        .isInstanceOf(UnsupportedFeatureException.class)
        .hasMessageContaining(why);
  }

  private static VectorRecord record(Shown shown) {
    return new VectorRecord(shown.id(), JavaFramework.vector(), shown.metadata(), shown.text());
  }

  private static Shown shown(VectorRecord record) {
    return new Shown(record.id(), record.text().orElseThrow(), record.metadata());
  }
}
