package dev.cistern.vector.internal.calls;

import dev.cistern.pool.ManagedPool;
import dev.cistern.vector.Capabilities;
import dev.cistern.vector.Capability;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Health;
import dev.cistern.vector.Metric;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.StoreListener;
import dev.cistern.vector.UnsupportedFeatureException;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.internal.http.Failures;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A store whose every collection is spread over several stores. */
public final class ShardedStore implements VectorStore {
  private final List<VectorStore> shards;

  /** Takes the shards in their fixed order. */
  public ShardedStore(List<? extends VectorStore> shards) {
    this.shards = List.copyOf(shards);
    if (shards.isEmpty() || Set.copyOf(shards).size() < shards.size()) {
      throw new IllegalArgumentException(
          "A sharded store needs at least one store, and none of them twice");
    }
  }

  @Override
  public String backend() {
    return shards.stream().map(VectorStore::backend).distinct().collect(Collectors.joining("+"));
  }

  @Override
  public Capabilities capabilities() {
    List<Capabilities> all = shards.stream().map(VectorStore::capabilities).toList();
    Set<Capability> common = EnumSet.allOf(Capability.class);
    all.forEach(shard -> common.retainAll(shard.supported()));
    return new Capabilities(
        common,
        all.stream().mapToInt(Capabilities::maxDimension).min().orElseThrow(),
        all.stream().mapToInt(Capabilities::maxResults).min().orElseThrow(),
        all.stream().flatMap(shard -> shard.caveats().stream()).distinct().toList());
  }

  @Override
  public VectorCollection createCollection(String name, int dimension, Metric metric) {
    return Failures.await(createCollectionAsync(name, dimension, metric));
  }

  @Override
  public CompletableFuture<VectorCollection> createCollectionAsync(
      String name, int dimension, Metric metric) {
    return onAll(shard -> shard.createCollectionAsync(name, dimension, metric), this::join);
  }

  // On each shard by itself, so that it completes a creation that failed part of the way.
  @Override
  public VectorCollection ensureCollection(String name, int dimension, Metric metric) {
    return Failures.await(
        onAll(
            shard -> Fanout.start(() -> shard.ensureCollection(name, dimension, metric)),
            this::join));
  }

  @Override
  public VectorCollection collection(String name, FieldNames fields) {
    return Failures.await(collectionAsync(name, fields));
  }

  @Override
  public CompletableFuture<VectorCollection> collectionAsync(String name, FieldNames fields) {
    return onAll(shard -> shard.collectionAsync(name, fields), this::join);
  }

  @Override
  public List<String> listCollections() {
    return Failures.await(listCollectionsAsync());
  }

  @Override
  public CompletableFuture<List<String>> listCollectionsAsync() {
    return onAll(
        VectorStore::listCollectionsAsync,
        lists ->
            lists.get(0).stream()
                .filter(name -> lists.stream().allMatch(list -> list.contains(name)))
                .toList());
  }

  @Override
  public Optional<CollectionInfo> describeCollection(String name) {
    return Failures.await(describeCollectionAsync(name));
  }

  @Override
  public CompletableFuture<Optional<CollectionInfo>> describeCollectionAsync(String name) {
    return onAll(
        shard -> shard.describeCollectionAsync(name),
        infos -> infos.get(0).filter(first -> infos.stream().allMatch(Optional::isPresent)));
  }

  @Override
  public void dropCollection(String name) {
    Failures.await(dropCollectionAsync(name));
  }

  @Override
  public CompletableFuture<Void> dropCollectionAsync(String name) {
    return Fanout.done(shards.stream().map(shard -> shard.dropCollectionAsync(name)));
  }

  @Override
  public RawResponse request(RawRequest request) {
    throw noRawRequests();
  }

  @Override
  public CompletableFuture<RawResponse> requestAsync(RawRequest request) {
    return CompletableFuture.failedFuture(noRawRequests());
  }

  @Override
  public CompletableFuture<Void> warmUp(int connections) {
    return Fanout.done(shards.stream().map(shard -> shard.warmUp(connections)));
  }

  @Override
  public Health checkHealth() {
    List<Health> all =
        Failures.await(onAll(shard -> Fanout.start(shard::checkHealth), healths -> healths));
    return new Health(
        all.stream().allMatch(Health::isUp),
        all.stream().flatMap(shard -> shard.nodes().stream()).toList());
  }

  @Override
  public List<ManagedPool> pools() {
    return shards.stream().flatMap(shard -> shard.pools().stream()).toList();
  }

  @Override
  public void addListener(StoreListener listener) {
    shards.forEach(shard -> shard.addListener(listener));
  }

  @Override
  public void removeListener(StoreListener listener) {
    shards.forEach(shard -> shard.removeListener(listener));
  }

  @Override
  public void close() {
    shards.forEach(VectorStore::close);
  }

  static UnsupportedFeatureException noRawRequests() {
    return new UnsupportedFeatureException(
        "A raw request must be sent to one shard's own store", null, null);
  }

  private <T, R> CompletableFuture<R> onAll(
      Function<VectorStore, CompletableFuture<T>> call, Function<List<T>, R> combine) {
    return Fanout.all(shards.stream().map(call), combine);
  }

  private VectorCollection join(List<VectorCollection> parts) {
    List<CollectionInfo> infos = parts.stream().map(VectorCollection::info).toList();
    if (infos.stream().map(CollectionInfo::metric).distinct().count() > 1
        || infos.stream().flatMapToInt(info -> info.dimension().stream()).distinct().count() > 1) {
      throw new UnsupportedFeatureException(
          "The shards' metrics or dimensions differ: " + infos, null, null);
    }
    return new CollectionFacade(new ShardedCollection(backend(), parts, new ShardOrder()));
  }
}
