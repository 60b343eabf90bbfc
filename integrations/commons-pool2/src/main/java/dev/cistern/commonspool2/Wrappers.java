package dev.cistern.commonspool2;

import static java.util.Objects.requireNonNull;

import dev.cistern.pool.PoolConfig;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.PooledObjectFactory;
import org.jspecify.annotations.Nullable;

/** The wrappers of one pool's live objects. The map changes only to make or destroy one. */
final class Wrappers<T> implements LoanBook<T> {
  private static final int SHORTCUTS = 1024;

  private final ConcurrentHashMap<Identity, Tracked<T>> byObject = new ConcurrentHashMap<>();

  /**
   * A shortcut past the map, by identity hash. Of objects that collide only the newest is here. A
   * loan never writes to it, and a stale read is merely a miss.
   */
  private final AtomicReferenceArray<@Nullable Tracked<T>> shortcuts =
      new AtomicReferenceArray<>(SHORTCUTS);

  private final boolean poolEndsLoans;

  /** The number of {@code addObject} calls under way, which promise a passivated object. */
  final AtomicInteger additions = new AtomicInteger();

  /** For a pool whose settings are unknown. */
  Wrappers() {
    this.poolEndsLoans = false;
  }

  Wrappers(PoolConfig config) {
    this.poolEndsLoans = config.reclaimAfter().isPresent() || config.destroyLentOnShutdown();
  }

  /** Returns whether the pool may take an object away from its holder. */
  boolean poolEndsLoans() {
    return poolEndsLoans;
  }

  Tracked<T> add(PooledObject<T> original, PooledObjectFactory<T> factory) {
    Tracked<T> tracked = new Tracked<>(original, factory, poolEndsLoans);
    if (byObject.putIfAbsent(new Identity(original.getObject()), tracked) != null) {
      throw new IllegalStateException("The factory's makeObject() returned an object in the pool");
    }
    shortcuts.set(shortcutOf(original.getObject()), tracked);
    return tracked;
  }

  Tracked<T> get(T object) {
    return requireNonNull(lookUp(object), "Not made by this factory");
  }

  Tracked<T> remove(T object) {
    Tracked<T> tracked = get(object);
    shortcuts.compareAndSet(shortcutOf(object), tracked, null);
    byObject.remove(new Identity(object));
    return tracked;
  }

  @SuppressWarnings("ReferenceEquality")
  @Nullable Tracked<T> lookUp(T object) {
    Tracked<T> tracked = shortcuts.getPlain(shortcutOf(object));
    return tracked != null && tracked.getObject() == object
        ? tracked
        : byObject.get(new Identity(object));
  }

  private static int shortcutOf(Object object) {
    return System.identityHashCode(object) & (SHORTCUTS - 1);
  }

  @Override
  public void open(T object, Loan<T> loan) {
    get(object).loan = loan;
  }

  @Override
  public @Nullable Loan<T> find(T object) {
    Tracked<T> tracked = lookUp(object);
    return tracked == null ? null : tracked.loan;
  }

  /** Leaves the loan in place, so that a late second return cannot erase the next holder's. */
  @Override
  public void settle(T object, Loan<T> loan) {}
}
