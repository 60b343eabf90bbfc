package dev.cistern;

import static dev.cistern.Waits.eventually;
import static dev.cistern.Waits.resultOf;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.pool.KeyedObjectPool;
import dev.cistern.pool.Lease;
import dev.cistern.pool.Lender;
import dev.cistern.pool.ManagedPool;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PoolStats;
import dev.cistern.pool.Quota;
import dev.cistern.pool.Share;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/**
 * One pool on a manual ticker and a scripted factory. After each test it checks that no object was
 * lost, shared, destroyed twice or made above the cap, and that the whole capacity can be borrowed.
 */
@Timeout(90)
abstract class PoolFixture {
  static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

  /** The longest that a waiting borrower is kept from a new attempt to make an object. */
  static final Duration BACK_OFF = ofMillis(100);

  private static final AtomicInteger NUMBERS = new AtomicInteger();
  private static final int MOST_FRESH_BORROWS = 64;

  final String name = "test" + NUMBERS.incrementAndGet();
  final ScriptedFactory factory = new ScriptedFactory();
  final ManualTicker ticker = new ManualTicker();
  final CapturedLog log = new CapturedLog(name);
  final PoolConfig.Builder config = PoolConfig.builder().name(name).ticker(ticker);
  final IOException boom = new IOException("boom");

  /** The pool under test, whatever its kind. */
  ManagedPool managed;

  private final Queue<Borrow> borrows = new ConcurrentLinkedQueue<>();
  private final Queue<Lease<Thing>> leases = new ConcurrentLinkedQueue<>();
  private Function<Integer, List<Lender<Thing>>> lendersOfEveryPlace;
  private final List<Share<Thing>> shares = new ArrayList<>();
  private final AtomicInteger highestCap = new AtomicInteger();

  @BeforeEach
  final void captureLog() {
    log.start();
  }

  final ObjectPool<Thing> openPool() {
    ObjectPool<Thing> pool = Cistern.pool(factory.forKey(null), config.build());
    manage(pool, places -> Collections.nCopies(places, pool));
    return pool;
  }

  final KeyedObjectPool<String, Thing> openKeyed(Quota forEveryKey) {
    return openKeyed(forEveryKey, Map.of());
  }

  final KeyedObjectPool<String, Thing> openKeyed(Quota forOtherKeys, Map<String, Quota> byKey) {
    KeyedObjectPool<String, Thing> pool =
        Cistern.keyedPool(factory::forKey, config.build(), forOtherKeys, byKey);
    manage(
        pool,
        places -> {
          List<Lender<Thing>> lenders = new ArrayList<>();
          byKey.forEach(
              (key, quota) ->
                  lenders.addAll(Collections.nCopies(quota.reserved(), pool.forKey(key))));
          while (lenders.size() < places) {
            lenders.add(pool.forKey("fresh" + lenders.size()));
          }
          return lenders;
        });
    return pool;
  }

  private void manage(ManagedPool pool, Function<Integer, List<Lender<Thing>>> lenders) {
    managed = pool;
    lendersOfEveryPlace = lenders;
    highestCap.set(config.build().maxTotal());
  }

  final Share<Thing> share(ObjectPool<Thing> pool, String tenant, Quota quota) {
    Share<Thing> share = pool.share(tenant, quota);
    shares.add(share);
    return share;
  }

  final void resize(int minIdle, int maxTotal) {
    highestCap.accumulateAndGet(maxTotal, Math::max);
    managed.resize(minIdle, maxTotal);
  }

  final RecordedEvents listen() {
    RecordedEvents events = new RecordedEvents();
    managed.addListener(events);
    return events;
  }

  final PoolStats stats() {
    return managed.stats();
  }

  /** Has a lease watched for a second holder, and closed after the test. */
  final Lease<Thing> watch(Lease<Thing> lease) {
    Lease<Thing> watched = new WatchedLease(lease, factory.violations);
    leases.add(watched);
    return watched;
  }

  /** Borrows an object that is sure to come. */
  Lease<Thing> take(Lender<Thing> lender) {
    return watch(resultOf(lender.borrowAsync()));
  }

