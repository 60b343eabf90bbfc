package dev.cistern.vector.internal.calls;

import dev.cistern.vector.Capabilities;
import dev.cistern.vector.VectorRecord;
import dev.cistern.vector.internal.records.Mapping;
import dev.cistern.vector.internal.values.Values;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.Row;
import dev.cistern.vector.spi.Scope;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One namespace of a collection under one snapshot of its description: all that a call needs. */
record View(BackendCollection collection, Mapping mapping, Scope scope) {
  private static final int ASSUMED_DIMENSION = 1536;

  static View of(
      OpenCollection.Snapshot snapshot,
      Capabilities capabilities,
      @Nullable String namespace,
      boolean immediate) {
    Mapping whole = new Mapping(snapshot.collection(), snapshot.traits(), capabilities, null);
    Mapping mapping = namespace == null ? whole : whole.inNamespace(namespace);
    return new View(snapshot.collection(), mapping, mapping.scope(immediate));
  }

  List<String> storedIds(List<String> ids) {
    return ids.stream().map(Values::id).distinct().map(mapping::storedId).toList();
  }

  List<VectorRecord> records(Stream<Row> rows) {
    return rows.filter(mapping::owns).map(mapping::record).toList();
  }

  /** Returns how many whole records to ask for at once. */
  int pageSize() {
    int dimension = collection.info().dimension().orElse(ASSUMED_DIMENSION);
    long fit = Chunks.COMFORTABLE_BYTES / Chunks.vectorBytes(dimension);
    return (int) Math.max(1, Math.min(fit, mapping.traits().maxIds()));
  }
}
