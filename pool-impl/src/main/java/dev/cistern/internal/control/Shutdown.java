package dev.cistern.internal.control;

import dev.cistern.internal.lending.Pooled;
import dev.cistern.internal.lending.Settings;
import dev.cistern.internal.lending.Slot;
import dev.cistern.internal.observe.Events;
import dev.cistern.internal.observe.Refusals;
import dev.cistern.internal.runtime.Background;
import dev.cistern.internal.runtime.Clock;
import dev.cistern.internal.runtime.CommandRunner;
import dev.cistern.internal.runtime.PoolFuture;
import dev.cistern.internal.runtime.Timers;
import dev.cistern.internal.runtime.UserCode;
import dev.cistern.pool.DestroyReason;
import java.util.concurrent.CompletableFuture;

/** Takes a pool from open, through a grace for its loans, to empty. */
final class Shutdown<T> {
  /** Completes after the last object has been destroyed. */
  final CompletableFuture<Void> done;

  private final CommandRunner runner;
  private final Timers timers;
  private final Background background;
  private final Inventory<T> inventory;
  private final Queues<T> queues;
  private final WarmUps<T> warmUps;
  private final Jobs<T> jobs;
  private final Lifecycle<T> lifecycle;
  private final Leaks<T> leaks;
  private final Events events;
  private final Settings settings;
  private final Timers.Timer grace = new Timers.Timer(this::endGrace);
  private long graceEndsAt = Clock.NEVER;
  private boolean graceEnded;
  private boolean finished;

  Shutdown(
      CommandRunner runner,
      Timers timers,
      Background background,
      UserCode userCode,
      Inventory<T> inventory,
      Queues<T> queues,
      WarmUps<T> warmUps,
      Jobs<T> jobs,
      Lifecycle<T> lifecycle,
      Leaks<T> leaks,
      Events events,
      Settings settings) {
    this.done = new PoolFuture<>(userCode);
    this.runner = runner;
    this.timers = timers;
    this.background = background;
    this.inventory = inventory;
    this.queues = queues;
    this.warmUps = warmUps;
    this.jobs = jobs;
    this.lifecycle = lifecycle;
    this.leaks = leaks;
    this.events = events;
    this.settings = settings;
  }

  void begin() {
    if (!inventory.closing) {
      graceEndsAt = Clock.plus(runner.now(), settings.shutdownGrace);
      inventory.closing = true;
      resume();
    }
  }

  /** Does all that beginning takes. A repair does it again. */
  void resume() {
    background.setNeeded(true);
    for (Source<T> source : inventory.sources) {
      for (Tenant<T> tenant : source.tenants) {
        queues.refuseAll(tenant, Refusals.closed(tenant.lane.subject));
      }
      warmUps.fail(source, Refusals.closed(source.subject));
      timers.cancel(source.sweep);
      timers.cancel(source.retry);
      lifecycle.retireAll(source, DestroyReason.SHUTDOWN);
    }
    timers.set(grace, graceEnded || finished ? Clock.NEVER : graceEndsAt);
  }

  void endGrace() {
    timers.cancel(grace);
    for (Source<T> source : inventory.sources) {
      source.places.forEach(this::giveUpOn);
    }
    graceEnded = true;
  }

  private void giveUpOn(Place<T> place) {
    Slot<T> slot = place.slot();
    if (place.job != null) {
      jobs.timeOut(place.job);
    } else if (slot != null) {
      long stamp = slot.stamp();
      Pooled.Validation validation = slot.pooled.validation;
      if (validation != null) {
        jobs.abort(place, validation.call());
      } else if (Slot.isLent(stamp)) {
        leaks.report(slot, stamp);
        if (settings.config.destroyLentOnShutdown()) {
          leaks.seize(slot, stamp, DestroyReason.SHUTDOWN);
        }
      }
    }
  }

  /** Called after every command of a closing pool. */
  void proceed() {
    if (!finished && inventory.total.used() == 0) {
      timers.cancel(grace);
      runner.afterwards(() -> background.execute(() -> done.complete(null)));
      finished = true;
      events.closed();
    }
    if (finished || graceEnded) {
      background.close();
      timers.setAlarmAgain(); // One that was set for a cancelled timer would keep a thread alive.
    }
  }
}
