package dev.cistern.internal.control;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.lending.Hooks;
import dev.cistern.internal.lending.Lane;
import dev.cistern.internal.lending.LaneLender;
import dev.cistern.internal.lending.Loans;
import dev.cistern.internal.lending.Registry;
import dev.cistern.internal.lending.Settings;
import dev.cistern.internal.observe.Events;
import dev.cistern.internal.observe.Jmx;
import dev.cistern.internal.observe.Subject;
import dev.cistern.internal.runtime.CommandRunner;
import dev.cistern.internal.runtime.PoolFuture;
import dev.cistern.internal.runtime.UserCode;
import dev.cistern.pool.DestroyReason;
import dev.cistern.pool.ManagedPool;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PoolListener;
import dev.cistern.pool.PoolStats;
import dev.cistern.pool.PooledObjectFactory;
import dev.cistern.pool.Quota;
import dev.cistern.pool.Share;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What users can do to a pool besides borrowing. Any thread may call these methods, and each has
 * taken effect when it returns.
 */
public final class Management<T> {
  public final Subject subject;
  public final Registry<T> registry;

  private final Settings settings;
  private final CommandRunner runner;
  private final Runnable dueTimers;
  private final UserCode userCode;
  private final Loans<T> loans;
  private final Events events;
  private final Inventory<T> inventory;
  private final Worklist<T> worklist;
  private final Keys<T> keys;
  private final Shares<T> shares;
  private final Census<T> census;
  private final WarmUps<T> warmUps;
  private final Lifecycle<T> lifecycle;
  private final Housekeeper<T> housekeeper;
  private final Shutdown<T> shutdown;
  private final AtomicBoolean closed = new AtomicBoolean();
  private volatile int maxTotal;
  private volatile @Nullable Jmx jmx;

  Management(
      Subject subject,
      Settings settings,
      CommandRunner runner,
      Runnable dueTimers,
      UserCode userCode,
      Loans<T> loans,
      Registry<T> registry,
      Events events,
      Inventory<T> inventory,
      Worklist<T> worklist,
      Keys<T> keys,
      Shares<T> shares,
      Census<T> census,
      WarmUps<T> warmUps,
      Lifecycle<T> lifecycle,
      Housekeeper<T> housekeeper,
      Shutdown<T> shutdown) {
    this.subject = subject;
    this.settings = settings;
    this.runner = runner;
    this.dueTimers = dueTimers;
    this.userCode = userCode;
    this.loans = loans;
    this.registry = registry;
    this.events = events;
    this.inventory = inventory;
    this.worklist = worklist;
    this.keys = keys;
    this.shares = shares;
    this.census = census;
    this.warmUps = warmUps;
    this.lifecycle = lifecycle;
    this.housekeeper = housekeeper;
    this.shutdown = shutdown;
    this.maxTotal = settings.config.maxTotal();
  }

  /**
   * Whatever is due happens first, so that the caller never sees a pool that is behind the time.
   */
  private <R> R call(Supplier<R> query) {
    return runner.call(
        () -> {
          dueTimers.run();
          return query.get();
        });
  }

  private void run(Runnable command) {
    call(
        () -> {
          command.run();
          return true;
        });
  }

  /** Makes the source of a key or, given null, of a plain pool. It is not yet in use. */
  public <L extends LaneLender<T>> L newSource(
      @Nullable Object key,
      PooledObjectFactory<T> factory,
      Quota quota,
      Function<Lane<T>, L> lenders) {
    Source<T> source =
        new Source<>(
            key == null ? subject : subject.forKey(key),
            new Hooks<>(factory, settings),
            quota,
            settings.config,
            inventory,
            loans,
            worklist,
            housekeeper::sweep);
    L lender = lenders.apply(source.common.lane);
    source.lender = lender;
    return lender;
  }

  /** Opens the pool with its first sources, all before anything else runs. */
  public void start(ManagedPool pool, List<? extends LaneLender<T>> first) {
    List<Source<T>> sources = first.stream().map(each -> Tenant.of(each.lane).source).toList();
    long reserved = sources.stream().mapToLong(source -> source.total.roomInReserve()).sum();
    inventory.total.checkCovers(maxTotal, reserved);
    if (settings.config.jmx()) {
      jmx = new Jmx(pool);
    }
    for (LaneLender<T> lender : first) {
      if (lender.lane.subject.key != null) {
        inventory.lendersByKey.put(lender.lane.subject.key, lender);
      }
    }
    runner.post(() -> sources.forEach(keys::adopt));
  }

