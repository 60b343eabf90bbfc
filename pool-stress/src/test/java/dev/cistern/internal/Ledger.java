package dev.cistern.internal;

import dev.cistern.pool.PooledObjectFactory;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Makes unreliable factories, and notes whatever a pool does with their objects that it must not.
 */
final class Ledger {
  /** A pooled object. */
  static final class Item {
    final String key;
    private final AtomicBoolean inUse = new AtomicBoolean();
    private final AtomicBoolean destroyed = new AtomicBoolean();
    private volatile boolean broken;

    /** Plain on purpose: only the pool's own ordering keeps it right. */
    private boolean active;

    private Item(String key) {
      this.key = key;
    }

    boolean isDestroyed() {
      return destroyed.get();
    }
  }

  /** Which hooks a factory has. The engine takes other paths for those that it lacks. */
  enum Hooked {
    NONE,
    VALIDATE,
    ALL
  }

  private final Mischief mischief;
  private final Hooked hooked;
  private final boolean mayRepeatObjects;
  private final Queue<AssertionError> violations = new ConcurrentLinkedQueue<>();
  private final Set<Item> items = ConcurrentHashMap.newKeySet();
  private final AtomicInteger places = new AtomicInteger();
  private volatile Item newest;

  /** The most objects that there may be. */
  volatile int limit;

  /** Whether the settings now allow an object to be destroyed while it is in use. */
  volatile boolean maySeize;

  /**
   * Only without threads or delays can a factory be sure that an object it repeats is still in the
   * pool.
   */
  Ledger(Mischief mischief, Hooked hooked, boolean mayRepeatObjects) {
    this.mischief = mischief;
    this.hooked = hooked;
    this.mayRepeatObjects = mayRepeatObjects;
  }

  /** Notes a violation rather than throwing it, since the pool would take that for a bad hook. */
  void require(boolean holds, String violation) {
    if (!holds) {
      violations.add(new AssertionError(violation));
    }
  }

  void unexpected(Throwable thrown) {
    violations.add(new AssertionError("Unexpected " + thrown, thrown));
  }

  void assertClean() {
    InternalErrors.assertNone();
    if (!violations.isEmpty()) {
      throw violations.element();
    }
  }

  /** Returns how many objects exist or are in a hook that makes or destroys them. */
  int places() {
    return places.get();
  }

  void lent(Item item) {
    enter(item);
    require(item.active || hooked != Hooked.ALL || maySeize, "Lent an object that is not active");
  }

  void returning(Item item, boolean broken) {
    item.broken = broken;
    item.inUse.set(false);
  }

  private void enter(Item item) {
    require(item.inUse.compareAndSet(false, true), "An object has two users at once");
    require(maySeize || !item.isDestroyed(), "Used a destroyed object");
    require(!item.broken, "Used an object that had failed a hook or been invalidated");
  }

  PooledObjectFactory<Item> factory(String key, int max) {
    return switch (hooked) {
      case NONE -> new Basic(key, max);
      case VALIDATE -> new Validating(key, max);
      case ALL -> new Activating(key, max);
    };
  }

  private class Basic implements PooledObjectFactory<Item> {
    private final String key;
    private final int max;

    Basic(String key, int max) {
      this.key = key;
      this.max = max;
    }

    @Override
    public Item makeObject() throws Exception {
      require(places.incrementAndGet() <= limit, "More objects than maxTotal");
      Item item = new Item(key);
      items.add(item);
      require(
          items.stream().filter(other -> other.key.equals(key)).count() <= max,
          "A key has more objects than its quota");
      boolean made = false;
      try {
        mischief.disturb();
        if (mischief.strikes()) {
          Item old = newest;
          return mayRepeatObjects && old != null && !old.isDestroyed() ? old : null;
        }
        made = true;
        newest = item;
        return item;
      } finally {
        if (!made) {
          strikeOff(item);
        }
      }
    }

    @Override
    public void destroyObject(Item item) throws Exception {
      require(item.destroyed.compareAndSet(false, true), "Destroyed an object twice");
      require(maySeize || !item.inUse.get(), "Destroyed an object that is in use");
      require(item.key.equals(key), "Another key's factory destroyed an object");
      try {
        mischief.disturb();
      } finally {
        strikeOff(item);
      }
    }

    private void strikeOff(Item item) {
      items.remove(item);
      places.decrementAndGet();
    }
  }

  private class Validating extends Basic {
    Validating(String key, int max) {
      super(key, max);
    }

    @Override
    public boolean validateObject(Item item) throws Exception {
      return runHook(item, item.active, !mischief.strikes());
    }

    boolean runHook(Item item, boolean leavesActive, boolean passes) throws Exception {
      enter(item);
      boolean broken = true;
      try {
        mischief.disturb();
        item.active = leavesActive;
        broken = !passes;
        return passes;
      } finally {
        returning(item, broken);
      }
    }
  }

  private final class Activating extends Validating {
    Activating(String key, int max) {
      super(key, max);
    }

    @Override
    public void activateObject(Item item) throws Exception {
      require(!item.active, "Activated an active object");
      runHook(item, true, true);
    }

    @Override
    public void passivateObject(Item item) throws Exception {
      require(item.active, "Passivated a passive object");
      runHook(item, false, true);
    }
  }
}
