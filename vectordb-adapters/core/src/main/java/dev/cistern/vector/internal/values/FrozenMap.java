package dev.cistern.vector.internal.values;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Metadata that nothing can change, and so needs no copy. */
public final class FrozenMap extends AbstractMap<String, Object> {
  private final Map<String, Object> entries;

  /** Takes a map that the caller gives up. */
  public FrozenMap(Map<String, Object> entries) {
    this.entries = Collections.unmodifiableMap(entries);
  }

  /** Returns an unmodifiable map with the same entries. */
  public static Map<String, Object> copyOf(Map<String, ?> map) {
    return map instanceof FrozenMap frozen
        ? frozen.entries
        : Collections.unmodifiableMap(new LinkedHashMap<>(map));
  }

  @Override
  public Set<Entry<String, Object>> entrySet() {
    return entries.entrySet();
  }
}
