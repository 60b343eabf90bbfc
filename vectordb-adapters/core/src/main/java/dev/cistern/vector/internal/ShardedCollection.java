package dev.cistern.vector.internal;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Filter;
import dev.cistern.vector.LoadProgress;
import dev.cistern.vector.Match;
import dev.cistern.vector.PartialWriteException;
import dev.cistern.vector.Query;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStoreException;
import dev.cistern.vector.Visibility;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okio.ByteString;

/** A collection whose records are spread over several stores by their ids. */
final class ShardedCollection implements VectorCollection {
  private final String backend;
  private final List<VectorCollection> shards;

  ShardedCollection(String backend, List<VectorCollection> shards) {
    this.backend = backend;
    this.shards = shards;
  }

  /**
   * Returns the index of an id's shard: the first eight bytes of its SHA-256, unsigned, modulo the
   * number of shards. This is a stored format.
   */
  static int shardOf(String id, int shards) {
    return (int)
        Long.remainderUnsigned(ByteString.encodeUtf8(id).sha256().asByteBuffer().getLong(), shards);
  }

  @Override
  public CollectionInfo info() {
    return shards.get(0).info();
  }

  @Override
  public Optional<String> namespace() {
    return shards.get(0).namespace();
  }

  @Override
  public VectorCollection namespace(String name) {
    return new ShardedCollection(
        backend, shards.stream().map(shard -> shard.namespace(name)).toList());
  }

  @Override
  public VectorCollection withVisibility(Visibility visibility) {
    return new ShardedCollection(
        backend, shards.stream().map(shard -> shard.withVisibility(visibility)).toList());
  }

  @Override
  public void upsert(Collection<VectorRecord> records) {
    Failures.await(upsertAsync(records));
  }

  @Override
  @SuppressWarnings("NullAway") // null is the only Void
  public CompletableFuture<Void> upsertAsync(Collection<VectorRecord> records) {
    List<List<VectorRecord>> parts = split(records, VectorRecord::id);
    // The collection may have been made again for such vectors, which each shard then finds out.
    int[] lengths = records.stream().mapToInt(VectorRecord::dimension).distinct().toArray();
    boolean remade = lengths.length == 1 && lengths[0] != info().dimension().orElse(lengths[0]);
    try {
      for (int i = 0; i < shards.size(); i++) {
        if (!remade && shards.get(i) instanceof DefaultCollection shard) {
          shard.check(parts.get(i)); // so that one shard does not write while another refuses
        }
      }
    } catch (VectorStoreException e) {
      return CompletableFuture.failedFuture(e);
    }
    List<CompletableFuture<Void>> calls = onParts(parts, VectorCollection::upsertAsync).toList();
    return Fanout.settled(
        calls,
        () -> {
          reportFailures(parts.stream().filter(part -> !part.isEmpty()).toList(), calls);
          return null;
        });
  }

  private void reportFailures(List<List<VectorRecord>> parts, List<CompletableFuture<Void>> calls) {
    Set<String> written = new LinkedHashSet<>();
    Map<String, String> failures = new LinkedHashMap<>();
    VectorStoreException cause = null;
    for (int i = 0; i < calls.size(); i++) {
      try {
        Failures.await(calls.get(i));
        parts.get(i).forEach(record -> written.add(record.id()));
      } catch (PartialWriteException e) {
        written.addAll(e.writtenIds());
        failures.putAll(e.failures());
        cause = e;
      } catch (VectorStoreException e) {
        parts.get(i).forEach(record -> failures.put(record.id(), String.valueOf(e.getMessage())));
        cause = e;
      }
    }
    if (cause != null) {
      throw written.isEmpty() && !(cause instanceof PartialWriteException)
          ? cause
          : Failures.partialWrite(backend, name(), written, failures, cause);
    }
  }

  @Override
  public long load(Iterator<VectorRecord> records, Consumer<LoadProgress> progress) {
    return new BulkLoad(this::upsertAsync, progress).run(records, () -> {});
  }

  @Override
  public List<VectorRecord> fetch(Collection<String> ids) {
    return Failures.await(fetchAsync(ids));
  }

