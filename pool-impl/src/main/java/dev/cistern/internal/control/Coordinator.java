package dev.cistern.internal.control;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.lending.Desk;
import dev.cistern.internal.lending.Lane;
import dev.cistern.internal.lending.Loans;
import dev.cistern.internal.lending.Registry;
import dev.cistern.internal.lending.Settings;
import dev.cistern.internal.lending.Slot;
import dev.cistern.internal.lending.Waiter;
import dev.cistern.internal.observe.Events;
import dev.cistern.internal.observe.Subject;
import dev.cistern.internal.runtime.Background;
import dev.cistern.internal.runtime.Clock;
import dev.cistern.internal.runtime.CommandRunner;
import dev.cistern.internal.runtime.Mishap;
import dev.cistern.internal.runtime.Timers;
import dev.cistern.internal.runtime.UserCode;
import dev.cistern.pool.PoolConfig;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Builds the parts of one pool, and turns what borrowers and returners tell it into commands. */
public final class Coordinator<T> implements Desk<T>, CommandRunner.Owner {
  private static final AtomicInteger POOL_NUMBERS = new AtomicInteger();
  private static final int TIMERS_PER_COMMAND = 128;

  static {
    StaticState.initialise();
  }

  public final Management<T> management;

  private final Background background;
  private final CommandRunner runner;
  private final Timers timers;
  private final Events events;
  private final Inventory<T> inventory;
  private final Worklist<T> worklist;
  private final Dispatcher<T> dispatcher;
  private final Admissions<T> admissions;
  private final Shutdown<T> shutdown;
  private final Repair<T> repair;

  /** Stands for a spell in which the only commands have been polls that missed. */
  private volatile @Nullable Object quietSpell;

  private boolean pollMissed;
  private boolean needsAlarm;

  /** Takes the class of the user's factory, or of the function that gives factories. */
  public Coordinator(PoolConfig config, Class<?> factory, Background.Factory backgrounds) {
    requireNonNull(config, "config");
    String name = config.name().orElseGet(() -> "cistern-" + POOL_NUMBERS.incrementAndGet());
    Settings settings = new Settings(config);
    Clock clock =
        new Clock(config.ticker(), config.ticker().equals(PoolConfig.builder().build().ticker()));
    Mishap mishap = new Mishap();
    Subject subject = Subject.ofPool(name, config);
    Registry<T> registry = new Registry<>();
    background = backgrounds.create(name, clock, mishap, this::onAlarm);
    runner = new CommandRunner(this, clock, mishap, background);
    timers = new Timers(background);
    events = new Events(subject, background);
    UserCode userCode =
        new UserCode(background, factory, config.hookExecutor(), config.callbackExecutor());
    Loans<T> loans = new Loans<>(settings, clock, mishap, this, userCode, events);

    // Each part is given the ones before it that it uses, so they cannot depend on each other.
    inventory = new Inventory<>(config);
    worklist = new Worklist<>(runner, timers, inventory, settings);
    Keys<T> keys = new Keys<>(timers, inventory, worklist, events);
    Census<T> census = new Census<>(runner, inventory, settings.sweepPeriod);
    Queues<T> queues = new Queues<>(runner, timers, inventory, worklist, events);
    Seating<T> seating = new Seating<>(runner, worklist, census);
    WarmUps<T> warmUps = new WarmUps<>(runner, inventory, worklist, userCode);
    Outages<T> outages =
        new Outages<>(runner, inventory, worklist, queues, warmUps, events, config.outage());
    Jobs<T> jobs =
        new Jobs<>(runner, timers, worklist, outages, userCode, background, events, settings);
    Lifecycle<T> lifecycle =
        new Lifecycle<>(
            runner, clock, worklist, seating, jobs, outages, warmUps, registry, events, settings);
    Supply<T> supply =
        new Supply<>(
            runner,
            timers,
            inventory,
            worklist,
            lifecycle,
            warmUps,
            config.maxConcurrentCreations());
    dispatcher =
        new Dispatcher<>(
            runner, timers, inventory, worklist, queues, seating, lifecycle, supply, loans);
    admissions =
        new Admissions<>(
            runner,
            timers,
            inventory,
            worklist,
            queues,
            census,
            jobs,
            supply,
            dispatcher,
            keys,
            events,
            settings.maxWaiters);
    Leaks<T> leaks = new Leaks<>(runner, census, lifecycle, registry, events, settings);
    Housekeeper<T> housekeeper =
        new Housekeeper<>(
            runner, clock, timers, inventory, worklist, census, jobs, lifecycle, leaks, keys,
            events, settings);
    shutdown =
        new Shutdown<>(
            runner,
            timers,
            background,
            userCode,
            inventory,
            queues,
            warmUps,
            jobs,
            lifecycle,
            leaks,
            events,
            settings);
    repair = new Repair<>(timers, inventory, worklist, queues, seating, jobs, admissions, keys);
    Shares<T> shares = new Shares<>(inventory, worklist, queues, seating, loans, events);
    management =
        new Management<>(
            subject,
            settings,
            runner,
            this::runDueTimers,
            userCode,
            loans,
            registry,
            events,
            inventory,
            worklist,
            keys,
            shares,
            census,
            warmUps,
            lifecycle,
            housekeeper,
            shutdown);
  }

