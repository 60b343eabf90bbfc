package dev.cistern.vector.internal.calls;

import dev.cistern.vector.Capabilities;
import dev.cistern.vector.Capability;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Filter;
import dev.cistern.vector.LoadProgress;
import dev.cistern.vector.Match;
import dev.cistern.vector.Operation;
import dev.cistern.vector.Query;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.Visibility;
import dev.cistern.vector.internal.calls.OpenCollection.Snapshot;
import dev.cistern.vector.internal.http.Failures;
import dev.cistern.vector.internal.records.Mapping;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.Backend;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Purpose;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One namespace of a collection on one store. For each call it chooses how recent a description has
 * to be, and leaves the work to a {@link View} of that.
 */
final class PlainCollection implements CollectionJobs {
  private static final int MOST_SCHEMA_CHANGES = 8;

  private final Client client;
  private final OpenCollection open;
  private final Sharing sharing;
  private final @Nullable String namespace;
  private final boolean immediate;

  private volatile Viewed latest;

  PlainCollection(
      Client client,
      OpenCollection open,
      Sharing sharing,
      @Nullable String namespace,
      boolean immediate) {
    this.client = client;
    this.open = open;
    this.sharing = sharing;
    this.namespace = namespace;
    this.immediate = immediate;
    this.latest = viewed(open.latest());
  }

  @Override
  public CollectionInfo info() {
    return open.latest().info();
  }

  @Override
  public Optional<String> namespace() {
    return Optional.ofNullable(namespace);
  }

  @Override
  public CollectionJobs inNamespace(String name) {
    return outsideACall(
        Operation.DESCRIBE_COLLECTION,
        () -> new PlainCollection(client, open, sharing, name, immediate));
  }

  @Override
  public PlainCollection withVisibility(Visibility visibility) {
    return new PlainCollection(
        client, open, sharing, namespace, visibility == Visibility.IMMEDIATE);
  }

  @Override
  public Duration timeout() {
    return client.settings().timeout();
  }

  @Override
  public void check(List<VectorRecord> records) {
    Mapping mapping = view(open.latest()).mapping();
    outsideACall(
        Operation.UPSERT,
        () -> records.stream().map(record -> checkForShard(mapping, record)).toList());
  }

  private static String checkForShard(Mapping mapping, VectorRecord record) {
    String id = mapping.storedIdOf(record);
    if (mapping.otherPlace(record.id(), id).isPresent()) {
      throw BackendException.unsupported(
          "record "
              + Values.quote(record.id())
              + " would come back as "
              + Values.quote(id)
              + ", which may belong on another shard; spell it so");
    }
    // In a framework's collection a value may be allowed for being there already.
    return mapping.findings().layout().isShared() ? id : mapping.store(record, id, null).id();
  }

  @Override
  public Job<Void> upsert(List<VectorRecord> records) {
    if (records.isEmpty()) {
      return command(Operation.UPSERT, call -> open.latest(), (call, view) -> {});
    }
    return command(
        Operation.UPSERT,
        call -> toWrite(call, records.get(0).dimension()),
        (call, first) -> {
          View<?> view = first;
          for (int i = 0; !new Upsert(backend().name(), view, records).run(call); i++) {
            if (i == MOST_SCHEMA_CHANGES) {
              throw BackendException.badResponse("the server did not take a change of its schema");
            }
            view = view(open.reread(call));
          }
        });
  }

  @Override
  public long load(Iterator<VectorRecord> records, Consumer<LoadProgress> progress) {
    boolean flushes = immediate && open.latest().traits().flushes();
    CollectionJobs writer = flushes ? withVisibility(Visibility.EVENTUAL) : this;
    Job<Void> flush =
        command(
            Operation.FLUSH,
            this::recent,
            (call, view) -> view.collection().flush(call, view.scope()));
    return new BulkLoad(chunk -> writer.upsert(chunk).start(), progress)
        .run(records, flushes ? flush::run : () -> {});
  }

