package dev.cistern.vector.spi;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Metric;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Translates the operations on one collection, as it was described at one time. It sees stored ids
 * and stored fields only: ids, namespaces, text and numbers have been mapped as its {@link Traits}
 * ask. Lists are never empty, hold no repeats, and fit the limits in the traits. After a {@code
 * TOO_LARGE} failure, a method that takes a list or a page size is called again with less.
 *
 * @param <W> the backend's form of one condition, which its {@link FilterTranslator} makes
 */
public interface BackendCollection<W> {
  /** Returns the description. Where it has a dimension, vectors are checked against it. */
  CollectionInfo info();

  /**
   * Returns what was read of this collection: how it stores things, and its limits. It is asked
   * once.
   */
  Traits traits();

  /** Returns the name under which the server keeps a {@linkplain Scope.Use#COPIES copy}. */
  default String copyName(String field) {
    return field;
  }

  /**
   * Returns false for a field that the schema lacks. Any client may have added it since, so the
   * core opens the collection again before it translates a filter on it.
   */
  default boolean knows(Field field) {
    return true;
  }

  /** Returns some native namespaces that hold records, to look at if the default one has none. */
  default List<String> someNamespaces(Session session) {
    return List.of();
  }

  /** Refuses a native namespace's name if the backend would not keep it apart. */
  default void checkNamespace(String namespace) {}

  /**
   * Refuses a record that the backend would round, drop or reject, naming the field. It runs for
   * all records of an upsert before any is sent, and the record's id is added to the message.
   */
  default void check(StoredRecord record) {}

  /**
   * Readies the server for records that passed {@link #check}, such as by extending a schema.
   *
   * @return whether the description has changed, in which case the core opens the collection again
   *     and starts over
   */
  default boolean prepare(Session session, Scope scope, List<StoredRecord> records) {
    return false;
  }

  /** Writes one record's part of an upsert request. Batches are cut by the size of these parts. */
  void encode(Scope scope, StoredRecord record, JsonOut out) throws IOException;

  /** Returns at most how many bytes a record adds to a request beyond what it encodes to. */
  default long extraBytes(StoredRecord record) {
    return 0;
  }

  /**
   * Writes a batch, replacing whole records.
   *
   * @return the server's reason for each stored id that it refused while taking the others
   */
  Map<String, String> upsert(Session session, Scope scope, Batch batch);

  /** Makes earlier writes visible. It is called only if {@link Traits#flushes} says so. */
  default void flush(Session session, Scope scope) {}

  /** Returns the rows that exist, in any order. */
  List<Row> fetch(Session session, Scope scope, List<String> ids, Parts parts);

  /** Deletes the rows that exist. */
  void delete(Session session, Scope scope, List<String> ids);

  /**
   * Deletes rows that were just found by a clause. A server that takes the ids and the clause
   * together spares a row that has been rewritten meanwhile.
   */
  default void deleteAmong(Session session, Scope scope, List<String> ids, Clause<W> where) {
    delete(session, scope, ids);
  }

  /** Returns the translator for one call. */
  FilterTranslator<W> filters(Session session, Scope scope, Purpose purpose);

  /**
   * Makes reads show every earlier write to the records that a delete by a filter may take, on a
   * server where they can lag. The core calls it before it deletes, and before it concludes that no
   * record has a field.
   *
   * @param selection not exact if the core is going to read the records
   * @return false if reads cannot have changed by it
   */
  default boolean catchUp(Session session, Scope scope, Selection<W> selection) {
    return false;
  }

  /** Deletes every row that meets a clause. After {@code TOO_LARGE} the core deletes by ids. */
  void deleteWhere(Session session, Scope scope, Clause<W> where);

  /** Counts the rows that meet a clause. If the server cannot, the core counts a scan. */
  OptionalLong count(Session session, Scope scope, Clause<W> where);

  /**
   * Runs up to {@link Traits#maxSearches} searches, and returns for each the closest rows with all
   * their fields, scored as {@link Metric} defines.
   */
  List<List<Row>> search(Session session, Scope scope, List<Search<W>> searches);

  /**
   * Returns a page of the rows that meet a clause. A page may be empty without being last. Deleting
   * the rows of earlier pages must not make it skip any.
   *
   * @param cursor null for the first page, then the previous page's {@link Page#next}
   */
  Page scan(
      Session session,
      Scope scope,
      Clause<W> where,
      @Nullable Object cursor,
      int pageSize,
      Parts parts);

  /** Returns some rows that meet a clause, and none only if none does. */
  default List<Row> sample(Session session, Scope scope, Clause<W> where, int most, Parts parts) {
    Page page = scan(session, scope, where, null, most, parts);
    while (page.rows().isEmpty() && page.next() != null) {
      page = scan(session, scope, where, page.next(), most, parts);
    }
    return page.rows();
  }
}