  /** Returns the map of the keys that the pool remembers, which the caller only reads. */
  public Map<Object, LaneLender<T>> lendersByKey() {
    return inventory.lendersByKey;
  }

  /** Puts a key's new source to use unless the key has one, and returns the key's lender. */
  public LaneLender<T> addKey(Object key, LaneLender<T> fresh) {
    if (isClosed()) {
      return fresh; // Nothing would ever remove it, and it can only refuse.
    }
    Source<T> source = Tenant.of(fresh.lane).source;
    LaneLender<T> existing = inventory.lendersByKey.putIfAbsent(key, fresh);
    if (existing == null) {
      runner.post(() -> keys.adopt(source));
    }
    return existing == null ? fresh : existing;
  }

  public Share<T> openShare(
      Lane<T> common, String name, Quota quota, Function<Lane<T>, Share<T>> handles) {
    return call(() -> shares.open(Tenant.of(common).source, name, quota, handles));
  }

  public void closeShare(String name, Lane<T> lane) {
    run(() -> shares.close(name, Tenant.of(lane)));
  }

  public int maxTotal() {
    return maxTotal;
  }

  public PoolStats stats() {
    return call(() -> census.ofPool(subject));
  }

  public PoolStats stats(LaneLender<T> lender) {
    return call(() -> census.of(keys.find(lender)));
  }

  public List<Map.Entry<Object, PoolStats>> statsByKey() {
    return call(
        () -> {
          List<Map.Entry<Object, PoolStats>> stats = new ArrayList<>();
          for (Source<T> source : inventory.sources) {
            stats.add(Map.entry(requireNonNull(source.subject.key), census.of(source.common)));
          }
          return stats;
        });
  }

  public void addListener(PoolListener listener) {
    boolean wantsLoans = listener.wantsLoanEvents();
    run(() -> {}); // What was posted before this call is not news to the listener.
    events.add(listener, wantsLoans);
    if (wantsLoans) {
      run(() -> inventory.sources.forEach(housekeeper::timeAllLoans));
    }
  }

  public void removeListener(PoolListener listener) {
    run(() -> {});
    events.remove(listener);
  }

  public CompletableFuture<Void> warmUp(LaneLender<T> lender, int objects) {
    CompletableFuture<Void> done = new PoolFuture<>(userCode);
    int limit =
        call(
            () -> {
              Source<T> source = keys.tenantOf(lender).source;
              int reach = source.total.reach();
              if (objects >= 0 && objects <= reach) {
                warmUps.start(source, objects, done);
              }
              return reach;
            });
    if (objects < 0 || objects > limit) {
      String rule = ": a warm-up must be for 0 to " + limit + " objects, but is for " + objects;
      throw new IllegalArgumentException(lender.lane.subject.describe() + rule);
    }
    return done;
  }

  public void resize(int minIdle, int newMaxTotal) {
    // The builder has the rules and the wording.
    int maxIdle = Math.min(settings.maxIdle, newMaxTotal);
    PoolConfig.builder().maxTotal(newMaxTotal).minIdle(minIdle).maxIdle(maxIdle).build();
    run(
        () -> {
          inventory.resize(minIdle, newMaxTotal);
          maxTotal = newMaxTotal;
          warmUps.refuseThoseThatCannotFit();
          for (Source<T> source : inventory.sources) {
            source.spares.extra = 0;
            source.tenants.forEach(worklist::addDonor);
            worklist.sweepSoon(source);
          }
        });
  }

  public void clearIdle() {
    run(() -> inventory.sources.forEach(lifecycle::clearIdle));
  }

  public void clearIdle(LaneLender<T> lender) {
    run(() -> lifecycle.clearIdle(keys.find(lender).source));
  }

  public void retireAll() {
    run(() -> inventory.sources.forEach(each -> lifecycle.retireAll(each, DestroyReason.RETIRED)));
  }

  public boolean isClosed() {
    return closed.get();
  }

  /** When this returns, no new loan can begin. */
  public CompletableFuture<Void> shutdown() {
    boolean first = closed.compareAndSet(false, true);
    userCode.hurry(settings.shutdownGrace / 2);
    run(shutdown::begin);
    Jmx bean = jmx;
    if (first && bean != null) {
      bean.unregister();
    }
    return shutdown.done.copy();
  }

  public void close() {
    try {
      shutdown().get(settings.shutdownGrace, TimeUnit.NANOSECONDS);
    } catch (TimeoutException e) {
      run(shutdown::endGrace);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      throw new AssertionError("A shutdown never fails", e);
    }
  }
}
