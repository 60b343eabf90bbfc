package dev.cistern.vector.internal.records;

import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Decimals;
import dev.cistern.vector.spi.Reserved;
import dev.cistern.vector.spi.Traits;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Adds reserved fields that say what a backend would forget about a value: that it is an instant,
 * that it is a long, or its last digit. {@link ShownValues} reads them. This is a stored format.
 *
 * <p>A tag names a value by its path: keys and list positions, joined by dots. A list whose
 * elements all need the same entry in a list of names is named once, by its own path.
 */
final class TypeTags {
  private final Traits traits;
  private final List<String> listed = new ArrayList<>(0);
  private final Map<String, Object> tags = new LinkedHashMap<>(0);

  private Traits.Numbers numbers = Traits.Numbers.EXACT;

  private TypeTags(Traits traits) {
    this.traits = traits;
  }

  /** Replaces values by what is stored for them, and adds their tags. */
  static void addTo(Map<String, Object> fields, Traits traits) {
    TypeTags tagger = new TypeTags(traits);
    for (Map.Entry<String, Object> field : fields.entrySet()) {
      if (!(field.getValue() instanceof String)) {
        tagger.numbers =
            traits.changesNumbersOf(field.getKey()) ? traits.numbers() : Traits.Numbers.EXACT;
        field.setValue(tagger.stored(field.getKey(), field.getValue()));
      }
    }
    if (!tagger.listed.isEmpty()) {
      boolean longs = traits.numbers() == Traits.Numbers.AS_DOUBLES;
      fields.put(longs ? Reserved.LONGS : Reserved.DOUBLES, tagger.listed);
    }
    fields.putAll(tagger.tags);
  }

  private Object stored(String path, Object value) {
    if (isForgotten(value)) {
      listed.add(path);
    } else if (value instanceof Double number && isBlurred(number)) {
      tag(Reserved.EXACT, path, number.toString());
      return Decimals.standIn(number);
    } else if (value instanceof Instant instant && !traits.keepsInstants()) {
      // Every backend can order a number, which few can do with a string.
      tag(Reserved.INSTANT, path, instant.getEpochSecond());
      return instant.toString();
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, Object> copy = new LinkedHashMap<>();
      map.forEach((key, inner) -> copy.put(key, stored(path + "." + key, inner)));
      return copy;
    } else if (value instanceof List<?> list) {
      return storedList(path, list);
    }
    return value;
  }

  private List<?> storedList(String path, List<?> list) {
    if (list.stream().allMatch(String.class::isInstance)) {
      return list;
    }
    if (list.stream().allMatch(this::isForgotten)) {
      listed.add(path);
      return list;
    }
    return IntStream.range(0, list.size())
        .mapToObj(i -> stored(path + "." + i, list.get(i)))
        .toList();
  }

  private boolean isForgotten(Object value) {
    return switch (numbers) {
      case AS_DOUBLES -> value instanceof Long;
      case WHOLE_AS_LONGS -> value instanceof Double number && number == Math.rint(number);
      case EXACT, BLURRED -> false;
    };
  }

  private boolean isBlurred(Double number) {
    return numbers == Traits.Numbers.BLURRED && !Decimals.isShort(number);
  }

  private void tag(String prefix, String path, Object value) {
    if (tags.put(prefix + path, value) != null) {
      throw BackendException.unsupported(
          "field " + Values.quote(path) + " is both a name with a dot and a nested field");
    }
  }
}