  @Override
  public Job<List<VectorRecord>> fetch(List<String> ids) {
    return job(Operation.FETCH, this::recent, (call, view) -> view.fetch(call, ids));
  }

  @Override
  public Job<Void> delete(List<String> ids) {
    return command(Operation.DELETE, this::recent, (call, view) -> view.delete(call, ids));
  }

  @Override
  public Job<Void> deleteWhere(Filter filter) {
    return command(
        Operation.DELETE_WHERE,
        call -> toDelete(call, filter),
        (call, view) -> {
          Filter normal = view.mapping().filter(filter);
          Survey.of(call, view, normal).refuseMistake();
          view.select(call, normal, Purpose.DELETE).delete();
        });
  }

  @Override
  public Job<Survey> survey(Filter filter) {
    return job(
        Operation.COUNT,
        call -> toDelete(call, filter),
        (call, view) -> Survey.of(call, view, view.mapping().filter(filter)));
  }

  @Override
  public Job<Void> deleteMatching(Filter filter) {
    return command(
        filter.equals(Filter.ALL) ? Operation.DELETE_ALL : Operation.DELETE_WHERE,
        this::current,
        (call, view) -> view.select(call, view.mapping().filter(filter), Purpose.DELETE).delete());
  }

  @Override
  public Job<Long> count(Filter filter) {
    return job(
        Operation.COUNT,
        this::recent,
        (call, view) -> {
          Filter normal = allowed(view, filter, Capability.FILTERED_COUNT, "count");
          return knowing(call, view, List.of(normal)).select(call, normal, Purpose.READ).count();
        });
  }

  @Override
  public Job<List<Match>> search(Query query) {
    return job(
        Operation.SEARCH,
        call -> fitting(call, query.dimension()),
        (call, view) -> search(call, view, List.of(query)).get(0));
  }

  @Override
  public Job<List<List<Match>>> search(List<Query> queries) {
    return job(
        Operation.BATCH_SEARCH,
        call -> queries.isEmpty() ? open.latest() : fitting(call, queries.get(0).dimension()),
        (call, view) -> search(call, view, queries));
  }

  private List<List<Match>> search(Call call, View<?> view, List<Query> queries) {
    List<Filter> filters = new ArrayList<>(queries.size());
    for (Query query : queries) {
      view.mapping().checkDimension(query.dimension());
      int most = backend().capabilities().maxResults();
      if (query.limit() > most) {
        throw BackendException.unsupported(
            "a search returns at most " + most + ", not " + query.limit());
      }
      filters.add(view.mapping().filter(query.filter()));
    }
    return knowing(call, view, filters).searches(call).run(queries, filters);
  }

  @Override
  public Stream<VectorRecord> scan(Filter filter) {
    Filter normal =
        outsideACall(
            Operation.SCAN,
            () -> allowed(view(open.latest()), filter, Capability.FILTERED_SCAN, "scan"));
    Scan scan = new Scan(normal);
    Job<List<VectorRecord>> page =
        job(
            Operation.SCAN,
            call -> scan.hasBegun() ? open.latest() : recent(call),
            (call, first) -> {
              View<?> view = scan.hasBegun() ? first : knowing(call, first, List.of(normal));
              return scan.nextPage(call, view);
            });
    return Pages.stream(
        () -> scan.hasEnded() ? Optional.empty() : Optional.of(page.run().iterator()));
  }

  @Override
  public Job<List<String>> someIds(boolean byVector) {
    return job(
        Operation.SCAN,
        this::recent,
        (call, view) ->
            byVector
                ? view.closestIds(call, ShardOrder.SAMPLE_SIZE)
                : view.someIdsAnywhere(call, ShardOrder.SAMPLE_SIZE));
  }

  @Override
  public RawResponse request(RawRequest request) {
    return client.run(DefaultStore.raw(client, open.latest().traits().host(), request));
  }

