package dev.cistern.vector.internal.calls;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Filter;
import dev.cistern.vector.InvalidInputException;
import dev.cistern.vector.LoadProgress;
import dev.cistern.vector.Match;
import dev.cistern.vector.Operation;
import dev.cistern.vector.PartialWriteException;
import dev.cistern.vector.Query;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.VectorStoreException;
import dev.cistern.vector.Visibility;
import dev.cistern.vector.internal.http.Failures;
import dev.cistern.vector.internal.values.Values;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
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
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A collection whose records are spread over several stores by their ids. */
final class ShardedCollection implements CollectionJobs {
  private final String backend;
  private final List<VectorCollection> shards;
  private final ShardOrder order;

  ShardedCollection(String backend, List<VectorCollection> shards, ShardOrder order) {
    this.backend = backend;
    this.shards = shards;
    this.order = order;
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
  public CollectionJobs inNamespace(String name) {
    return withEach(shard -> shard.namespace(name));
  }

  @Override
  public CollectionJobs withVisibility(Visibility visibility) {
    return withEach(shard -> shard.withVisibility(visibility));
  }

  @Override
  public Duration timeout() {
    return shards.stream()
        .flatMap(shard -> CollectionFacade.jobsOf(shard).stream())
        .map(CollectionJobs::timeout)
        .max(Comparator.naturalOrder())
        .orElse(Duration.ofDays(1));
  }

  @Override
  public void check(List<VectorRecord> records) {
    checkParts(split(records, VectorRecord::id));
  }

  private void checkParts(List<List<VectorRecord>> parts) {
    // The collection may have been made again for such vectors, which each shard then finds out.
    int[] lengths =
        parts.stream().flatMap(List::stream).mapToInt(VectorRecord::dimension).distinct().toArray();
    if (lengths.length == 1 && lengths[0] != info().dimension().orElse(lengths[0])) {
      return;
    }
    for (int i = 0; i < shards.size(); i++) {
      List<VectorRecord> part = parts.get(i);
      CollectionFacade.jobsOf(shards.get(i)).ifPresent(jobs -> jobs.check(part));
    }
  }

  @Override
  @SuppressWarnings("NullAway") // null is the only Void
  public Job<Void> upsert(List<VectorRecord> records) {
    return byId(
        Operation.UPSERT,
        records,
        VectorRecord::id,
        parts -> {
          checkParts(parts); // so that one shard does not write while another refuses
          List<CompletableFuture<Void>> calls =
              onParts(parts, VectorCollection::upsertAsync).toList();
          return Fanout.settled(
              calls,
              () -> {
                reportFailures(parts.stream().filter(part -> !part.isEmpty()).toList(), calls);
                return null;
              });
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
        cause = Fanout.graver(cause, e);
      } catch (VectorStoreException e) {
        parts.get(i).forEach(record -> failures.put(record.id(), String.valueOf(e.getMessage())));
        cause = Fanout.graver(cause, e);
      }
    }
    if (cause != null) {
      throw written.isEmpty() && !(cause instanceof PartialWriteException)
          ? cause
          : Failures.partialWrite(backend, info().name(), written, failures, cause);
    }
  }

  @Override
  public long load(Iterator<VectorRecord> records, Consumer<LoadProgress> progress) {
    return new BulkLoad(chunk -> upsert(chunk).start(), progress).run(records, () -> {});
  }

  @Override
  public Job<List<VectorRecord>> fetch(List<String> ids) {
    return byId(
        Operation.FETCH,
        ids,
        id -> id,
        wanted ->
            Fanout.all(
                onParts(wanted, VectorCollection::fetchAsync),
                parts -> {
                  Map<String, VectorRecord> found = new HashMap<>();
                  parts.forEach(part -> part.forEach(record -> found.put(record.id(), record)));
                  return ids.stream().distinct().map(found::get).filter(Objects::nonNull).toList();
                }));
  }

  @Override
  public Job<Void> delete(List<String> ids) {
    return byId(
        Operation.DELETE,
        ids,
        id -> id,
        parts -> Fanout.done(onParts(parts, VectorCollection::deleteAsync)));
  }

  /** A field may be on one shard alone, so they are all surveyed before any deletes. */
  @Override
  public Job<Void> deleteWhere(Filter filter) {
    return inTwoSteps(
        Operation.DELETE_WHERE,
        survey(filter),
        survey -> {
          Survey.refuseEverything(filter);
          survey.refuseMistake();
          return deleteMatching(filter).start();
        });
  }

  @Override
  public Job<Survey> survey(Filter filter) {
    return onAll(
        shard ->
            CollectionFacade.jobsOf(shard)
                .map(jobs -> jobs.survey(filter).start())
                .orElseGet(() -> CompletableFuture.completedFuture(Survey.UNKNOWN)),
        surveys -> surveys.stream().reduce(Survey.EMPTY, Survey::and));
  }

  @Override
  public Job<Void> deleteMatching(Filter filter) {
    return () -> Fanout.done(shards.stream().map(shard -> deleteMatching(shard, filter)));
  }

  private static CompletableFuture<Void> deleteMatching(VectorCollection shard, Filter filter) {
    if (filter.equals(Filter.ALL)) {
      return shard.deleteAllAsync();
    }
    return CollectionFacade.jobsOf(shard)
        .map(jobs -> jobs.deleteMatching(filter).start())
        .orElseGet(() -> shard.deleteWhereAsync(filter));
  }

  @Override
  public Job<Long> count(Filter filter) {
    return onAll(
        shard -> shard.countAsync(filter),
        counts -> counts.stream().mapToLong(Long::longValue).sum());
  }

  @Override
  public Job<List<Match>> search(Query query) {
    return onAll(shard -> shard.searchAsync(query), parts -> merged(parts.stream(), query));
  }

  @Override
  public Job<List<List<Match>>> search(List<Query> queries) {
    return onAll(
        shard -> shard.searchAsync(queries),
        parts ->
            IntStream.range(0, queries.size())
                .mapToObj(i -> merged(parts.stream().map(part -> part.get(i)), queries.get(i)))
                .toList());
  }

  private static List<Match> merged(Stream<List<Match>> parts, Query query) {
    return Searches.closest(
        parts.flatMap(List::stream).collect(Collectors.toCollection(ArrayList::new)),
        query.limit());
  }

  @Override
  public Stream<VectorRecord> scan(Filter filter) {
    // Last first. Loaded into fewer shards, the first ones alone would pass for a list cut short.
    Iterator<Stream<VectorRecord>> scans =
        IntStream.rangeClosed(1, shards.size())
            .mapToObj(i -> shards.get(shards.size() - i).scan(filter))
            .toList()
            .iterator();
    return Pages.stream(
        () -> scans.hasNext() ? Optional.of(scans.next().iterator()) : Optional.empty());
  }

  @Override
  public Job<List<String>> someIds(boolean byVector) {
    return onAll(
        shard -> ShardOrder.someIds(shard, byVector),
        parts -> parts.stream().flatMap(List::stream).toList());
  }

  @Override
  public RawResponse request(RawRequest request) {
    throw ShardedStore.noRawRequests();
  }

  private CollectionJobs withEach(UnaryOperator<VectorCollection> change) {
    return new ShardedCollection(backend, shards.stream().map(change).toList(), order);
  }

  /** Returns a call that relies on each id's shard, and so on the shards' order. */
  private <I, T extends @Nullable Object> Job<T> byId(
      Operation operation,
      List<I> items,
      Function<I, String> id,
      Function<List<List<I>>, CompletableFuture<T>> call) {
    return () -> {
      List<List<I>> parts;
      try { // all ids first, so that one shard does not act while another refuses
        parts = split(items, id.andThen(Values::id));
      } catch (InvalidInputException e) {
        return CompletableFuture.failedFuture(e);
      }
      IntPredicate needed = shard -> !parts.get(shard).isEmpty();
      return inTwoSteps(operation, () -> order.check(shards, needed), right -> call.apply(parts))
          .start();
    };
  }

  private <A, T extends @Nullable Object> Job<T> inTwoSteps(
      Operation operation, Job<A> first, Function<A, CompletableFuture<T>> second) {
    return () ->
        Fanout.inTwoSteps(
            first.start(),
            second,
            operation.isWrite(),
            timeout(),
            failure -> Failures.translate(backend, operation, info().name(), failure));
  }

  private <T, R> Job<R> onAll(
      Function<VectorCollection, CompletableFuture<T>> call, Function<List<T>, R> combine) {
    return () -> Fanout.all(shards.stream().map(call), combine);
  }

  /** Returns each shard's items, keeping their order. */
  private <T> List<List<T>> split(Collection<T> items, Function<T, String> id) {
    List<List<T>> parts = shards.stream().<List<T>>map(shard -> new ArrayList<>()).toList();
    items.forEach(item -> parts.get(ShardOrder.shardOf(id.apply(item), shards.size())).add(item));
    return parts;
  }

  private <T, R> Stream<R> onParts(
      List<List<T>> parts, BiFunction<VectorCollection, List<T>, R> call) {
    return IntStream.range(0, shards.size())
        .filter(i -> !parts.get(i).isEmpty())
        .mapToObj(i -> call.apply(shards.get(i), parts.get(i)));
  }
}