  @Override
  public void join(Waiter<T> waiter) {
    runner.post(
        () -> {
          Tenant<T> missed = admissions.arrive(waiter);
          if (missed != null) {
            rememberMiss(missed, waiter);
          }
        });
  }

  /** A poll that finds nothing has started all that it could, so another would change nothing. */
  private void rememberMiss(Tenant<T> tenant, Waiter<T> waiter) {
    if (quietSpell == null || waiter.repeated) {
      quietSpell = new Object();
    }
    tenant.lane.lastMiss = quietSpell;
    pollMissed = true;
  }

  @Override
  public boolean wouldMissAgain(Lane<T> lane) {
    Object missedIn = lane.lastMiss;
    return missedIn != null && runner.isIdle() && missedIn == quietSpell;
  }

  @Override
  public void recheck(Waiter<T> waiter) {
    runner.post(() -> admissions.recheck(waiter));
  }

  @Override
  public void collect(Slot<T> slot) {
    runner.post(() -> dispatcher.collect(slot));
  }

  @Override
  public void noteIdle(Lane<T> lane) {
    runner.post(() -> worklist.addDonor(Tenant.of(lane)));
  }

  @Override
  public void requestSweep(Lane<T> lane) {
    runner.post(() -> worklist.sweepSoon(Tenant.of(lane).source));
  }

  @Override
  public void noteWorking(Lane<T> lane) {
    runner.post(
        () -> {
          Source<T> source = Tenant.of(lane).source;
          source.backOff.recover();
          worklist.review(source);
        });
  }

  private void onAlarm() {
    runner.postFromWorker(
        () -> {
          timers.alarmRang();
          runDueTimers();
          if (needsAlarm && !isAnybodyWaiting()) {
            background.setNeeded(false);
            needsAlarm = false;
          }
        });
  }

  /** If many are due, the alarm rings again for the rest, so that borrowers get a turn. */
  private void runDueTimers() {
    for (int i = 0; i < TIMERS_PER_COMMAND && timers.runNextDue(runner.now()); i++) {
      dispatcher.settle();
    }
  }

  private boolean isAnybodyWaiting() {
    return inventory.waiting > 0 || !inventory.warming.isEmpty() || inventory.closing;
  }

  @Override
  public void afterCommand() {
    dispatcher.settle();
    if (!pollMissed && quietSpell != null) {
      quietSpell = null;
    }
    pollMissed = false;
    if (!needsAlarm && isAnybodyWaiting()) {
      background.setNeeded(true);
      needsAlarm = true;
    }
    timers.setAlarm();
    if (inventory.closing) {
      shutdown.proceed();
    }
  }

  @Override
  public void repair(Throwable cause) {
    events.repairing(cause);
    pollMissed = false;
    repair.run();
    dispatcher.settle();
    if (inventory.closing) {
      shutdown.resume();
    }
    afterCommand();
  }
}
