package dev.cistern.benchmarks.vector;

import dev.cistern.vector.spi.Reserved;
import io.weaviate.client6.v1.api.WeaviateClient;
import io.weaviate.client6.v1.api.collections.CollectionHandle;
import io.weaviate.client6.v1.api.collections.Vectors;
import io.weaviate.client6.v1.api.collections.WeaviateObject;
import io.weaviate.client6.v1.api.collections.query.Metadata;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Weaviate's own client, over gRPC. It has no settings for its channel. */
final class WeaviateVendorClient implements Client {
  private final WeaviateClient client;
  private final CollectionHandle<Map<String, Object>> collection;
  private final List<String> properties = new ArrayList<>(Corpus.metadata(0).keySet());

  WeaviateVendorClient(Endpoint endpoint) {
    client =
        WeaviateClient.connectToLocal(
            config ->
                config
                    .host(endpoint.host())
                    .port(endpoint.httpPort())
                    .grpcPort(endpoint.grpcPort()));
    collection = client.collections.use(WeaviateClass.name(endpoint.collection()));
    properties.add(Reserved.TEXT);
  }

  @Override
  public List<WeaviateObject<Map<String, Object>>> search(float[] vector) {
    return collection
        .query
        .nearVector(
            vector,
            query ->
                query.limit(LIMIT).returnProperties(properties).returnMetadata(Metadata.DISTANCE))
        .objects();
  }

  @Override
  public Hit closest(float[] vector) {
    WeaviateObject<Map<String, Object>> found = search(vector).get(0);
    return new Hit(
        found.uuid(),
        found.queryMetadata().distance(),
        (String) found.properties().get(Reserved.TEXT),
        found.properties());
  }

  @Override
  public void load(Corpus corpus, int first, int count) {
    List<WeaviateObject<Map<String, Object>>> objects = new ArrayList<>(count);
    for (int i = first; i < first + count; i++) {
      Map<String, Object> fields = new HashMap<>(Corpus.metadata(i));
      fields.put(Reserved.TEXT, corpus.text(i));
      Vectors vector = Vectors.of(corpus.vector(i));
      // Its builder would draw a secure random id for each object, only to have it replaced.
      objects.add(
          new WeaviateObject<>(corpus.idOf(i), null, null, fields, vector, null, null, null, null));
    }
    List<String> errors = collection.data.insertMany(objects).errors();
    if (!errors.isEmpty()) {
      throw new IllegalStateException("Weaviate refused an object: " + errors.get(0));
    }
  }

  @Override
  public void close() {
    try {
      client.close();
    } catch (Exception e) {
      throw new IllegalStateException("Weaviate's client did not close", e);
    }
  }
}
