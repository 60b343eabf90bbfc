package dev.cistern.vector.opensearch;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.spi.JsonOut;
import dev.cistern.vector.spi.Trees;
import dev.cistern.vector.testkit.OtherClient;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Another client of a node, which sends plain requests. In its JSON, ' stands for ". */
record RawClient(VectorStore store) implements OtherClient {
  static final String VECTOR =
      "{'type':'knn_vector','dimension':2,'method':{'name':'hnsw','engine':'lucene'}}";

  JsonObject send(String method, String path, String json) {
    RawRequest request = RawRequest.of(method, path);
    return send(json.isEmpty() ? request : request.withBody(json.replace('\'', '"')));
  }

  private JsonObject send(RawRequest request) {
    RawResponse reply = store.request(request);
    assertThat(reply.isSuccessful()).as(reply.body()).isTrue();
    JsonObject json = JsonParser.parseString(reply.body()).getAsJsonObject();
    assertThat(Trees.flag(json, "errors")).as(reply.body()).isFalse();
    return json;
  }

  /** Sends the lines of a bulk request, and refreshes. */
  void bulk(String index, String lines) {
    send("POST", index + "/_bulk?refresh=true", lines);
  }

  @Override
  public void create(String index, int dimension) {
    send(
        "PUT",
        index,
        "{'settings':{'index.knn':true},'mappings':{'properties':{'v':%s}}}"
            .formatted(VECTOR.replace("2", Integer.toString(dimension))));
    // The first value decides a field's type, and these make ones that take all the others.
    bulk(index, "{'index':{'_id':'first'}}\n{'mixed':'x','pages':1}\n{'delete':{'_id':'first'}}\n");
  }

  @Override
  public boolean takes(String field, JsonElement value) {
    return true;
  }

  @Override
  public void write(String index, List<RawRecord> records) {
    String lines =
        JsonOut.toString(
            out -> {
              for (RawRecord record : records) {
                out.value(Map.of("index", Map.of("_id", record.id()))).newline();
                out.beginObject().field("v", record.vector()).fields(record.fields().asMap());
                out.endObject().newline();
              }
            });
    send(RawRequest.post(index + "/_bulk?refresh=true", lines));
  }

  /** Gives each document's source, with its routing value if it has one. */
  @Override
  public Map<String, JsonObject> dump(String index) {
    Map<String, JsonObject> documents = new TreeMap<>();
    for (JsonObject hit :
        Trees.objects(send("GET", index + "/_search?size=2000", ""), "hits", "hits")) {
      String routing = hit.has("_routing") ? "@" + Trees.string(hit, "_routing") : "";
      documents.put(Trees.string(hit, "_id") + routing, Trees.object(hit, "_source"));
    }
    return documents;
  }

  static JsonElement json(String json) {
    return JsonParser.parseString(json.replace('\'', '"'));
  }
}
