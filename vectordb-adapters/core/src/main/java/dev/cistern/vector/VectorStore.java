package dev.cistern.vector;

import dev.cistern.pool.ManagedPool;
import dev.cistern.vector.internal.calls.Ensure;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * A thread-safe client of one vector database, with a pool of connections to each of its nodes.
 * Make one and share it.
 *
 * <p>Each call has one deadline, and fails with a {@link VectorStoreException}. The asynchronous
 * forms report every failure through their future, and cancelling that future ends the call.
 */
public interface VectorStore extends AutoCloseable {
  /** Returns the backend's name as in URLs, such as {@code qdrant}. */
  String backend();

  /**
   * Returns what this backend can do. That may be less once a collection is open: see the caveats.
   */
  Capabilities capabilities();

  /**
   * Creates a collection, and returns once it can be used.
   *
   * @throws CollectionExistsException if the name is taken
   */
  VectorCollection createCollection(String name, int dimension, Metric metric);

  /** Like {@link #createCollection} without blocking. */
  CompletableFuture<VectorCollection> createCollectionAsync(
      String name, int dimension, Metric metric);

  /**
   * Opens a collection, creating it if need be.
   *
   * @throws CollectionExistsException if it exists with another dimension or metric
   */
  default VectorCollection ensureCollection(String name, int dimension, Metric metric) {
    return Ensure.collection(
        backend(),
        name,
        dimension,
        metric,
        () -> collection(name),
        () -> createCollection(name, dimension, metric));
  }

  /**
   * Opens a collection, whichever client made it. This asks the server, so keep the result.
   *
   * @throws CollectionNotFoundException if there is none of that name
   */
  default VectorCollection collection(String name) {
    return collection(name, FieldNames.DEFAULT);
  }

  /** Like {@link #collection(String)}, naming the fields that cannot be discovered. */
  VectorCollection collection(String name, FieldNames fields);

  /** Like {@link #collection(String)} without blocking. */
  default CompletableFuture<VectorCollection> collectionAsync(String name) {
    return collectionAsync(name, FieldNames.DEFAULT);
  }

  /** Like {@link #collection(String, FieldNames)} without blocking. */
  CompletableFuture<VectorCollection> collectionAsync(String name, FieldNames fields);

  /** Returns the names of the collections, sorted. */
  List<String> listCollections();

  /** Like {@link #listCollections} without blocking. */
  CompletableFuture<List<String>> listCollectionsAsync();

  /** Describes a collection, if there is one of that name. */
  Optional<CollectionInfo> describeCollection(String name);

  /** Like {@link #describeCollection} without blocking. */
  CompletableFuture<Optional<CollectionInfo>> describeCollectionAsync(String name);

  /** Deletes a collection with all its namespaces, if there is one of that name. */
  void dropCollection(String name);

  /** Like {@link #dropCollection} without blocking. */
  CompletableFuture<Void> dropCollectionAsync(String name);

  /** Sends a request in the backend's own terms. A reply of any status is returned, not thrown. */
  RawResponse request(RawRequest request);

  /** Like {@link #request} without blocking. */
  CompletableFuture<RawResponse> requestAsync(RawRequest request);

  /** Opens this many connections in each pool, or as many as the pool may hold. */
  CompletableFuture<Void> warmUp(int connections);

  /**
   * Probes every node, for at most the connect timeout. The store is up if one node is. This
   * reports failures instead of throwing them. A node with no socket free is judged by its recent
   * calls.
   */
  Health checkHealth();

  /** Returns the pools that exist now. Some backends open more as collections are used. */
  List<ManagedPool> pools();

  /** Starts telling a listener about calls and pools. */
  void addListener(StoreListener listener);

  /** Stops telling a listener. */
  void removeListener(StoreListener listener);

  /** Refuses new calls, gives requests in flight the pool's grace period and closes the sockets. */
  @Override
  void close();
}
