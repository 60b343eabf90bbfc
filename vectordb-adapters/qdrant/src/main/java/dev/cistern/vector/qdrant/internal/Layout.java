package dev.cistern.vector.qdrant.internal;

import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Traits;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * What a collection's description says about how to use it.
 *
 * @param indexes the payload indexes of top-level fields
 * @param indexCount how many payload indexes there are in all
 * @param indexesMayBeComing whether writes were waiting. One of them may make an index, which is
 *     described only once it has been built.
 * @param replicated whether each point has several copies
 * @param needsShardKeys whether each write must name the shard key that it belongs to
 */
record Layout(
    String name,
    DenseVector vector,
    String textField,
    Map<String, PayloadIndex> indexes,
    int indexCount,
    boolean indexesMayBeComing,
    StrictMode strictMode,
    boolean replicated,
    boolean needsShardKeys) {
  static final List<String> NAMESPACE_FIELDS = List.of(Reserved.NAMESPACE, Reserved.SCOPED);

  /** The server takes 32 MiB, of which a little goes on the brackets around the points. */
  private static final long MAX_POINT_BYTES = (32L << 20) - 64;

  private static final long BATCH_BYTES = 4L << 20;
  private static final int BATCH_POINTS = 500;
  private static final int BATCH_SEARCHES = 64;

  static Layout of(String name, JsonObject description, FieldNames fields) {
    JsonObject config = Descriptions.child(description, "config");
    JsonObject params = Descriptions.child(config, "params");
    return new Layout(
        name,
        DenseVector.of(Descriptions.child(params, "vectors"), fields),
        fields.text().orElse(Reserved.TEXT),
        PayloadIndex.byField(description),
        Descriptions.child(description, "payload_schema").size(),
        Descriptions.child(description, "update_queue").get("length")
                instanceof JsonPrimitive queued
            && queued.getAsLong() > 0,
        StrictMode.of(Descriptions.child(config, "strict_mode_config")),
        Descriptions.positive(params, "replication_factor", 1) > 1,
        Descriptions.text(params, "sharding_method", "auto").equals("custom"));
  }

  CollectionInfo info() {
    return new CollectionInfo(name, OptionalInt.of(vector.dimension()), vector.metric());
  }

  PayloadIndex indexOf(String field) {
    return indexes.getOrDefault(
        field, indexesMayBeComing ? PayloadIndex.UNKNOWN : PayloadIndex.NONE);
  }

  boolean namespacesIndexed() {
    return indexes.keySet().containsAll(NAMESPACE_FIELDS);
  }

  boolean hasRoomForNamespaceIndexes() {
    long missing = NAMESPACE_FIELDS.stream().filter(field -> !indexes.containsKey(field)).count();
    return indexCount + missing <= strictMode.maxIndexes();
  }

  Traits traits() {
    // Without the indexes, such a collection would refuse even the default namespace's filter.
    // Nor can it hold other namespaces, since the first write to one makes those indexes.
    boolean refusesNamespaces = strictMode.needsIndexes() && !namespacesIndexed();
    return Traits.builder()
        .keptIds(PointIds::isKept)
        .namespaces(refusesNamespaces ? Traits.Namespaces.NONE : Traits.Namespaces.EMULATED)
        .textField(textField)
        .batches(Math.min(strictMode.maxUpsert(), BATCH_POINTS), BATCH_BYTES)
        .maxRecordBytes(MAX_POINT_BYTES)
        .maxSearches(Math.min(strictMode.maxSearches(), BATCH_SEARCHES))
        .build();
  }
}
