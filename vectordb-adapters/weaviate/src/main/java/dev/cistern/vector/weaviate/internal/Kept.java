package dev.cistern.vector.weaviate.internal;

import dev.cistern.vector.spi.Row;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an object holds beyond its row's fields and vector. Weaviate replaces whole objects, so an
 * upsert has to send it again.
 *
 * @param values by property, those that users do not see, or see in another spelling
 */
record Kept(Map<String, Object> values, List<StoredVector> vectors) {
  static final Kept NOTHING = new Kept(Map.of(), List.of());

  static Kept of(@Nullable Row row) {
    return row != null && row.extras() instanceof Kept kept ? kept : NOTHING;
  }
}
