package dev.cistern.vector.internal.calls;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Filter;
import dev.cistern.vector.LoadProgress;
import dev.cistern.vector.Match;
import dev.cistern.vector.Query;
import dev.cistern.vector.RawRequest;
import dev.cistern.vector.RawResponse;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.Visibility;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * What one namespace of a collection can do, on one store or spread over several. {@link
 * CollectionFacade} gives each job its blocking and its asynchronous form.
 */
interface CollectionJobs {
  CollectionInfo info();

  Optional<String> namespace();

  CollectionJobs inNamespace(String name);

  CollectionJobs withVisibility(Visibility visibility);

  /** Returns the deadline of a call. */
  Duration timeout();

  /** Refuses the records that an upsert would refuse without asking a server. */
  void check(List<VectorRecord> records);

  Job<Void> upsert(List<VectorRecord> records);

  long load(Iterator<VectorRecord> records, Consumer<LoadProgress> progress);

  Job<List<VectorRecord>> fetch(List<String> ids);

  Job<Void> delete(List<String> ids);

  /** Deletes by a filter, unless that looks like a mistake. */
  Job<Void> deleteWhere(Filter filter);

  /** Finds out whether a delete by this filter would be a mistake. */
  Job<Survey> survey(Filter filter);

  /** Deletes by a filter, whatever it matches. */
  Job<Void> deleteMatching(Filter filter);

  Job<Long> count(Filter filter);

  Job<List<Match>> search(Query query);

  Job<List<List<Match>>> search(List<Query> queries);

  Stream<VectorRecord> scan(Filter filter);

  /**
   * Returns the ids of a few records: of this namespace or, if that is empty, of another.
   *
   * @param byVector whether a search picks them, and not the order in which they were written
   */
  Job<List<String>> someIds(boolean byVector);

  RawResponse request(RawRequest request);
}
