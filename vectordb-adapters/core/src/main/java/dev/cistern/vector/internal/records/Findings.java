package dev.cistern.vector.internal.records;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.spi.Row;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** What is known of how a collection's records lie, beyond its description. */
public final class Findings {
  private final Layout layout;
  private final boolean allowsReserved;
  private final boolean allowsNamespaces;
  private final OptionalInt dimension;
  private final Predicate<Map<String, Object>> lookalikes;
  private final Set<String> confirmedNames = ConcurrentHashMap.newKeySet();

  private volatile boolean settled;
  private volatile boolean sawRecordAtTop;

  /**
   * Takes the outcome of looking at a collection.
   *
   * @param allowsReserved whether an id that the backend cannot keep may go into a reserved field
   * @param allowsNamespaces whether emulated namespaces would be hidden from all its clients
   * @param dimension that of a sampled vector
   * @param lookalikes see {@link Recogniser#lookalikes}
   * @param settled false while there is no record to tell by
   */
  public Findings(
      Layout layout,
      boolean allowsReserved,
      boolean allowsNamespaces,
      OptionalInt dimension,
      Predicate<Map<String, Object>> lookalikes,
      boolean settled) {
    this.layout = layout;
    this.allowsReserved = allowsReserved;
    this.allowsNamespaces = allowsNamespaces;
    this.dimension = dimension;
    this.lookalikes = lookalikes;
    this.settled = settled;
  }

  /** Returns the layout. */
  public Layout layout() {
    return layout;
  }

  /** Returns whether there is no need to look again. */
  public boolean isSettled() {
    return settled;
  }

  /** Keeps the layout from now on, as records have been written in it. */
  public void settle() {
    settled = true;
  }

  /** Returns the names that look like stored fields', but were found to be metadata. */
  public Set<String> confirmedNames() {
    return confirmedNames;
  }

  /** Notes where a row has its metadata. */
  public void note(Row row) {
    note(row, layout.read(row));
  }

  void note(Row row, Layout.Content content) {
    if (layout.within() != null && !sawRecordAtTop && !layout.fits(row, content)) {
      sawRecordAtTop = true;
    }
  }

  /** Returns whether some record has its metadata outside the map where the layout puts it. */
  boolean sawRecordAtTop() {
    return sawRecordAtTop;
  }

  /** Returns whether a record needs a reserved field so as not to pass for a framework's. */
  boolean passesForAFramework(Map<String, Object> metadata, Map<String, Object> fields) {
    return lookalikes.test(metadata) && !Recogniser.hasReserved(fields.keySet());
  }

  boolean allowsReserved() {
    return allowsReserved;
  }

  boolean allowsNamespaces() {
    return allowsNamespaces;
  }

  /** Returns a description, with the sampled dimension if it has none. */
  public CollectionInfo complete(CollectionInfo info) {
    return info.dimension().isPresent() || dimension.isEmpty()
        ? info
        : new CollectionInfo(info.name(), dimension, info.metric());
  }
}
