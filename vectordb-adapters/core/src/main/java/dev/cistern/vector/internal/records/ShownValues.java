package dev.cistern.vector.internal.records;

import dev.cistern.vector.internal.values.Matching;
import dev.cistern.vector.internal.values.Metadata;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.Reserved;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the stored values of one row into those that users see, undoing {@link TypeTags}. */
final class ShownValues {
  private final Map<String, Object> fields;
  private final Collection<?> longs;
  private final Collection<?> doubles;
  private final boolean tagged;

  private boolean leftOut;

  ShownValues(Map<String, Object> fields) {
    this.fields = fields;
    this.longs = names(fields.get(Reserved.LONGS));
    this.doubles = names(fields.get(Reserved.DOUBLES));
    this.tagged = hasTagOfOneValue(fields);
  }

  /**
   * Returns whether a value has been dropped or rounded, so that writing it back would change it.
   */
  boolean leftOut() {
    return leftOut;
  }

  /** Returns null for a value that users do not see. */
  @Nullable Object of(String path, Object stored, int depth) {
    if (stored instanceof String text) {
      return tagged ? instantOrText(path, text) : text;
    }
    if (stored instanceof Long || stored instanceof Double) {
      return number(path, path, (Number) stored);
    }
    if (stored instanceof Boolean || stored instanceof Instant) {
      return stored;
    }
    if (depth < Metadata.MAX_DEPTH && stored instanceof List<?> list) {
      return list(path, list, depth + 1);
    }
    if (depth < Metadata.MAX_DEPTH && stored instanceof Map<?, ?> map) {
      return map(path, map, depth + 1);
    }
    leftOut = true;
    return stored instanceof Number wide && Double.isFinite(wide.doubleValue())
        ? wide.doubleValue()
        : null;
  }

  /** Returns whether the row holds a long decimal that another client stored without a tag. */
  boolean hasUntaggedDecimal() {
    for (Map.Entry<String, Object> field : fields.entrySet()) {
      if (hasUntaggedDecimal(field.getKey(), field.getValue())) {
        return true;
      }
    }
    return false;
  }

  private boolean hasUntaggedDecimal(String path, Object stored) {
    if (stored instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .anyMatch(entry -> hasUntaggedDecimal(path + "." + entry.getKey(), entry.getValue()));
    }
    if (stored instanceof List<?> list) {
      return IntStream.range(0, list.size())
          .anyMatch(
              i ->
                  !(list.get(i) instanceof String)
                      && hasUntaggedDecimal(path + "." + i, list.get(i)));
    }
    return stored instanceof Double number
        && !Decimals.isShort(number)
        && !fields.containsKey(Reserved.EXACT + path);
  }

  private Map<Object, Object> map(String path, Map<?, ?> map, int depth) {
    Map<Object, Object> shown = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      Object value = of(path + "." + entry.getKey(), entry.getValue(), depth);
      if (value != null) {
        shown.put(entry.getKey(), value);
      }
    }
    return Collections.unmodifiableMap(shown);
  }

  private List<Object> list(String path, List<?> list, int depth) {
    List<Object> shown = new ArrayList<>(list.size());
    for (int i = 0; i < list.size(); i++) {
      Object value = list.get(i);
      if (value instanceof Long || value instanceof Double) {
        value = number(path + "." + i, path, (Number) value);
      } else if (!(value instanceof String)) {
        value = of(path + "." + i, value, depth);
      }
      if (value != null) {
        shown.add(value);
      }
    }
    return Collections.unmodifiableList(shown);
  }

  private Number number(String path, String listPath, Number stored) {
    if (stored instanceof Double number
        && number == Math.rint(number)
        && lists(longs, path, listPath)) {
      return number.longValue();
    }
    if (stored instanceof Long && lists(doubles, path, listPath)) {
      return stored.doubleValue();
    }
    return tagged && fields.get(Reserved.EXACT + path) instanceof String exact
        ? exactUnlessChanged(Double.parseDouble(exact), stored)
        : stored;
  }

  /**
   * Another client may have changed the field and left its exact copy behind. Its value may be very
   * near, as when it rounds 0.30000000000000004 to 0.3, but only -0.0 has a short stand-in, and a
   * stand-in is an integer only if it is the value itself.
   */
  private static Number exactUnlessChanged(double exact, Number stored) {
    boolean standsIn =
        stored instanceof Long
            ? Matching.order(stored, exact) == 0
            : Math.abs(exact - stored.doubleValue()) <= Decimals.margin(exact);
    return standsIn && (exact == 0 || !Decimals.isShort(stored)) ? exact : stored;
  }

  private Object instantOrText(String path, String text) {
    if (fields.get(Reserved.INSTANT + path) instanceof Number second) {
      try {
        Instant instant = Instant.parse(text);
        return instant.getEpochSecond() == second.longValue() ? instant : text;
      } catch (DateTimeParseException changedByAnotherClient) {
        return text;
      }
    }
    return text;
  }

  private static boolean lists(Collection<?> names, String path, String listPath) {
    return !names.isEmpty() && (names.contains(listPath) || names.contains(path));
  }

  private static Collection<?> names(@Nullable Object tag) {
    if (!(tag instanceof List<?> names)) {
      return List.of();
    }
    return names.size() > 16 ? new HashSet<>(names) : names;
  }

  private static boolean hasTagOfOneValue(Map<String, Object> fields) {
    for (String name : fields.keySet()) {
      if (name.startsWith(Reserved.EXACT) || name.startsWith(Reserved.INSTANT)) {
        return true;
      }
    }
    return false;
  }
}
