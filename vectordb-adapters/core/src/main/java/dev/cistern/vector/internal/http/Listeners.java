package dev.cistern.vector.internal.http;

import static java.util.Objects.requireNonNull;

import dev.cistern.pool.ManagedPool;
import dev.cistern.vector.Operation;
import dev.cistern.vector.StoreListener;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A store's listeners, each of which hears of every pool exactly once. */
public final class Listeners {
  private static final System.Logger LOG = System.getLogger("dev.cistern.vector");

  private final List<StoreListener> listeners = new CopyOnWriteArrayList<>();
  private final List<ManagedPool> pools = new CopyOnWriteArrayList<>();

  public List<ManagedPool> pools() {
    return List.copyOf(pools);
  }

  public synchronized void add(StoreListener listener) {
    listeners.add(requireNonNull(listener, "listener"));
    pools.forEach(pool -> tell(listener, it -> it.onPoolOpened(pool)));
  }

  public void remove(StoreListener listener) {
    listeners.remove(listener);
  }

  synchronized void poolOpened(ManagedPool pool) {
    pools.add(pool);
    tellAll(listener -> listener.onPoolOpened(pool));
  }

  synchronized void poolClosed(ManagedPool pool) {
    if (pools.remove(pool)) {
      tellAll(listener -> listener.onPoolClosed(pool));
    }
  }

  public void callEnded(Operation operation, Deadline deadline, @Nullable Throwable failure) {
    if (!listeners.isEmpty()) {
      long nanos = deadline.elapsedNanos();
      tellAll(listener -> listener.onCall(operation, nanos, failure));
    }
  }

  public void tellAll(Consumer<StoreListener> event) {
    listeners.forEach(listener -> tell(listener, event));
  }

  private static void tell(StoreListener listener, Consumer<StoreListener> event) {
    try {
      event.accept(listener);
    } catch (RuntimeException e) {
      LOG.log(System.Logger.Level.WARNING, "A store listener failed", e);
    }
  }
}
