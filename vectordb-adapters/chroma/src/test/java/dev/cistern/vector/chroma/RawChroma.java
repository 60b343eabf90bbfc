package dev.cistern.vector.chroma;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import com.google.gson.JsonPrimitive;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.testkit.OtherClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Another client of one database, which sends Chroma's own requests. */
record RawChroma(VectorStore store, String tenant, String database) implements OtherClient {
  RawChroma(VectorStore store) {
    this(store, "default_tenant", "default_database");
  }

  @Override
  public void create(String collection, int dimension) {
    create(collection, "metadata: null");
  }

  /** Makes a collection with further members in its request. */
  void create(String collection, String settings) {
    send(post(collections(), "{name: '" + collection + "', " + settings + "}"));
  }

  /** A value is a scalar, or a list of scalars of one kind. */
  @Override
  public boolean takes(String field, JsonElement value) {
    List<JsonElement> all = value instanceof JsonArray list ? list.asList() : List.of(value);
    return all.stream().allMatch(JsonPrimitive.class::isInstance)
        && all.stream()
                .map(JsonElement::getAsJsonPrimitive)
                .map(it -> List.of(it.isString(), it.isNumber()))
                .distinct()
                .count()
            == 1;
  }

  @Override
  public void write(String collection, List<RawRecord> records) {
    Map<String, ?> body =
        Map.of(
            "ids", records.stream().map(RawRecord::id).toList(),
            "embeddings", records.stream().map(RawRecord::vector).toList(),
            "documents", records.stream().map(record -> "text of " + record.id()).toList(),
            "metadatas", records.stream().map(RawRecord::fields).toList());
    call(collection, "add", JsonOut.toString(out -> out.value(body)));
  }

  /** Gives each record's metadata, document, vector and URI, with longs and doubles told apart. */
  @Override
  public Map<String, List<Object>> dump(String collection) {
    String reply = call(collection, "get", "{include: [metadatas, documents, embeddings, uris]}");
    Map<String, Object> columns;
    try {
      columns = JsonIn.of(reply).nextFields();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, List<Object>> records = new TreeMap<>();
    List<?> ids = (List<?>) columns.get("ids");
    for (Object id : ids) {
      records.put(
          (String) id,
          Stream.of("metadatas", "documents", "embeddings", "uris")
              .<Object>map(column -> ((List<?>) columns.get(column)).get(ids.indexOf(id)))
              .toList());
    }
    return records;
  }

  /** Posts to an operation on records. Strings in the JSON may have single quotes, or none. */
  String call(String collection, String operation, String json) {
    String description = send(RawRequest.get(collections() + "/" + collection));
    JsonObject found = JsonParser.parseString(description).getAsJsonObject();
    return send(post(collections() + "/" + found.get("id").getAsString() + "/" + operation, json));
  }

  /** Drops a collection and nothing else, which leaves its lists in the server's database. */
  void drop(String collection) {
    send(RawRequest.of("DELETE", collections() + "/" + collection));
  }

  private String collections() {
    return "/api/v2/tenants/" + tenant + "/databases/" + database + "/collections";
  }

  private static RawRequest post(String path, String json) {
    return RawRequest.post(path, JsonParser.parseString(json).toString());
  }

  private String send(RawRequest request) {
    RawResponse reply = store.request(request);
    assertThat(reply.isSuccessful()).as(reply.body()).isTrue();
    return reply.body();
  }
}
