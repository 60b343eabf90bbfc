package dev.cistern.vector.qdrant.internal;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import dev.cistern.vector.spi.Trees;
import java.util.HashMap;
import java.util.Map;

/**
 * How a field's index bears on filters. Where an index can serve a condition the server asks it
 * alone, and it knows only the values of its own type.
 *
 * @param type Qdrant's name for it, or empty if the field has no index
 * @param findsWholeNumbers whether it is an integer index that holds a stored 3.0 as well as 3
 * @param looksUpIntegers whether it serves "match" from a table of integers
 * @param ordersIntegers whether it serves "range" from a list of integers
 */
record PayloadIndex(
    String type, boolean findsWholeNumbers, boolean looksUpIntegers, boolean ordersIntegers) {
  static final PayloadIndex NONE = new PayloadIndex("", false, false, false);

  /** There may be one of any type by the time that a request is served. */
  static final PayloadIndex UNKNOWN = new PayloadIndex("unknown", false, false, false);

  /** Returns a collection's indexes. */
  static Map<String, PayloadIndex> byKey(JsonObject description) {
    // Whole doubles are indexed from 1.17 on, the version that first describes its update queue.
    boolean wholeDoubles = description.has("update_queue");
    Map<String, PayloadIndex> indexes = new HashMap<>();
    Trees.object(description, "payload_schema")
        .asMap()
        .forEach((key, index) -> indexes.put(PayloadKeys.respelt(key), of(index, wholeDoubles)));
    return Map.copyOf(indexes);
  }

  private static PayloadIndex of(JsonElement index, boolean wholeDoubles) {
    String type = Trees.string(index, "data_type");
    boolean integer = type.equals("integer");
    return new PayloadIndex(
        type,
        integer && wholeDoubles,
        integer && !Trees.string(index, "params", "lookup").equals("false"),
        integer && !Trees.string(index, "params", "range").equals("false"));
  }

  /** Returns whether it takes every spelling of a UUID for the same string. */
  boolean blursStrings() {
    return type.equals("uuid");
  }

  /** Returns whether it answers a range of numbers with the times that it holds. */
  boolean hidesNumbers() {
    return type.equals("datetime");
  }

  /** Returns whether a range may miss a number that is not an integer. */
  boolean mayHideFractions() {
    return ordersIntegers || equals(UNKNOWN);
  }

  /** Returns whether a range is answered without reading each point's payload. */
  boolean servesRanges() {
    return ordersIntegers || holdsDoubles();
  }

  boolean holdsDoubles() {
    return type.equals("float");
  }
}
