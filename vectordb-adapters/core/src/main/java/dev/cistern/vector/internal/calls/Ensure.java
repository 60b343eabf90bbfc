package dev.cistern.vector.internal.calls;

import dev.cistern.vector.CollectionExistsException;
import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.CollectionNotFoundException;
import dev.cistern.vector.Metric;
import dev.cistern.vector.Operation;
import dev.cistern.vector.VectorCollection;
import dev.cistern.vector.VectorStoreException;
import dev.cistern.vector.internal.values.Values;
import java.util.Locale;
import java.util.function.Supplier;

/** Opens a collection or else creates it, for any store. */
public final class Ensure {
  private Ensure() {}

  /** Does what {@link VectorStore#ensureCollection} says, with a store's own two steps. */
  public static VectorCollection collection(
      String backend,
      String name,
      int dimension,
      Metric metric,
      Supplier<VectorCollection> open,
      Supplier<VectorCollection> create) {
    VectorCollection existing;
    try {
      existing = open.get();
    } catch (CollectionNotFoundException absent) {
      try {
        return create.get();
      } catch (CollectionExistsException createdMeanwhile) {
        existing = open.get();
      }
    }
    CollectionInfo info = existing.info();
    int actual = info.dimension().orElse(dimension);
    if (info.metric() != metric || actual != dimension) {
      throw new CollectionExistsException(
          String.format(
              Locale.ROOT,
              "%s collection %s has dimension %d and metric %s, not %d and %s",
              backend,
              Values.quote(name),
              actual,
              info.metric(),
              dimension,
              metric),
          new VectorStoreException.Origin(backend, Operation.CREATE_COLLECTION, 0),
          null);
    }
    return existing;
  }
}
