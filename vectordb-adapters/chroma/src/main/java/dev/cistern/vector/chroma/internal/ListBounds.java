package dev.cistern.vector.chroma.internal;

import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Row;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The least and greatest number of a list, which are stored beside it because Chroma's ranges pass
 * over lists. Other clients do not keep them up, so only searches rely on them, and only until the
 * store has read a list whose bounds are missing or wrong.
 */
final class ListBounds {
  /** Start the names of the two fields. This is a stored format. */
  static final String MIN = Reserved.PREFIX + "min_";

  static final String MAX = Reserved.PREFIX + "max_";

  private static final Comparator<Object> BY_VALUE =
      (a, b) ->
          a instanceof Long x && b instanceof Long y
              ? x.compareTo(y)
              : Double.compare(((Number) a).doubleValue(), ((Number) b).doubleValue());

  private record Place(String collectionId, String field) {}

  private final Set<Place> unreliable = ConcurrentHashMap.newKeySet();

  static boolean isNumbers(Object value) {
    return value instanceof List<?> list
        && list.get(0) instanceof Number
        && list.stream().allMatch(Number.class::isInstance);
  }

  /** Returns the two fields that belong beside a list of numbers. */
  static Map<String, Object> of(String field, Object numbers) {
    return Map.of(
        MIN + field, Collections.min((List<?>) numbers, BY_VALUE),
        MAX + field, Collections.max((List<?>) numbers, BY_VALUE));
  }

  /** Notes the fields in which a row has a list without its bounds. */
  void inspect(String collectionId, List<Row> rows) {
    for (Row row : rows) {
      for (Map.Entry<String, Object> field : row.fields().entrySet()) {
        if (isNumbers(field.getValue())
            && !row.fields()
                .entrySet()
                .containsAll(of(field.getKey(), field.getValue()).entrySet())) {
          unreliable.add(new Place(collectionId, field.getKey()));
        }
      }
    }
  }

  boolean areReliable(String collectionId, String field) {
    return !unreliable.contains(new Place(collectionId, field));
  }

  boolean areAllReliable() {
    return unreliable.isEmpty();
  }
}
