package dev.cistern.vector.pinecone;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.cistern.vector.Metric;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Trees;
import dev.cistern.vector.testkit.OtherClient;
import java.util.List;
import java.util.Map;

/** Another client, on a server or on the model. An index does not show who made it. */
record RawPinecone(VectorStore store) implements OtherClient {
  @Override
  public void create(String collection, int dimension) {
    store.createCollection(collection, dimension, Metric.EUCLIDEAN);
  }

  @Override
  public boolean takes(String field, JsonElement value) {
    return value instanceof JsonArray list
        ? !list.isEmpty()
            && list.asList().stream().allMatch(it -> it instanceof JsonPrimitive p && p.isString())
        : value.isJsonPrimitive();
  }

  @Override
  public void write(String collection, List<RawRecord> records) {
    List<Map<String, Object>> vectors =
        records.stream()
            .map(it -> Map.of("id", it.id(), "values", it.vector(), "metadata", it.fields()))
            .toList();
    String body = JsonOut.toString(out -> out.value(Map.of("vectors", vectors)));
    send(collection, RawRequest.post("/vectors/upsert", body));
  }

  @Override
  public Map<String, JsonElement> dump(String collection) {
    String ids =
        Trees.objects(send(collection, RawRequest.get("/vectors/list")), "vectors").stream()
            .map(it -> "ids=" + Trees.string(it, "id"))
            .collect(joining("&"));
    return Trees.object(send(collection, RawRequest.get("/vectors/fetch?" + ids)), "vectors")
        .asMap();
  }

  private JsonElement send(String collection, RawRequest request) {
    RawResponse reply = store.collection(collection).request(request);
    assertThat(reply.isSuccessful()).as("%s", reply).isTrue();
    return JsonParser.parseString(reply.body());
  }
}
