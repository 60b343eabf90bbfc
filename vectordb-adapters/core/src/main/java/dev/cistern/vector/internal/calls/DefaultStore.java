package dev.cistern.vector.internal.calls;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.cistern.pool.ManagedPool;
import dev.cistern.vector.Capabilities;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Health;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Operation;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.StoreBusyException;
import dev.cistern.vector.StoreListener;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorStore;
import dev.cistern.vector.VectorStoreException;
import dev.cistern.vector.internal.http.Deadline;
import dev.cistern.vector.internal.http.Exchange;
import dev.cistern.vector.internal.http.Failures;
import dev.cistern.vector.internal.http.HostPool;
import dev.cistern.vector.internal.http.Node;
import dev.cistern.vector.internal.http.Settings;
import dev.cistern.vector.internal.records.Findings;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.Backend;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Traits;
import dev.cistern.vector.spi.Vectors;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A store on one backend. */
public final class DefaultStore implements VectorStore {
  private final Client client;
  private final Backend backend;
  private final Map<String, Sharing> sharing = new ConcurrentHashMap<>();

  /** Opens the pools, which connect when first used. */
  public DefaultStore(Settings settings) {
    this.client = new Client(settings);
    this.backend = settings.backend();
  }

  @Override
  public String backend() {
    return backend.name();
  }

  @Override
  public Capabilities capabilities() {
    return backend.capabilities();
  }

  @Override
  public VectorCollection createCollection(String name, int dimension, Metric metric) {
    return client.run(create(name, dimension, metric));
  }

  @Override
  public CompletableFuture<VectorCollection> createCollectionAsync(
      String name, int dimension, Metric metric) {
    return client.submit(create(name, dimension, metric));
  }

  private Task<VectorCollection> create(String name, int dimension, Metric metric) {
    requireNonNull(metric, "metric");
    return named(
        Operation.CREATE_COLLECTION,
        name,
        call -> {
          int most = capabilities().maxDimension();
          if (dimension < 1 || dimension > most) {
            throw BackendException.invalid(
                "the dimension must be from 1 to " + most + ", but is " + dimension);
          }
          Optional<String> rule = backend.brokenNameRule(name);
          if (rule.isPresent()) {
            throw BackendException.invalid(rule.get());
          }
          BackendCollection<?> created = backend.create(call, name, dimension, metric);
          client.noteChange();
          Examiner examiner = examiner(name, FieldNames.DEFAULT);
          return handle(name, examiner, created, examiner.ofOwn(created.traits()));
        });
  }

  @Override
  public VectorCollection ensureCollection(String name, int dimension, Metric metric) {
    Deadline whole = new Deadline(client.settings().timeout());
    return Ensure.collection(
        backend(),
        name,
        dimension,
        metric,
        () -> client.run(open(name, FieldNames.DEFAULT), whole.rest()),
        () -> client.run(create(name, dimension, metric), whole.rest()));
  }

  @Override
  public VectorCollection collection(String name, FieldNames fields) {
    return client.run(open(name, fields));
  }

  @Override
  public CompletableFuture<VectorCollection> collectionAsync(String name, FieldNames fields) {
    return client.submit(open(name, fields));
  }

  private Task<VectorCollection> open(String name, FieldNames fields) {
    requireNonNull(fields, "fields");
    return named(
        Operation.DESCRIBE_COLLECTION,
        name,
        call -> {
          BackendCollection<?> opened =
              ifPossible(name)
                  .flatMap(it -> backend.open(call, it, fields))
                  .orElseThrow(OpenCollection::notFound);
          Examiner examiner = examiner(name, fields);
          return handle(name, examiner, opened, examiner.examine(call, opened, opened.traits()));
        });
  }

  /** A vector that was chosen for being the only one stays chosen when others are added. */
  private Optional<BackendCollection<?>> reopen(
      Session session, String name, FieldNames fields, Traits known) {
    String chosen = known.vectorField();
    if (fields.vector().isEmpty() && !chosen.equals(Vectors.UNNAMED)) {
      try {
        return backend.open(session, name, fields.withVector(chosen));
      } catch (BackendException e) {
        if (!OpenCollection.isUnusable(e)) { // which it is if that vector has gone
          throw e;
        }
      }
    }
    return backend.open(session, name, fields);
  }

  private Examiner examiner(String name, FieldNames fields) {
    return new Examiner(
        backend.name(), fields, sharing.computeIfAbsent(name, unused -> new Sharing()));
  }

  private VectorCollection handle(
      String name, Examiner examiner, BackendCollection<?> opened, Findings findings) {
    OpenCollection open =
        new OpenCollection(
            opened,
            findings,
            examiner,
            (session, known) -> reopen(session, name, examiner.names(), known),
            client.settings().refreshInterval(),
            client::hasChangedSince,
            System::nanoTime);
    return new CollectionFacade(new PlainCollection(client, open, examiner.sharing(), null, true));
  }

  @Override
  public List<String> listCollections() {
    return client.run(list());
  }

  @Override
  public CompletableFuture<List<String>> listCollectionsAsync() {
    return client.submit(list());
  }

  private Task<List<String>> list() {
    return new Task<>(
        Operation.LIST_COLLECTIONS, null, call -> backend.list(call).stream().sorted().toList());
  }

