package dev.cistern.vector.internal.calls;

import static java.util.Objects.requireNonNull;

import dev.cistern.vector.Capability;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Filter;
import dev.cistern.vector.LoadProgress;
import dev.cistern.vector.Match;
import dev.cistern.vector.Operation;
import dev.cistern.vector.Query;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.Visibility;
import dev.cistern.vector.internal.calls.OpenCollection.Snapshot;
import dev.cistern.vector.internal.http.Exchange;
import dev.cistern.vector.internal.http.Failures;
import dev.cistern.vector.internal.records.Mapping;
import dev.cistern.vector.spi.Backend;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Page;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Traits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One namespace of a collection on one backend. */
final class DefaultCollection implements VectorCollection {
  private static final int PARAMETER_NAME_BYTES = 5;

  private final Client client;
  private final OpenCollection open;
  private final @Nullable String namespace;
  private final boolean immediate;
  private final Searches searches = new Searches();
  private volatile View latest;

  private DefaultCollection(
      Client client, OpenCollection open, @Nullable String namespace, boolean immediate) {
    this.client = client;
    this.open = open;
    this.namespace = namespace;
    this.immediate = immediate;
    this.latest = View.of(open.latest(), backend().capabilities(), namespace, immediate);
  }

  static VectorCollection of(Client client, OpenCollection open) {
    return new DefaultCollection(client, open, null, true);
  }

  @Override
  public CollectionInfo info() {
    return open.latest().collection().info();
  }

  @Override
  public Optional<String> namespace() {
    return Optional.ofNullable(namespace);
  }

  @Override
  public VectorCollection namespace(String name) {
    try {
      return new DefaultCollection(client, open, requireNonNull(name, "name"), immediate);
    } catch (BackendException e) {
      throw Failures.translate(backend().name(), Operation.DESCRIBE_COLLECTION, name(), e);
    }
  }

  @Override
  public VectorCollection withVisibility(Visibility visibility) {
    return new DefaultCollection(
        client, open, namespace, requireNonNull(visibility, "visibility") == Visibility.IMMEDIATE);
  }

  @Override
  public void upsert(Collection<VectorRecord> records) {
    client.run(upsertTask(records, immediate));
  }

  @Override
  public CompletableFuture<Void> upsertAsync(Collection<VectorRecord> records) {
    return client.submit(upsertTask(records, immediate));
  }

  /** Refuses the records that an upsert would refuse without asking the server. */
  void check(List<VectorRecord> records) {
    try {
      records.forEach(view(open.latest()).mapping()::store);
    } catch (BackendException e) {
      throw Failures.translate(backend().name(), Operation.UPSERT, name(), e);
    }
  }

  private Task<Void> upsertTask(Collection<VectorRecord> records, boolean visible) {
    List<VectorRecord> copy = List.copyOf(records);
    return command(
        Operation.UPSERT,
        call -> copy.isEmpty() ? open.latest() : fitting(call, copy.get(0).dimension()),
        (call, view) -> {
          Mapping mapping = view.mapping();
          new Upsert(backend().name(), view.collection(), mapping, mapping.scope(visible), copy)
              .run(call);
        });
  }

  @Override
  public long load(Iterator<VectorRecord> records, Consumer<LoadProgress> progress) {
    boolean flushes = immediate && open.latest().traits().flushes();
    return new BulkLoad(chunk -> client.submit(upsertTask(chunk, immediate && !flushes)), progress)
        .run(
            records,
            () -> {
              if (flushes) {
                client.run(
                    command(
                        Operation.FLUSH,
                        this::recent,
                        (call, view) -> view.collection().flush(call, view.scope())));
              }
            });
  }

  @Override
  public List<VectorRecord> fetch(Collection<String> ids) {
    return client.run(fetchTask(ids));
  }

  @Override
  public CompletableFuture<List<VectorRecord>> fetchAsync(Collection<String> ids) {
    return client.submit(fetchTask(ids));
  }

