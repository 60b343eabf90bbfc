package dev.cistern.vector.internal.records;

import static dev.cistern.vector.Framework.LANGCHAIN;
import static dev.cistern.vector.Framework.LANGCHAIN4J;
import static dev.cistern.vector.Framework.LLAMAINDEX;
import static dev.cistern.vector.Framework.SPRING_AI;
import static dev.cistern.vector.internal.records.Rule.EMPTY_STANDS_FOR_NO_TEXT;
import static dev.cistern.vector.internal.records.Rule.NEEDS_TEXT;
import static dev.cistern.vector.internal.records.Rule.NO_BLANK_TEXT;
import static dev.cistern.vector.internal.records.Rule.ONLY_STRINGS;
import static dev.cistern.vector.internal.records.Rule.ONLY_STRINGS_AND_NUMBERS;
import static dev.cistern.vector.internal.records.Rule.ONLY_UUIDS;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How each framework stores records on each backend with its default settings. Within a backend the
 * more telling marks come first.
 */
final class Conventions {
  private static final String NODE = Envelope.NODE_FIELD;

  private static final List<Convention> ALL =
      List.of(
          // OpenSearch
          Convention.of("opensearch", LLAMAINDEX, llamaIndex("content").within("metadata"))
              .byRecord("metadata." + NODE)
              .bySchema("vector:embedding", "metadata." + NODE)
              .bySchema("vector:embedding", "only-vector", "m:48"),
          Convention.of("opensearch", SPRING_AI, lenient("content").within("metadata").id("id"))
              .bySchema("vector:embedding", "content", "id", "metadata")
              .bySchema("vector:embedding", "only-vector", "no-method"),
          Convention.of("opensearch", LANGCHAIN, lenient("text").within("metadata"))
              .bySchema("vector:vector_field"),
          Convention.of("opensearch", LANGCHAIN4J, langChain4j("text").within("metadata"))
              .bySchema("vector:vector", "text", "metadata")
              .bySchema("vector:vector", "text", "no-method"),

          // Qdrant
          Convention.of("qdrant", LLAMAINDEX, llamaIndex(null).envelope(Envelope.NODE_WITH_TEXT))
              .byRecord(NODE)
              .bySchema("vector:text-dense"),
          Convention.of("qdrant", LANGCHAIN, lenient("page_content").within("metadata"))
              .byRecord("page_content", "metadata")
              .bySchema("sparse:langchain-sparse"),
          Convention.of("qdrant", LANGCHAIN4J, langChain4j("text_segment"))
              .byRecord("text_segment"),
          Convention.of("qdrant", SPRING_AI, lenient("doc_content").rules(ONLY_UUIDS))
              .byRecord("doc_content"),

          // Weaviate
          Convention.of(
                  "weaviate", LLAMAINDEX, llamaIndex("text").hiding("node_info", "relationships"))
              .bySchema(NODE)
              .bySchema("ref_doc_id", "node_info", "relationships"),
          Convention.of("weaviate", LANGCHAIN4J, langChain4jOnWeaviate().within("_metadata"))
              .bySchema("indexFilterable", "indexSearchable", "_metadata"),
          Convention.of("weaviate", LANGCHAIN4J, langChain4jOnWeaviate())
              .bySchema("indexFilterable", "indexSearchable"),
          Convention.of("weaviate", SPRING_AI, lenient("content").envelope(Envelope.METADATA))
              .bySchema("content", "text:metadata"),
          Convention.of("weaviate", LANGCHAIN, lenient("text")).byEveryRecord("text"),

          // Chroma, where three of them lay records out alike and differ in what they can read
          Convention.of("chroma", LLAMAINDEX, llamaIndex(null)).byRecord(NODE),
          Convention.of("chroma", SPRING_AI, lenient(null)).bySchema("tenant:SpringAiTenant"),
          Convention.of("chroma", LANGCHAIN4J, langChain4j(null).rules(NEEDS_TEXT))
              .bySchema("tenant:default", "hnsw:space")
              .byEveryRecord()
              .onlyWith("hnsw:space"),
          Convention.of("chroma", LANGCHAIN, lenient(null)).byEveryRecord(),

          // Milvus, whose adapter shows the keys of a JSON field "metadata" as top-level fields
          Convention.of("milvus", LLAMAINDEX, llamaIndex("text"))
              .bySchema("id:id", "vector:embedding", "doc_id", "text", "dynamic"),
          Convention.of("milvus", LLAMAINDEX, llamaIndex(null).envelope(Envelope.NODE_WITH_TEXT))
              .byRecord(NODE),
          Convention.of("milvus", SPRING_AI, lenient("content"))
              .bySchema("id:doc_id", "vector:embedding", "content", "metadata"),
          Convention.of("milvus", LANGCHAIN, lenient("text"))
              .bySchema("id:pk", "vector:vector", "text"),
          Convention.of("milvus", LANGCHAIN4J, lenient("text").rules(ONLY_STRINGS_AND_NUMBERS))
              .bySchema("id:id", "id-length:36", "vector:vector", "text", "metadata"),

          // Pinecone
          Convention.of("pinecone", LLAMAINDEX, llamaIndex(null).envelope(Envelope.NODE_WITH_TEXT))
              .byRecord(NODE),
          Convention.of("pinecone", LANGCHAIN4J, langChain4j("text_segment").namespace("default"))
              .byRecord("text_segment"),
          Convention.of("pinecone", SPRING_AI, lenient("document_content"))
              .byRecord("document_content"),
          Convention.of("pinecone", LANGCHAIN, lenient("text")).byEveryRecord("text"));

  private Conventions() {}

  static List<Convention> on(String backend) {
    return ALL.stream().filter(convention -> convention.backend().equals(backend)).toList();
  }

  /** For a framework that reads any value, but fails on a record without a text. */
  private static Layout lenient(@Nullable String text) {
    return Layout.plain(text).rules(EMPTY_STANDS_FOR_NO_TEXT);
  }

  private static Layout llamaIndex(@Nullable String text) {
    return lenient(text).envelope(Envelope.NODE);
  }

  private static Layout langChain4j(@Nullable String text) {
    return Layout.plain(text).rules(ONLY_STRINGS_AND_NUMBERS, NO_BLANK_TEXT);
  }

  private static Layout langChain4jOnWeaviate() {
    return lenient("text").rules(ONLY_STRINGS).hiding("indexFilterable", "indexSearchable");
  }
}
