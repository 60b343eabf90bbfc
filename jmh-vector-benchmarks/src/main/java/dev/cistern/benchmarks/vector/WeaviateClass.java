package dev.cistern.benchmarks.vector;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.cistern.vector.Metric;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStore;

/**
 * The class that Weaviate's clients are compared on: the one that Cistern makes for the corpus, but
 * without tenants, which LangChain4j's store cannot name.
 */
final class WeaviateClass {
  private WeaviateClass() {}

  static String name(String collection) {
    return Character.toUpperCase(collection.charAt(0)) + collection.substring(1);
  }

  static void create(VectorStore store, String collection, Corpus corpus, Library writer) {
    VectorRecord sample = corpus.record(0);
    store.createCollection(collection, sample.dimension(), Metric.COSINE).upsert(sample);
    String described = send(store, RawRequest.get("/v1/schema/" + name(collection)));
    store.dropCollection(collection);

    JsonObject definition = JsonParser.parseString(described).getAsJsonObject();
    definition.remove("multiTenancyConfig");
    definition.remove("shardingConfig"); // a class with tenants reports no shards
    if (writer == Library.LANGCHAIN4J) {
      definition.getAsJsonArray("properties").forEach(WeaviateClass::numberToText);
    }
    send(store, RawRequest.post("/v1/schema", definition.toString()));
  }

  /** LangChain4j's store writes every value as a string, which a number property would refuse. */
  private static void numberToText(JsonElement described) {
    JsonObject property = described.getAsJsonObject();
    if (property.get("dataType").getAsString().equals("number")) {
      JsonArray text = new JsonArray();
      text.add("text");
      property.add("dataType", text);
      property.addProperty("tokenization", "field");
    }
  }

  private static String send(VectorStore store, RawRequest request) {
    RawResponse reply = store.request(request);
    if (!reply.isSuccessful()) {
      throw new IllegalStateException(request.path() + " failed: " + reply.body());
    }
    return reply.body();
  }
}