  @Override
  public CompletableFuture<List<VectorRecord>> fetchAsync(Collection<String> ids) {
    List<String> wanted;
    try {
      wanted = checked(ids);
    } catch (VectorStoreException e) {
      return CompletableFuture.failedFuture(e);
    }
    return Fanout.all(
        onParts(split(wanted, id -> id), VectorCollection::fetchAsync),
        parts -> {
          Map<String, VectorRecord> found = new HashMap<>();
          parts.forEach(part -> part.forEach(record -> found.put(record.id(), record)));
          return wanted.stream().map(found::get).filter(Objects::nonNull).toList();
        });
  }

  @Override
  public void delete(Collection<String> ids) {
    Failures.await(deleteAsync(ids));
  }

  @Override
  public CompletableFuture<Void> deleteAsync(Collection<String> ids) {
    try {
      return Fanout.done(onParts(split(checked(ids), id -> id), VectorCollection::deleteAsync));
    } catch (VectorStoreException e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  /** Checks all the ids first, so that one shard does not act while another refuses. */
  private static List<String> checked(Collection<String> ids) {
    return ids.stream().map(Values::id).distinct().toList();
  }

  @Override
  public void deleteWhere(Filter filter) {
    Failures.await(deleteWhereAsync(filter));
  }

  @Override
  public CompletableFuture<Void> deleteWhereAsync(Filter filter) {
    return Fanout.done(shards.stream().map(shard -> shard.deleteWhereAsync(filter)));
  }

  @Override
  public void deleteAll() {
    Failures.await(deleteAllAsync());
  }

  @Override
  public CompletableFuture<Void> deleteAllAsync() {
    return Fanout.done(shards.stream().map(VectorCollection::deleteAllAsync));
  }

  @Override
  public long count(Filter filter) {
    return Failures.await(countAsync(filter));
  }

  @Override
  public CompletableFuture<Long> countAsync(Filter filter) {
    return Fanout.all(
        shards.stream().map(shard -> shard.countAsync(filter)),
        counts -> counts.stream().mapToLong(Long::longValue).sum());
  }

  @Override
  public List<Match> search(Query query) {
    return Failures.await(searchAsync(query));
  }

  @Override
  public List<List<Match>> search(List<Query> queries) {
    return Failures.await(searchAsync(queries));
  }

  @Override
  public CompletableFuture<List<Match>> searchAsync(Query query) {
    return Fanout.all(
        shards.stream().map(shard -> shard.searchAsync(query)),
        parts -> Searches.closest(parts.stream().flatMap(List::stream), query.limit()));
  }

  @Override
  public CompletableFuture<List<List<Match>>> searchAsync(List<Query> queries) {
    List<Query> copy = List.copyOf(queries);
    return Fanout.all(
        shards.stream().map(shard -> shard.searchAsync(copy)),
        parts ->
            IntStream.range(0, copy.size())
                .mapToObj(
                    i ->
                        Searches.closest(
                            parts.stream().flatMap(part -> part.get(i).stream()),
                            copy.get(i).limit()))
                .toList());
  }

  @Override
  public Stream<VectorRecord> scan(Filter filter) {
    Iterator<Stream<VectorRecord>> scans =
        shards.stream().map(shard -> shard.scan(filter)).toList().iterator();
    return Pages.stream(
        () -> scans.hasNext() ? Optional.of(scans.next().iterator()) : Optional.empty());
  }

  @Override
  public RawResponse request(RawRequest request) {
    throw ShardedStore.noRawRequests();
  }

  /** Returns each shard's items, keeping their order. */
  private <T> List<List<T>> split(Collection<T> items, Function<T, String> id) {
    List<List<T>> parts = shards.stream().<List<T>>map(shard -> new ArrayList<>()).toList();
    items.forEach(item -> parts.get(shardOf(id.apply(item), shards.size())).add(item));
    return parts;
  }

  private <T, R> Stream<R> onParts(
      List<List<T>> parts, BiFunction<VectorCollection, List<T>, R> call) {
    return IntStream.range(0, shards.size())
        .filter(i -> !parts.get(i).isEmpty())
        .mapToObj(i -> call.apply(shards.get(i), parts.get(i)));
  }
}