  @Override
  public Optional<CollectionInfo> describeCollection(String name) {
    return client.run(describe(name));
  }

  @Override
  public CompletableFuture<Optional<CollectionInfo>> describeCollectionAsync(String name) {
    return client.submit(describe(name));
  }

  private Task<Optional<CollectionInfo>> describe(String name) {
    return named(
        Operation.DESCRIBE_COLLECTION,
        name,
        call ->
            ifPossible(name)
                .flatMap(it -> backend.describe(call, it))
                .flatMap(info -> withDimension(call, name, info)));
  }

  private Optional<CollectionInfo> withDimension(Call call, String name, CollectionInfo info) {
    return info.dimension().isPresent()
        ? Optional.of(info)
        : backend.open(call, name, FieldNames.DEFAULT).map(it -> Examiner.withDimension(call, it));
  }

  /** Returns a name, unless no collection can have it. */
  private Optional<String> ifPossible(String name) {
    return Optional.of(name).filter(it -> backend.brokenNameRule(it).isEmpty());
  }

  @Override
  public void dropCollection(String name) {
    client.run(drop(name));
  }

  @Override
  public CompletableFuture<Void> dropCollectionAsync(String name) {
    return client.submit(drop(name));
  }

  private Task<Void> drop(String name) {
    return Task.of(
        Operation.DROP_COLLECTION,
        requireNonNull(name, "name"),
        call -> {
          checkName(name);
          try {
            ifPossible(name).ifPresent(it -> backend.drop(call, it));
            sharing.remove(name);
          } catch (BackendException e) {
            if (e.kind() != BackendException.Kind.NOT_FOUND) {
              throw e;
            }
          }
        });
  }

  @Override
  public RawResponse request(RawRequest request) {
    return client.run(raw(client, null, request));
  }

  @Override
  public CompletableFuture<RawResponse> requestAsync(RawRequest request) {
    return client.submit(raw(client, null, request));
  }

  static Task<RawResponse> raw(Client client, @Nullable String host, RawRequest request) {
    requireNonNull(request, "request");
    return new Task<>(
        Operation.RAW_REQUEST,
        null,
        call -> {
          RawResponse reply = call.send(host, Exchange.of(request));
          if (!request.method().equals("GET") && !request.method().equals("HEAD")) {
            client.noteChange(); // it may have added an index, or repointed an alias
          }
          return reply;
        });
  }

  @Override
  public CompletableFuture<Void> warmUp(int connections) {
    return CompletableFuture.allOf(
        client
            .cluster()
            .pools()
            .map(host -> warmUp(host, connections))
            .toArray(CompletableFuture<?>[]::new));
  }

  private CompletableFuture<Void> warmUp(HostPool host, int connections) {
    return host.pool()
        .warmUp(Math.min(connections, host.pool().stats().maxTotal()))
        .exceptionally(
            failure -> {
              Throwable cause =
                  failure instanceof CompletionException
                      ? requireNonNullElse(failure.getCause(), failure)
                      : failure;
              throw Failures.translate(backend(), Operation.CONNECT, null, host.explain(cause));
            });
  }

  @Override
  public Health checkHealth() {
    List<CompletableFuture<Health.NodeHealth>> probes =
        client.cluster().nodes().stream()
            .map(node -> CompletableFuture.supplyAsync(() -> check(node), client.threads()))
            .toList();
    List<Health.NodeHealth> nodes = probes.stream().map(Failures::await).toList();
    return new Health(nodes.stream().anyMatch(Health.NodeHealth::isUp), nodes);
  }

  private Health.NodeHealth check(Node node) {
    Settings settings = client.settings();
    Deadline deadline =
        new Deadline(Collections.min(List.of(settings.connectTimeout(), settings.timeout())));
    String problem = null;
    try {
      client.run(Task.of(Operation.CONNECT, null, call -> node.probe(deadline)), deadline);
    } catch (StoreBusyException e) {
      // Every socket is in use, so the calls on them are the probe.
      problem = node.isHealthy(client.threads()) ? null : e.getMessage();
    } catch (VectorStoreException e) {
      problem = e.getMessage();
    }
    Duration latency = Duration.ofNanos(deadline.elapsedNanos());
    return new Health.NodeHealth(node.url().toString(), latency, Optional.ofNullable(problem));
  }

  @Override
  public List<ManagedPool> pools() {
    return client.listeners().pools();
  }

  @Override
  public void addListener(StoreListener listener) {
    client.listeners().add(listener);
  }

  @Override
  public void removeListener(StoreListener listener) {
    client.listeners().remove(listener);
  }

  @Override
  public void close() {
    client.close();
  }

  @Override
  public String toString() {
    return "VectorStore[" + client.settings() + "]";
  }

  private static <T> Task<T> named(Operation operation, String name, Function<Call, T> work) {
    return new Task<>(
        operation,
        requireNonNull(name, "name"),
        call -> {
          checkName(name);
          return work.apply(call);
        });
  }

  private static void checkName(String name) {
    if (name.isEmpty()) {
      throw BackendException.invalid("a collection's name must not be empty");
    }
    Values.text(name, () -> "The collection name " + Values.quote(name));
  }
}