  private Backend backend() {
    return client.settings().backend();
  }

  /** Returns a call that starts from the chosen snapshot, and is redone if that proves old. */
  private <T extends @Nullable Object> Job<T> job(
      Operation operation, Function<Call, Snapshot> start, BiFunction<Call, View<?>, T> work) {
    return Job.of(
        client,
        new Task<>(
            operation,
            info().name(),
            call ->
                open.run(call, start.apply(call), snapshot -> work.apply(call, view(snapshot)))));
  }

  @SuppressWarnings("NullAway") // null is the only Void
  private Job<Void> command(
      Operation operation, Function<Call, Snapshot> start, BiConsumer<Call, View<?>> work) {
    return job(
        operation,
        start,
        (call, view) -> {
          work.accept(call, view);
          return null;
        });
  }

  private <T> T outsideACall(Operation operation, Supplier<T> work) {
    try {
      return work.get();
    } catch (BackendException e) {
      throw Failures.translate(backend().name(), operation, info().name(), e);
    }
  }

  private Snapshot recent(Call call) {
    return open.recent(call::limitedTo);
  }

  /** Under an old description a filter could match records that the user meant to keep. */
  private Snapshot current(Call call) {
    Snapshot known = open.latest();
    return known.traits().rereads() || !known.findings().isSettled() ? open.reread(call) : known;
  }

  private Snapshot toDelete(Call call, Filter filter) {
    Filter normal = view(open.latest()).mapping().filter(filter);
    Survey.refuseEverything(normal);
    return normal.equals(Filter.NONE) ? open.latest() : current(call);
  }

  /** A collection that was empty may have got its first records from a framework since. */
  private Snapshot toWrite(Call call, int dimension) {
    Snapshot known = open.latest();
    boolean rereads = known.traits().rereadsBeforeWriting() || !known.findings().isSettled();
    return rereads && fits(dimension) ? open.reread(call) : fitting(call, dimension);
  }

  /** A vector of another length may be meant for a collection that has taken this one's name. */
  private Snapshot fitting(Call call, int dimension) {
    return fits(dimension) ? recent(call) : open.reexamine(call);
  }

  private boolean fits(int dimension) {
    return info().dimension().orElse(dimension) == dimension;
  }

  /** Returns a view in which filters in normal form mean what they should, or refuses a name. */
  private View<?> knowing(Call call, View<?> first, List<Filter> filters) {
    View<?> view = first;
    for (Filter filter : filters) {
      if (!filter.equals(Filter.ALL) && !first.knowsFieldsOf(filter)) {
        view = view(open.reread(call));
        break;
      }
    }
    for (Filter filter : filters) {
      if (!filter.equals(Filter.ALL)) {
        Survey.refuseMisleadingNames(call, view, filter);
      }
    }
    return view;
  }

  private Filter allowed(View<?> view, Filter filter, Capability needed, String verb) {
    Filter normal = view.mapping().filter(filter);
    boolean trivial = normal.equals(Filter.ALL) || normal.equals(Filter.NONE);
    if (!trivial && !backend().capabilities().supports(needed)) {
      throw BackendException.unsupported("the backend cannot " + verb + " by a filter");
    }
    return normal;
  }

  @SuppressWarnings("ReferenceEquality") // comparing two descriptions would cost more than a view
  private View<?> view(Snapshot snapshot) {
    Viewed known = latest;
    if (known.snapshot() != snapshot) {
      known = viewed(snapshot);
      latest = known;
    }
    return known.view();
  }

  private Viewed viewed(Snapshot snapshot) {
    Capabilities capabilities = backend().capabilities();
    Mapping mapping =
        new Mapping(
            snapshot.collection(), snapshot.traits(), snapshot.findings(), capabilities, namespace);
    return new Viewed(
        snapshot, new View<>(snapshot.collection(), mapping, mapping.scope(immediate), sharing));
  }

  private record Viewed(Snapshot snapshot, View<?> view) {}
}
