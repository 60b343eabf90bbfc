package dev.cistern.internal.control;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.lending.LaneLender;
import dev.cistern.internal.observe.Events;
import dev.cistern.internal.runtime.Timers;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The sources that a pool looks after, and for a keyed pool the map that finds them. Any thread may
 * add a key to the map, but only the coordinator forgets one, and it checks each arriving waiter's
 * key. So a key never has two sources in use.
 */
record Keys<T>(Timers timers, Inventory<T> inventory, Worklist<T> worklist, Events events) {

  /** Starts looking after a source, unless it has been forgotten since it was made. */
  void adopt(Source<T> source) {
    if (!inventory.sources.contains(source) && !source.forgotten) {
      inventory.sources.add(source);
      source.total.enrol();
      source.remaining.enrol();
      worklist.review(source);
    }
  }

  /** Returns the tenant that now stands for a lender's key, or its own if there is none. */
  Tenant<T> find(LaneLender<T> lender) {
    Tenant<T> tenant = Tenant.of(lender.lane);
    Source<T> source = tenant.source;
    LaneLender<T> current = source.forgotten ? withKey(source, inventory.lendersByKey::get) : null;
    return current == null ? tenant : Tenant.of(current.lane);
  }

  /**
   * Like {@link #find}, but it brings a forgotten key back, and points the lender at the result.
   */
  Tenant<T> tenantOf(LaneLender<T> lender) {
    Source<T> source = Tenant.of(lender.lane).source;
    if (source.isKey() && !inventory.closing) {
      if (source.forgotten) {
        LaneLender<T> own = requireNonNull(source.lender);
        LaneLender<T> current =
            withKey(source, key -> inventory.lendersByKey.putIfAbsent(key, own));
        source = current == null ? source : Tenant.of(current.lane).source;
        source.forgotten = false;
        lender.lane = source.common.lane;
      }
      adopt(source);
    }
    return Tenant.of(lender.lane);
  }

  void forget(Source<T> source) {
    source.forgotten = true;
    source.backOff.recover();
    withKey(source, key -> inventory.lendersByKey.remove(key, source.lender));
    inventory.sources.remove(source);
    worklist.removeDonor(source.common);
    timers.cancel(source.retry);
    timers.cancel(source.sweep);
    events.keyRemoved(keyOf(source));
  }

  /** A key whose {@code hashCode} or {@code equals} has begun to throw is just not in the map. */
  private static <R> @Nullable R withKey(Source<?> source, Function<Object, @Nullable R> lookUp) {
    try {
      return lookUp.apply(keyOf(source));
    } catch (RuntimeException brokenKey) {
      return null;
    }
  }

  private static Object keyOf(Source<?> source) {
    return requireNonNull(source.subject.key);
  }
}