  private Task<List<VectorRecord>> fetchTask(Collection<String> ids) {
    List<String> copy = new ArrayList<>(ids);
    return task(
        Operation.FETCH,
        this::recent,
        (call, view) -> {
          List<String> stored = view.storedIds(copy);
          List<List<String>> chunks =
              Chunks.of(
                  stored,
                  view.pageSize(),
                  view.mapping().traits().maxFetchIdBytes(),
                  id -> PARAMETER_NAME_BYTES + Exchange.escape(id).length());
          Map<String, Row> rows = new HashMap<>();
          call.inParallel(chunks, chunk -> view.collection().fetch(call, view.scope(), chunk))
              .forEach(found -> found.forEach(row -> rows.put(row.id(), row)));
          return view.records(stored.stream().map(rows::get).filter(Objects::nonNull));
        });
  }

  @Override
  public void delete(Collection<String> ids) {
    client.run(deleteTask(ids));
  }

  @Override
  public CompletableFuture<Void> deleteAsync(Collection<String> ids) {
    return client.submit(deleteTask(ids));
  }

  private Task<Void> deleteTask(Collection<String> ids) {
    List<String> copy = new ArrayList<>(ids);
    return command(
        Operation.DELETE,
        this::recent,
        (call, view) -> {
          Traits traits = view.mapping().traits();
          call.inParallel(
              Chunks.of(
                  view.storedIds(copy),
                  traits.maxIds(),
                  traits.maxBatchBytes(),
                  id -> 6L * id.length()),
              chunk -> {
                view.collection().delete(call, view.scope(), chunk);
                return chunk;
              });
        });
  }

  @Override
  public void deleteWhere(Filter filter) {
    client.run(deleteWhereTask(filter));
  }

  @Override
  public CompletableFuture<Void> deleteWhereAsync(Filter filter) {
    return client.submit(deleteWhereTask(filter));
  }

  private Task<Void> deleteWhereTask(Filter filter) {
    requireNonNull(filter, "filter");
    return Task.of(
        Operation.DELETE_WHERE,
        name(),
        call -> {
          Filter normal = view(open.latest()).mapping().filter(filter);
          if (normal.equals(Filter.ALL)) {
            throw BackendException.invalid(
                "the filter matches every record; call deleteAll if that is meant");
          }
          if (!normal.equals(Filter.NONE)) {
            deleteMatching(call, normal);
          }
        });
  }

  @Override
  public void deleteAll() {
    client.run(deleteAllTask());
  }

  @Override
  public CompletableFuture<Void> deleteAllAsync() {
    return client.submit(deleteAllTask());
  }

  private Task<Void> deleteAllTask() {
    return Task.of(Operation.DELETE_ALL, name(), call -> deleteMatching(call, Filter.ALL));
  }

  /** Under an old description a filter could match records that the user meant to keep. */
  private void deleteMatching(Call call, Filter filter) {
    View view = view(open.latest().traits().rereads() ? open.reread(call) : open.latest());
    Mapping mapping = view.mapping();
    view.collection().deleteWhere(call, view.scope(), mapping.scoped(mapping.filter(filter)));
  }

  @Override
  public long count(Filter filter) {
    return client.run(countTask(filter));
  }

  @Override
  public CompletableFuture<Long> countAsync(Filter filter) {
    return client.submit(countTask(filter));
  }

  private Task<Long> countTask(Filter filter) {
    requireNonNull(filter, "filter");
    return task(
        Operation.COUNT,
        this::recent,
        (call, view) -> {
          Filter scoped = scoped(view, filter, Capability.FILTERED_COUNT, "count");
          return scoped.equals(Filter.NONE)
              ? 0
              : view.collection().count(call, view.scope(), scoped);
        });
  }

  @Override
  public List<Match> search(Query query) {
    return client.run(searchTask(query));
  }

  @Override
  public List<List<Match>> search(List<Query> queries) {
    return client.run(batchSearchTask(queries));
  }

  @Override
  public CompletableFuture<List<Match>> searchAsync(Query query) {
    return client.submit(searchTask(query));
  }

  @Override
  public CompletableFuture<List<List<Match>>> searchAsync(List<Query> queries) {
    return client.submit(batchSearchTask(queries));
  }

  private Task<List<Match>> searchTask(Query query) {
    requireNonNull(query, "query");
    return task(
        Operation.SEARCH,
        call -> fitting(call, query.dimension()),
        (call, view) -> searches.search(call, view, query));
  }

