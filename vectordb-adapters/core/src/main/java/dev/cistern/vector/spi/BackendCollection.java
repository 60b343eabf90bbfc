package dev.cistern.vector.spi;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Metric;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Translates the operations on one collection. It sees stored ids and stored fields only: ids,
 * namespaces and text have been mapped as its {@link Traits} ask. Lists are never empty, hold no
 * repeats, and fit the limits in the traits.
 *
 * <p>Filters arrive in a normal form:
 *
 * <ul>
 *   <li>{@link Filter#ALL} appears only as the whole filter, and {@link Filter#NONE} never.
 *   <li>{@code And} and {@code Or} have two or more operands.
 *   <li>{@code Not} wraps only a {@code Compare} or an {@code In}, and must match records that lack
 *       the field or hold another type in it.
 *   <li>{@code In} has two or more values of one class: String, Long or Double.
 *   <li>A whole number is a Long, and must match stored doubles of that value too.
 * </ul>
 */
public interface BackendCollection {
  /** Returns the description. Where it has a dimension, vectors are checked against it. */
  CollectionInfo info();

  /**
   * Returns a value that stays equal for as long as the name means the same collection with the
   * same layout. After a call fails as {@code REJECTED}, {@code NOT_FOUND} or {@code BAD_RESPONSE},
   * the core opens the collection again, and repeats the call if this has changed.
   */
  default Object description() {
    return info();
  }

  /** Returns the name of the vector in use, so that it stays in use if a second one is added. */
  default Optional<String> vectorField() {
    return Optional.empty();
  }

  /** Returns how this collection stores things, and its limits. It is asked once. */
  Traits traits();

  /** Returns the discovered host that serves the records, for raw requests. */
  default Optional<String> host() {
    return Optional.empty();
  }

  /** Refuses a native namespace's name if the backend would not keep it apart. */
  default void checkNamespace(String namespace) {}

  /**
   * Refuses a record that the backend would round, drop or reject, naming the field. It runs for
   * all records of an upsert before any is sent, and the record's id is added to the message.
   */
  default void check(StoredRecord record) {}

  /** Readies the server for records that passed {@link #check}, such as by extending a schema. */
  default void prepare(Session session, Scope scope, List<StoredRecord> records) {}

  /** Writes one record's part of an upsert request. Batches are cut by the size of these parts. */
  void encode(Scope scope, StoredRecord record, JsonOut out) throws IOException;

  /** Returns at most how many bytes a record adds to a request beyond what it encodes to. */
  default long extraBytes(StoredRecord record) {
    return 0;
  }

  /**
   * Writes a batch, replacing whole records. After a {@code TOO_LARGE} failure it is called again
   * with each half.
   *
   * @return the server's reason for each stored id that it refused while taking the others
   */
  Map<String, String> upsert(Session session, Scope scope, Batch batch);

  /** Makes earlier writes visible. It is called only if {@link Traits#flushes} says so. */
  default void flush(Session session, Scope scope) {}

  /** Returns the rows that exist, with vectors, in any order. */
  List<Row> fetch(Session session, Scope scope, List<String> ids);

  /** Deletes the rows that exist. */
  void delete(Session session, Scope scope, List<String> ids);

  /** Deletes every row that matches, however many. The filter may be {@link Filter#ALL}. */
  void deleteWhere(Session session, Scope scope, Filter filter);

  /** Counts the rows that match. */
  long count(Session session, Scope scope, Filter filter);

  /** Returns the closest rows with all their fields, scored as {@link Metric} defines. */
  List<Row> search(Session session, Scope scope, Search search);

  /** Runs two or more searches, up to {@link Traits#maxSearches}, keeping their order. */
  default List<List<Row>> searchAll(Session session, Scope scope, List<Search> searches) {
    return searches.stream().map(search -> search(session, scope, search)).toList();
  }

  /**
   * Returns a page of the rows that match, with vectors. A page may be empty without being last.
   *
   * @param cursor null for the first page, then the previous page's {@link Page#next}
   */
  Page scan(Session session, Scope scope, Filter filter, @Nullable Object cursor, int pageSize);
}
