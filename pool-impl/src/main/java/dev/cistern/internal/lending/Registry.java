package dev.cistern.internal.lending;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Finds a pool's objects by identity. Any thread may read it. */
public final class Registry<T> {
  private static final class Identity {
    private final Object object;

    Identity(Object object) {
      this.object = object;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Identity identity && identity.object == object;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(object);
    }
  }

  private final Map<Identity, Pooled<T>> entries = new ConcurrentHashMap<>();

  /** Objects taken from their holders, who may still try to return them. */
  private final Queue<WeakReference<T>> seized = new ConcurrentLinkedQueue<>();

  private int seizedSincePruning;

  /** Returns false if the object is already here under another record. */
  public boolean add(Pooled<T> entry) {
    Pooled<T> existing = entries.putIfAbsent(new Identity(entry.object()), entry);
    return existing == null || existing == entry;
  }

  public void remove(T object) {
    entries.remove(new Identity(object));
  }

  public @Nullable Pooled<T> find(T object) {
    return entries.get(new Identity(object));
  }

  public void noteSeized(T object) {
    if (++seizedSincePruning > entries.size()) {
      seizedSincePruning = 0;
      seized.removeIf(reference -> reference.refersTo(null));
    }
    seized.add(new WeakReference<>(object));
  }

  public boolean wasSeized(T object) {
    return seized.stream().anyMatch(reference -> reference.refersTo(object));
  }
}
