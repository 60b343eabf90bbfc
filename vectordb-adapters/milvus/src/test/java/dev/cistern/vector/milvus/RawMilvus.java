package dev.cistern.vector.milvus;

import static dev.cistern.vector.milvus.MilvusFixture.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.spi.Trees;
import dev.cistern.vector.testkit.OtherClient;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Another client, on a server or on the model. JSON is written with single quotes.
 *
 * @param dynamic whether its metadata is in dynamic fields, and not in a JSON field
 */
record RawMilvus(VectorStore store, boolean dynamic) implements OtherClient {
  static final String BAG = "{'fieldName':'metadata','dataType':'JSON'}";

  static String key(String name, int length) {
    return string(name, length).replace("'dataType'", "'isPrimary':true,'dataType'");
  }

  static String string(String name, int length) {
    return "{'fieldName':'%s','dataType':'VarChar','elementTypeParams':{'max_length':%d}}"
        .formatted(name, length);
  }

  @Override
  public void create(String collection, int dimension) {
    create(collection, "vector", dimension, key("id", 64) + (dynamic ? "" : "," + BAG));
  }

  void create(String collection, String vector, int dimension, String fields) {
    String definition =
        """
        {'params':{'consistencyLevel':'Strong'},
         'indexParams':[{'fieldName':'%s','indexName':'vector','metricType':'L2'}],
         'schema':{'enableDynamicField':%b,'fields':[%s,
           {'fieldName':'%1$s','dataType':'FloatVector','elementTypeParams':{'dim':%d}}]}}
        """;
    send(
        "collections/create", collection, definition.formatted(vector, dynamic, fields, dimension));
  }

  /** Over REST, a dynamic field can hold neither a null nor an integer above a long. */
  @Override
  public boolean takes(String field, JsonElement value) {
    return !dynamic || !(value.isJsonNull() || value.toString().matches("\\d{20}"));
  }

  @Override
  public void write(String collection, List<RawRecord> records) {
    JsonArray rows = new JsonArray();
    for (RawRecord record : records) {
      JsonObject row = dynamic ? record.fields().deepCopy() : new JsonObject();
      if (!dynamic) {
        row.add("metadata", record.fields());
      }
      row.addProperty("id", record.id());
      row.add("vector", json(Arrays.toString(record.vector())));
      rows.add(row);
    }
    send("entities/upsert", collection, "{'data':" + rows + "}");
  }

  @Override
  public Map<String, JsonObject> dump(String collection) {
    Map<String, JsonObject> rows = new TreeMap<>();
    JsonElement reply = send("entities/query", collection, "{'outputFields':['*'],'limit':1000}");
    for (JsonObject row : Trees.objects(reply, "data")) {
      if (row.get("metadata") instanceof JsonPrimitive text) {
        row.add("metadata", json(text.getAsString()));
      }
      String key = Stream.of("id", "pk", "doc_id").filter(row::has).findFirst().orElseThrow();
      rows.put(Trees.string(row, key), row);
    }
    return rows;
  }

  JsonElement send(String action, String collection, String members) {
    JsonObject body = json(members).getAsJsonObject();
    body.addProperty("collectionName", collection);
    JsonElement reply =
        json(store.request(RawRequest.post(MilvusFixture.BASE + action, body.toString())).body());
    assertThat(Trees.string(reply, "code")).as("%s", reply).isEqualTo("0");
    return reply;
  }
}
