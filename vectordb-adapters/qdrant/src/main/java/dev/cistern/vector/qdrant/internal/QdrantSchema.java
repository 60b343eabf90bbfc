package dev.cistern.vector.qdrant.internal;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Request;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Traits;
import dev.cistern.vector.spi.Trees;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a collection's description says about how to use it.
 *
 * @param otherVectors the names of the dense and sparse vectors that records do not show
 * @param marks the names of the vectors and the indexed keys, by which frameworks are told
 * @param indexes the payload indexes, by their keys as {@link PayloadKeys} spells them
 * @param indexesMayBeComing whether writes were waiting. One of them may make an index, which is
 *     described only once it has been built.
 * @param own whether this library created the collection
 * @param replicated whether each point has several copies
 * @param needsShardKeys whether each write must name the shard key that it belongs to
 */
record QdrantSchema(
    String name,
    DenseVector vector,
    List<String> otherVectors,
    Set<String> marks,
    Map<String, PayloadIndex> indexes,
    boolean indexesMayBeComing,
    StrictMode strictMode,
    boolean own,
    boolean replicated,
    boolean needsShardKeys) {
  static final List<String> NAMESPACE_FIELDS = List.of(Reserved.NAMESPACE, Reserved.SCOPED);

  /** The server takes 32 MiB, of which a little goes on the brackets around the points. */
  private static final long MAX_POINT_BYTES = (32L << 20) - 64;

  private static final long BATCH_BYTES = 4L << 20;
  private static final int BATCH_POINTS = 500;
  private static final int BATCH_SEARCHES = 64;
  private static final int MOST_CANDIDATES = 10_000;
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  static QdrantSchema of(String name, JsonObject description, FieldNames fields) {
    JsonObject params = Trees.object(description, "config", "params");
    JsonObject strict = Trees.object(description, "config", "strict_mode_config");
    JsonObject vectors = Trees.object(params, "vectors");
    boolean unnamed = vectors.get("size") instanceof JsonPrimitive; // a name may be "size" too
    Map<String, JsonElement> dense = unnamed ? Map.of("", vectors) : vectors.asMap();
    Set<String> sparse = Trees.object(params, "sparse_vectors").keySet();
    DenseVector vector = DenseVector.of(dense, fields);
    Map<String, PayloadIndex> indexes = PayloadIndex.byKey(description);
    Set<String> marks = new HashSet<>(indexes.keySet());
    dense.keySet().forEach(each -> marks.add("vector:" + each));
    sparse.forEach(each -> marks.add("sparse:" + each));
    return new QdrantSchema(
        name,
        vector,
        Stream.concat(dense.keySet().stream(), sparse.stream())
            .filter(other -> !other.equals(vector.name()))
            .toList(),
        marks,
        indexes,
        hasWaitingWrites(description),
        StrictMode.of(strict),
        // The index alone does not tell, as a write to a namespace adds it to any collection.
        unnamed
            && indexes.containsKey(Reserved.NAMESPACE)
            && Trees.flag(strict, StrictMode.UNINDEXED_READS)
            && Trees.flag(strict, StrictMode.UNINDEXED_WRITES),
        Trees.number(params, "replication_factor") > 1,
        Trees.string(params, "sharding_method").equals("custom"));
  }

  private static boolean hasWaitingWrites(JsonElement description) {
    return Trees.number(description, "update_queue", "length") > 0;
  }

  /** Returns this with the indexes that there are now, unless the server cannot tell in time. */
  QdrantSchema withCurrentIndexes(Session session) {
    Request describe = Request.get("collections", name);
    return BackendException.emptyIf(
            BackendException::isOutage,
            () -> Trees.object(session.limitedTo(PATIENCE).send(describe), "result"))
        .map(
            now ->
                new QdrantSchema(
                    name,
                    vector,
                    otherVectors,
                    marks,
                    PayloadIndex.byKey(now),
                    hasWaitingWrites(now),
                    strictMode,
                    own,
                    replicated,
                    needsShardKeys))
        .orElse(this);
  }

  CollectionInfo info() {
    return new CollectionInfo(name, OptionalInt.of(vector.dimension()), vector.metric());
  }

  PayloadIndex indexOf(String key) {
    return indexes.getOrDefault(key, indexesMayBeComing ? PayloadIndex.UNKNOWN : PayloadIndex.NONE);
  }

  /** Returns whether strict mode lets a condition name this key. */
  boolean accepts(String key) {
    return !strictMode.needsIndexes() || indexes.containsKey(key);
  }

  boolean namespacesIndexed() {
    return indexes.keySet().containsAll(NAMESPACE_FIELDS);
  }

  boolean hasRoomForNamespaceIndexes() {
    long missing = NAMESPACE_FIELDS.stream().filter(field -> !indexes.containsKey(field)).count();
    return indexes.size() + missing <= strictMode.maxIndexes();
  }

  Traits traits() {
    // The first write to a namespace makes the indexes, so without them there is none.
    Traits.Origin other =
        indexes.containsKey(Reserved.NAMESPACE)
            ? Traits.Origin.OTHER
            : Traits.Origin.OTHER_WITHOUT_NAMESPACES;
    // Such a collection would refuse even the default namespace's filter.
    boolean refusesNamespaces = strictMode.needsIndexes() && !namespacesIndexed();
    return Traits.builder()
        .identity(List.of(vector, own))
        .description(this)
        .vectorField(vector.name())
        .schemaMarks(marks)
        .origin(own ? Traits.Origin.OWN : other)
        .keptIds(PointIds::isKept)
        .namespaces(refusesNamespaces ? Traits.Namespaces.NONE : Traits.Namespaces.EMULATED)
        .textField(Reserved.TEXT)
        .numbers(Traits.Numbers.BLURRED, field -> true)
        .readsBeforeWriting(!otherVectors.isEmpty())
        .batches(Math.min(strictMode.maxUpsert(), BATCH_POINTS), BATCH_BYTES)
        .maxRecordBytes(MAX_POINT_BYTES)
        .maxSearches(Math.min(strictMode.maxSearches(), BATCH_SEARCHES))
        .maxCandidates(Math.min(strictMode.maxPage(), MOST_CANDIDATES))
        .build();
  }
}