  final List<Lease<Thing>> take(Lender<Thing> lender, int objects) {
    return IntStream.range(0, objects).mapToObj(i -> take(lender)).toList();
  }

  /** Borrows some objects together and gives them back, which leaves them idle. */
  final List<Thing> cycle(Lender<Thing> lender, int objects) {
    List<Lease<Thing>> taken = take(lender, objects);
    List<Thing> things = taken.stream().map(Lease::get).toList();
    taken.forEach(Lease::close);
    return things;
  }

  final Borrow start(Lender<Thing> lender, Style style, Duration maxWait) {
    Borrow borrow = new Borrow(lender, style, maxWait, this::watch);
    borrows.add(borrow);
    return borrow;
  }

  /** Starts a borrow that has to wait, and returns once it is in the queue. */
  final Borrow queue(Lender<Thing> lender, Style style, Duration maxWait) {
    int before = lender.stats().waiting();
    Borrow borrow = start(lender, style, maxWait);
    awaitWaiting(lender, before + 1);
    return borrow;
  }

  final Borrow queue(Lender<Thing> lender) {
    return queue(lender, Style.ASYNC, FOREVER);
  }

  static void awaitWaiting(Lender<Thing> lender, int waiters) {
    eventually(() -> assertThat(lender.stats().waiting()).as("waiting").isEqualTo(waiters));
  }

  /** Moves the time, and returns once the pool has started whatever fell due. */
  final void advance(Duration time) {
    managed.stats();
    ticker.jump(time);
    managed.stats();
  }

  /** Moves the time in steps, letting each step's makes and destroys finish. */
  final void pass(Duration time, Duration step) {
    for (long i = time.dividedBy(step); i > 0; i--) {
      advance(step);
      settle();
    }
  }

  /** Waits until no object is being made or destroyed, and returns the counts. */
  final PoolStats settle() {
    AtomicReference<PoolStats> settled = new AtomicReference<>();
    eventually(
        () -> {
          PoolStats stats = stats();
          assertThat(stats.total())
              .as("places taken in %s", stats)
              .isEqualTo(stats.active() + stats.idle());
          settled.set(stats);
        });
    return settled.get();
  }

  final void awaitIdle(int objects) {
    eventually(() -> assertThat(settle().idle()).as("idle").isEqualTo(objects));
  }

  static void awaitDestroyed(Thing thing) {
    eventually(() -> assertThat(thing.destroyed).as("%s is destroyed", thing).isTrue());
  }

  @AfterEach
  final void checkThatNothingWasLost() {
    try {
      factory.heal();
      if (managed != null) {
        checkPool();
      }
      assertThat(factory.violations).isEmpty();
      assertThat(log.at(Level.SEVERE)).extracting(LogRecord::getThrown).isEmpty();
    } finally {
      log.close();
    }
  }

  private void checkPool() {
    borrows.forEach(Borrow::giveUp);
    eventually(
        () -> {
          PoolStats stats = settle();
          assertThat(factory.made.size() - factory.destroyed())
              .as("made minus destroyed")
              .isEqualTo(stats.idle() + stats.active());
          assertThat(stats.created()).isEqualTo(factory.made.size());
          assertThat(stats.destroyed()).isEqualTo(factory.destroyed());
        });
    borrows.forEach(Borrow::finish);
    leases.forEach(Lease::close);
    eventually(
        () -> assertThat(settle()).returns(0, PoolStats::active).returns(0, PoolStats::waiting));
    if (!managed.isClosed()) {
      borrowWholeCapacity();
    }
    resultOf(managed.shutdown());
    assertThat(factory.destroyed()).as("destroyed").isEqualTo(factory.made.size());
    assertThat(factory.peak()).as("most objects alive").isLessThanOrEqualTo(highestCap.get());
  }

  private void borrowWholeCapacity() {
    shares.forEach(Share::close);
    ticker.jump(BACK_OFF);
    List<Lease<Thing>> fresh = new ArrayList<>();
    for (Lender<Thing> lender :
        lendersOfEveryPlace.apply(Math.min(stats().maxTotal(), MOST_FRESH_BORROWS))) {
      fresh.add(watch(resultOf(lender.borrowAsync(FOREVER))));
    }
    fresh.forEach(Lease::close);
  }
}
