package dev.cistern.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.spi.Traits;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The code in docs/other-clients.md. */
class OtherClientsDocsTest {
  private final MemoryCollection server = new MemoryCollection();
  private final VectorStore store = server.store("qdrant");
  private final float[] vector = {1, 1};

  @BeforeEach
  void belongToAnotherClient() {
    server.traits.origin(Traits.Origin.OTHER);
  }

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void opening() {
    server.put("a", "{'page_content':'Some text','metadata':{'tenant':'acme'}}");

    VectorCollection docs = store.collection("docs");
    List<Match> hits = docs.search(Query.nearest(vector, 5).where(Filter.eq("tenant", "acme")));

    assertThat(hits).map(hit -> hit.text().orElseThrow()).containsExactly("Some text");
  }

  @Test
  void naming() {
    VectorCollection empty = store.collection("empty", FieldNames.of(Framework.SPRING_AI));
    VectorCollection custom =
        store.collection("custom", FieldNames.DEFAULT.withText("body").withMetadata("meta"));

    String uuid = "00000000-0000-4000-8000-00000000000a";
    custom.upsert(new VectorRecord("a", vector, Map.of("k", 1), "text"));
    empty.upsert(new VectorRecord(uuid, vector).withText("text"));
    assertThat(server.rows.get("a").fields()).containsOnlyKeys("body", "meta");
    assertThat(server.rows.get(uuid).fields()).containsOnlyKeys("doc_content");
  }
}