  private Task<List<List<Match>>> batchSearchTask(List<Query> queries) {
    List<Query> copy = List.copyOf(queries);
    return task(
        Operation.BATCH_SEARCH,
        call -> copy.isEmpty() ? open.latest() : fitting(call, copy.get(0).dimension()),
        (call, view) -> searches.searchAll(call, view, copy));
  }

  @Override
  public Stream<VectorRecord> scan(Filter filter) {
    try {
      return Pages.stream(new Scan(filter));
    } catch (BackendException e) {
      throw Failures.translate(backend().name(), Operation.SCAN, name(), e);
    }
  }

  @Override
  public RawResponse request(RawRequest request) {
    return client.run(
        DefaultStore.raw(client, open.latest().collection().host().orElse(null), request));
  }

  @Override
  public String toString() {
    return "VectorCollection[" + name() + namespace().map(name -> ", " + name).orElse("") + "]";
  }

  private Backend backend() {
    return client.settings().backend();
  }

  /** Returns a call that starts from the chosen snapshot, and is redone if that proves old. */
  private <T extends @Nullable Object> Task<T> task(
      Operation operation, Function<Call, Snapshot> start, BiFunction<Call, View, T> work) {
    return new Task<>(
        operation,
        name(),
        call -> open.run(call, start.apply(call), snapshot -> work.apply(call, view(snapshot))));
  }

  @SuppressWarnings("NullAway") // null is the only Void
  private Task<Void> command(
      Operation operation, Function<Call, Snapshot> start, BiConsumer<Call, View> work) {
    return task(
        operation,
        start,
        (call, view) -> {
          work.accept(call, view);
          return null;
        });
  }

  private Snapshot recent(Call call) {
    return open.recent(call::limitedTo);
  }

  /** A vector of another length may be meant for a collection that has taken this one's name. */
  private Snapshot fitting(Call call, int dimension) {
    return info().dimension().orElse(dimension) == dimension ? recent(call) : open.reread(call);
  }

  private View view(Snapshot snapshot) {
    View view = latest;
    if (view.collection() != snapshot.collection()) {
      view = View.of(snapshot, backend().capabilities(), namespace, immediate);
      latest = view;
    }
    return view;
  }

  private Filter scoped(View view, Filter filter, Capability needed, String verb) {
    Mapping mapping = view.mapping();
    Filter normal = mapping.filter(filter);
    boolean trivial = normal.equals(Filter.ALL) || normal.equals(Filter.NONE);
    if (!trivial && !backend().capabilities().supports(needed)) {
      throw BackendException.unsupported("the backend cannot " + verb + " by a filter");
    }
    return mapping.scoped(normal);
  }

  private final class Scan implements Supplier<Optional<Iterator<VectorRecord>>> {
    private final Filter filter;
    private @Nullable View view;
    private @Nullable Object cursor;
    private boolean ended;

    Scan(Filter filter) {
      this.filter = filter;
      this.ended = scoped(view(open.latest())).equals(Filter.NONE);
    }

    @Override
    public Optional<Iterator<VectorRecord>> get() {
      if (ended) {
        return Optional.empty();
      }
      // A cursor means something only under the description that the scan began with.
      View begun = view;
      Task<List<VectorRecord>> page =
          begun == null
              ? task(Operation.SCAN, DefaultCollection.this::recent, this::nextPage)
              : new Task<>(Operation.SCAN, name(), call -> nextPage(call, begun));
      return Optional.of(client.run(page).iterator());
    }

    private Filter scoped(View view) {
      return DefaultCollection.this.scoped(view, filter, Capability.FILTERED_SCAN, "scan");
    }

    private List<VectorRecord> nextPage(Call call, View view) {
      Page page = view.collection().scan(call, view.scope(), scoped(view), cursor, view.pageSize());
      if (cursor != null && cursor.equals(page.next())) {
        throw BackendException.badResponse("the scan's cursor did not move");
      }
      this.view = view;
      cursor = page.next();
      ended = cursor == null;
      return view.records(page.rows().stream());
    }
  }
}
