package dev.cistern.vector.internal.records;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Applies to a stored record only what the user has changed in it.
 *
 * <p>It compares two encodings: of the old record as users see it, and of the new one. Where they
 * agree, the server's own value stays, in its own spelling, and so does whatever neither has. So a
 * null, a framework's bookkeeping and the offset of a date all outlive an upsert.
 */
final class Merge {
  private Merge() {}

  static Map<String, Object> of(Map<?, ?> stored, Map<?, ?> before, Map<?, ?> after) {
    Map<String, Object> merged = new LinkedHashMap<>();
    Set<Object> names = new LinkedHashSet<>(stored.keySet());
    names.addAll(after.keySet());
    for (Object name : names) {
      Object value = value(stored.get(name), before.get(name), after.get(name));
      if (value != null) {
        merged.put((String) name, value);
      }
    }
    return merged;
  }

  private static @Nullable Object value(
      @Nullable Object stored, @Nullable Object before, @Nullable Object after) {
    if (Objects.equals(before, after)) {
      return stored;
    }
    return stored instanceof Map<?, ?> kept
            && before instanceof Map<?, ?> was
            && after instanceof Map<?, ?> now
        ? of(kept, was, now)
        : after;
  }
}
