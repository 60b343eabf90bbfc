package dev.cistern.internal.control;

import dev.cistern.internal.lending.Pooled;
import dev.cistern.internal.lending.Settings;
import dev.cistern.internal.lending.Slot;
import dev.cistern.internal.observe.Events;
import dev.cistern.internal.runtime.Clock;
import dev.cistern.internal.runtime.CommandRunner;
import dev.cistern.internal.runtime.Timers;
import dev.cistern.pool.DestroyReason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Sweeps a source for idleness, age and leaks.
 *
 * <p>A clock read costs more than a whole loan. So loans are timed only while the pool is in light
 * use. Under heavy use slots stop being timed, and sweeps tell the time instead: a slot whose stamp
 * has not moved since the last sweep is timed again, from when that sweep saw it. With nothing
 * untimed and nothing happening, the next sweep is at the earliest deadline.
 */
record Housekeeper<T>(
    CommandRunner runner,
    Clock clock,
    Timers timers,
    Inventory<T> inventory,
    Worklist<T> worklist,
    Census<T> census,
    Jobs<T> jobs,
    Lifecycle<T> lifecycle,
    Leaks<T> leaks,
    Keys<T> keys,
    Events events,
    Settings settings) {

  void sweep(Source<T> source) {
    new Sweep(source).run();
  }

  /** Sends every loan down the timed path, where events are raised. */
  void timeAllLoans(Source<T> source) {
    for (Place<T> place : source.places) {
      Slot<T> slot = place.slot();
      while (slot != null && !tryStartTiming(slot, slot.stamp(), clock.now())) {
        // It changed hands meanwhile.
      }
    }
  }

  /**
   * Returns false if the stamp has changed. The times are in place before anybody sees the flag.
   */
  private boolean tryStartTiming(Slot<T> slot, long stamp, long since) {
    if (Slot.isTimed(stamp) || !(Slot.isIdle(stamp) || Slot.isLent(stamp))) {
      return true;
    }
    Place.of(slot).usedUntil(since);
    return slot.startTiming(stamp);
  }

  private final class Sweep {
    private static final int FEW = 4;

    private final Source<T> source;
    private final long now = runner.now();
    private final List<Place<T>> idle;

    /** After a pause of the whole process, holders get a moment to finish. */
    private final boolean waitsForHolders;

    private long nextAt = Clock.NEVER;
    private int active;
    private int allowed;

    Sweep(Source<T> source) {
      this.source = source;
      this.idle = new ArrayList<>(source.shelf);
      boolean paused = clock.isRealTime() && now - source.sweepPlannedAt > settings.sweepPeriod;
      this.waitsForHolders = paused && !source.waitedForHolders;
      source.waitedForHolders = waitsForHolders;
    }

    void run() {
      source.places.forEach(this::inspect);
      int wanted = active + inventory.minIdle;
      allowed = (int) Math.min(Integer.MAX_VALUE, (long) active + settings.maxIdle);
      Forecast forecast = source.forecast;
      if (forecast != null) {
        wanted = Math.max(wanted, Math.min(forecast.update(source.subject, now), allowed));
        allowed = Math.min(allowed, Math.max(wanted, forecast.ceiling()));
        sweepBy(forecast.isAtRest() ? Clock.NEVER : now);
      }
      tendIdle();
      int limit = source.total.limit();
      source.spares.extra =
          Math.max(0, Math.min(wanted, limit) - source.live - source.promisedMakes);
      source.sweptAt = now;
      worklist.review(source);
      planNext();
    }

    private void planNext() {
      if (source.isUnusedKey()) {
        long backOffEnds = source.backOff.retryAt(false);
        if (now >= backOffEnds) {
          keys.forget(source);
          return;
        }
        sweepBy(backOffEnds); // Forgetting the key would forget its back-off.
      }
      long at = Math.max(nextAt, worklist.nextPeriod(now));
      if (at < timers.dueAt(source.sweep)) {
        source.sweepPlannedAt = at;
        timers.set(source.sweep, at);
      }
    }

    private void sweepBy(long time) {
      nextAt = Math.min(nextAt, time);
    }

    private void inspect(Place<T> place) {
      Slot<T> slot = place.slot();
      if (slot == null) {
        return;
      }
      if (slot.lane.sweepRequested) {
        slot.lane.sweepRequested = false; // Before the look: whatever that misses will ask again.
      }
      census.countUse(place);
      if (slot.pooled.doom == null && now >= slot.pooled.expiresAt) {
        lifecycle.retire(place, DestroyReason.LIFETIME);
      } else if (slot.pooled.doom == null) {
        sweepBy(slot.pooled.expiresAt);
      }
      long stamp = slot.stamp();
      if (Slot.isGone(stamp)) {
        return;
      }
      active += Slot.isIdle(stamp) ? 0 : 1;
      inspectValidation(place);
      if (Slot.isIdle(stamp) || Slot.isLent(stamp)) {
        place.grantedTo = null; // It has taken the object, and should not be kept alive.
      }
      if (!Slot.isTimed(stamp) && !resumeTiming(place, slot, stamp)) {
        sweepBy(now);
      } else if (Slot.isIdle(stamp)) {
        idle.add(place);
      } else if (Slot.isLent(stamp)) {
        sweepBy(waitsForHolders ? now + settings.sweepPeriod : leaks.inspect(slot, stamp));
      }
    }

    private void inspectValidation(Place<T> place) {
      Pooled.Validation validation = place.pooled().validation;
      if (validation != null && now < validation.deadline()) {
        sweepBy(validation.deadline());
      } else if (validation != null && !validation.call().wasBrokenOff()) {
        jobs.abort(place, validation.call());
      }
    }

    /** Times a slot again if it has gone quiet, and returns whether it did. */
    private boolean resumeTiming(Place<T> place, Slot<T> slot, long stamp) {
      boolean moved = place.seenAt < 0 || !Slot.sameLoan(stamp, place.seenStamp);
      if (moved) {
        place.seenStamp = stamp;
        slot.lane.usedAt = now;
        // Read after the stamp, or a stall of this thread would make a new loan look old.
        place.seenAt = clock.now();
      }
      // After a long pause even a stamp that has moved may have done so long ago.
      boolean late = now - source.sweptAt > 2 * settings.sweepPeriod;
      return (!moved || late || events.wantsLoans())
          && (Slot.isIdle(stamp) || Slot.isLent(stamp))
          && tryStartTiming(slot, stamp, place.seenAt);
    }

    /** Sheds and validates idle objects, longest idle first and a few at a time. */
    private void tendIdle() {
      record Due<T>(Place<T> place, long since) {}
      List<Due<T>> due = new ArrayList<>(0);
      for (Place<T> place : idle) {
        long since = place.pooled().since;
        if (isDue(place, since)) {
          due.add(new Due<>(place, since));
        }
      }
      if (due.isEmpty()) {
        return;
      }
      due.sort(Comparator.comparingLong(Due::since));
      // A sweep that comes late does the work of those that it stands for.
      long missed = Math.max(0, now - source.sweepPlannedAt) / settings.sweepPeriod;
      long few = Math.max(FEW, idle.size() / 8) * (1 + Math.min(Integer.MAX_VALUE, missed));
      for (Due<T> each : due) {
        if (few == 0) {
          sweepBy(now);
        } else if (isDue(each.place(), each.since()) && tend(each.place())) {
          few--;
        }
      }
      source.shelf.removeIf(place -> place.job != null);
    }

    private boolean isDue(Place<T> place, long since) {
      Pooled<T> pooled = place.pooled();
      long keepAliveAt =
          source.hooks.validates ? Clock.plus(pooled.trustedAt, settings.keepAlive) : Clock.NEVER;
      long at = Math.min(Math.min(pooled.expiresAt, keepAliveAt), shedAt(since));
      sweepBy(at > now ? at : Clock.NEVER);
      return at <= now;
    }

    private long shedAt(long since) {
      // Shedding while a warm-up is making objects could keep it from ever finishing.
      boolean warmingUp = source.spares.isAwaited() && source.promisedMakes > 0;
      if (warmingUp || source.live - active <= inventory.minIdle) {
        return Clock.NEVER;
      }
      // Even a surplus object stays for a period, so that bursts cause no churn.
      return Clock.plus(since, source.live > allowed ? settings.sweepPeriod : settings.idleTimeout);
    }

    private boolean tend(Place<T> place) {
      Pooled<T> pooled = place.pooled();
      Slot<T> slot = place.slot();
      if (slot != null && !slot.takeIfIdle()) {
        return false;
      }
      if (slot != null && (!Slot.isTimed(slot.stamp()) || !isDue(place, pooled.since))) {
        worklist.route(place); // It was used during this sweep.
      } else if (now >= pooled.expiresAt) {
        lifecycle.destroy(place, DestroyReason.LIFETIME);
      } else if (now >= shedAt(pooled.since)) {
        boolean timedOut = now - pooled.since >= settings.idleTimeout;
        lifecycle.destroy(place, timedOut ? DestroyReason.IDLE_TIMEOUT : DestroyReason.SURPLUS);
      } else {
        lifecycle.validate(place);
      }
      return true;
    }
  }
}
