package dev.cistern.vector.weaviate;

import static dev.cistern.vector.wiremock.Json.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.testkit.OtherClient;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** Another client, which uses the REST API and leaves most of the schema to the server. */
record RestClient(VectorStore connection) implements OtherClient {
  /** Sends JSON that may have single quotes, and requires a success. */
  JsonNode send(String method, String path, String body) {
    RawRequest request = RawRequest.of(method, path);
    RawResponse reply =
        connection.request(body.isEmpty() ? request : request.withBody(json(body).toString()));
    assertThat(reply.status()).as(reply.body()).isBetween(200, 299);
    assertThat(reply.body()).doesNotContain("\"FAILED\"");
    return json(reply.body());
  }

  @Override
  public void create(String collection, int dimension) {
    send(
        "POST",
        "/v1/schema",
        """
        {'class':'%s','vectorIndexConfig':{'distance':'l2-squared'},'properties':[
         {'name':'whole','dataType':['int']},
         {'name':'file','dataType':['object'],'nestedProperties':[{'name':'size','dataType':['int']}]}]}
        """
            .formatted(collection));
  }

  @Override
  public boolean takes(String field, JsonElement value) {
    return switch (field) {
      case "mixed" -> value instanceof JsonPrimitive it && it.isNumber();
      case "nothing" -> !value.isJsonArray();
      default -> !field.contains(".");
    };
  }

  @Override
  public void write(String collection, List<RawRecord> records) {
    List<?> objects =
        records.stream()
            .map(
                it ->
                    Map.of(
                        "class", collection,
                        "id", it.id(),
                        "vector", it.vector(),
                        "properties", it.fields()))
            .toList();
    send(
        "POST",
        "/v1/batch/objects",
        JsonOut.toString(out -> out.value(Map.of("objects", objects))));
  }

  @Override
  public Map<String, JsonNode> dump(String collection) {
    return dump(collection, "");
  }

  Map<String, JsonNode> dump(String collection, String moreQuery) {
    String name = Character.toUpperCase(collection.charAt(0)) + collection.substring(1);
    String path = "/v1/objects?limit=100&include=vector&class=" + name + moreQuery;
    Map<String, JsonNode> objects = new TreeMap<>();
    for (JsonNode object : send("GET", path, "").get("objects")) {
      objects.put(
          object.get("id").asString(),
          object.asObject().remove(List.of("creationTimeUnix", "lastUpdateTimeUnix")));
    }
    return objects;
  }
}
