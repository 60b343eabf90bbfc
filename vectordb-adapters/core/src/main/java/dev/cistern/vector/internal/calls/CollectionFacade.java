package dev.cistern.vector.internal.calls;

import static java.util.Objects.requireNonNull;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Filter;
import dev.cistern.vector.LoadProgress;
import dev.cistern.vector.Match;
import dev.cistern.vector.Query;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.Visibility;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The one implementation of the public interface. It copies what users pass, and runs the job. */
final class CollectionFacade implements VectorCollection {
  private final CollectionJobs jobs;

  CollectionFacade(CollectionJobs jobs) {
    this.jobs = jobs;
  }

  /** Returns the jobs behind a collection, unless the user has implemented or wrapped it. */
  static Optional<CollectionJobs> jobsOf(VectorCollection collection) {
    return collection instanceof CollectionFacade own ? Optional.of(own.jobs) : Optional.empty();
  }

  @Override
  public CollectionInfo info() {
    return jobs.info();
  }

  @Override
  public Optional<String> namespace() {
    return jobs.namespace();
  }

  @Override
  public VectorCollection namespace(String name) {
    return new CollectionFacade(jobs.inNamespace(requireNonNull(name, "name")));
  }

  @Override
  public VectorCollection withVisibility(Visibility visibility) {
    return new CollectionFacade(jobs.withVisibility(requireNonNull(visibility, "visibility")));
  }

  @Override
  public void upsert(Collection<VectorRecord> records) {
    jobs.upsert(List.copyOf(records)).run();
  }

  @Override
  public CompletableFuture<Void> upsertAsync(Collection<VectorRecord> records) {
    return jobs.upsert(List.copyOf(records)).start();
  }

  @Override
  public long load(Iterator<VectorRecord> records, Consumer<LoadProgress> progress) {
    return jobs.load(records, progress);
  }

  @Override
  public List<VectorRecord> fetch(Collection<String> ids) {
    return jobs.fetch(new ArrayList<>(ids)).run();
  }

  @Override
  public CompletableFuture<List<VectorRecord>> fetchAsync(Collection<String> ids) {
    return jobs.fetch(new ArrayList<>(ids)).start();
  }

  @Override
  public void delete(Collection<String> ids) {
    jobs.delete(new ArrayList<>(ids)).run();
  }

  @Override
  public CompletableFuture<Void> deleteAsync(Collection<String> ids) {
    return jobs.delete(new ArrayList<>(ids)).start();
  }

  @Override
  public void deleteWhere(Filter filter) {
    jobs.deleteWhere(requireNonNull(filter, "filter")).run();
  }

  @Override
  public CompletableFuture<Void> deleteWhereAsync(Filter filter) {
    return jobs.deleteWhere(requireNonNull(filter, "filter")).start();
  }

  @Override
  public void deleteAll() {
    jobs.deleteMatching(Filter.ALL).run();
  }

  @Override
  public CompletableFuture<Void> deleteAllAsync() {
    return jobs.deleteMatching(Filter.ALL).start();
  }

  @Override
  public long count(Filter filter) {
    return jobs.count(requireNonNull(filter, "filter")).run();
  }

  @Override
  public CompletableFuture<Long> countAsync(Filter filter) {
    return jobs.count(requireNonNull(filter, "filter")).start();
  }

  @Override
  public List<Match> search(Query query) {
    return jobs.search(requireNonNull(query, "query")).run();
  }

  @Override
  public List<List<Match>> search(List<Query> queries) {
    return jobs.search(List.copyOf(queries)).run();
  }

  @Override
  public CompletableFuture<List<Match>> searchAsync(Query query) {
    return jobs.search(requireNonNull(query, "query")).start();
  }

  @Override
  public CompletableFuture<List<List<Match>>> searchAsync(List<Query> queries) {
    return jobs.search(List.copyOf(queries)).start();
  }

  @Override
  public Stream<VectorRecord> scan(Filter filter) {
    return jobs.scan(requireNonNull(filter, "filter"));
  }

  @Override
  public RawResponse request(RawRequest request) {
    return jobs.request(request);
  }

  @Override
  public String toString() {
    return "VectorCollection[" + name() + namespace().map(name -> ", " + name).orElse("") + "]";
  }
}
