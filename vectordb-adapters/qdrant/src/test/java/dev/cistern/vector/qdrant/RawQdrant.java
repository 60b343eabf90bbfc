package dev.cistern.vector.qdrant;

import static dev.cistern.vector.wiremock.Json.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.testkit.OtherClient;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Another client of the server, which sends only raw requests. */
record RawQdrant(VectorStore store) implements OtherClient {
  @Override
  public void create(String collection, int dimension) {
    send("PUT", collection, Map.of("vectors", Map.of("size", dimension, "distance", "Euclid")));
  }

  @Override
  public boolean takes(String field, JsonElement value) {
    return true;
  }

  @Override
  public void write(String collection, List<RawRecord> records) {
    List<?> points =
        records.stream()
            .map(it -> Map.of("id", it.id(), "vector", it.vector(), "payload", it.fields()))
            .toList();
    send("PUT", collection + "/points?wait=true", Map.of("points", points));
  }

  @Override
  public Map<String, JsonNode> dump(String collection) {
    Map<String, JsonNode> points = new TreeMap<>();
    send("POST", collection + "/points/scroll", Map.of("limit", 1000, "with_vector", true))
        .get("points")
        .forEach(point -> points.put(point.get("id").asString(), point));
    return points;
  }

  private JsonNode send(String method, String path, Object body) {
    RawResponse reply =
        store.request(
            RawRequest.of(method, "/collections/" + path)
                .withBody(JsonOut.toString(out -> out.value(body))));
    assertThat(reply.status()).as(reply.body()).isEqualTo(200);
    return json(reply.body()).get("result");
  }
}
