package dev.cistern;

import static dev.cistern.Waits.collectGarbageUntil;
import static dev.cistern.Waits.eventually;
import static dev.cistern.Waits.failureOf;
import static dev.cistern.Waits.race;
import static dev.cistern.Waits.resultOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.pool.DestroyReason;
import dev.cistern.pool.KeyedObjectPool;
import dev.cistern.pool.Lease;
import dev.cistern.pool.Lender;
import dev.cistern.pool.PoolClosedException;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PoolExhaustedException;
import dev.cistern.pool.PoolListener;
import dev.cistern.pool.PoolStats;
import dev.cistern.pool.PooledObjectFactory;
import dev.cistern.pool.Quota;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What keys do to each other. */
class KeyedPoolTest extends PoolFixture {
  @Test
  void aClosedPoolRemembersNoNewKey() {
    KeyedObjectPool<String, Thing> closed =
        Cistern.keyedPool(
            key ->
                () -> {
                  throw new AssertionError("made after close");
                },
            PoolConfig.builder().build(),
            Quota.upTo(1));
    closed.close();

    assertThatThrownBy(closed.forKey("late")::borrow).isInstanceOf(PoolClosedException.class);
    assertThat(closed.statsByKey()).isEmpty();
  }

  @Test
  void eachKeyHasItsOwnFactoryLimitAndCounts() {
    KeyedObjectPool<String, Thing> pool = openKeyed(Quota.upTo(1), Map.of("big", Quota.upTo(3)));
    assertThat(take(pool.forKey("big"), 3)).allMatch(lease -> lease.get().key.equals("big"));
    assertThat(cycle(pool.forKey("a"), 1).get(0).key).isEqualTo("a");
    queue(pool.forKey("big"));

    assertThat(pool.stats("a")).map(PoolStats::created).contains(1L);
    assertThat(pool.stats("unknown")).isEmpty();
    assertThat(pool.statsByKey()).containsOnlyKeys("a", "big");
    assertThat(pool.statsByKey().get("a"))
        .returns(1, PoolStats::idle)
        .returns(1, PoolStats::maxTotal)
        .returns(1L, PoolStats::loans);
    assertThat(pool.statsByKey().get("big"))
        .returns(3, PoolStats::active)
        .returns(1, PoolStats::waiting);
    assertThat(stats())
        .returns(4, PoolStats::total)
        .returns(4L, PoolStats::loans)
        .returns(8, PoolStats::maxTotal);
  }

  @ParameterizedTest
  @CsvSource({
    "true, BLOCKING, 1",
    "false, BLOCKING, 1",
    "false, ASYNC, 1",
    "false, BLOCKING, 200",
    "false, ASYNC, 200"
  })
  void capacityFreedUnderOneKeyReachesAnother(boolean invalidate, Style style, int earlierLoans) {
    factory.hasLoanHooks = false;
    config.maxTotal(2);
    KeyedObjectPool<String, Thing> pool = openKeyed(Quota.upTo(2));
    IntStream.range(0, earlierLoans).forEach(i -> cycle(pool.forKey("a"), 2));
    Lease<Thing> held = take(pool.forKey("a"), 2).get(0);
    Borrow waiter = queue(pool.forKey("b"), style, null);
    (invalidate ? (Runnable) held::invalidate : (Runnable) held::close).run();
    assertThat(waiter.thing().key).isEqualTo("b");
  }

  @Test
  void clearDestroysOneKeysIdleObjectsAndTheirPlacesReachAWaiter() {
    config.maxTotal(2);
    KeyedObjectPool<String, Thing> pool = openKeyed(Quota.upTo(2));
    cycle(pool.forKey("a"), 2);
    pool.clear("unknown");
    assertThat(stats().idle()).isEqualTo(2);
    Gate destroy = factory.gateAlways(Hook.DESTROY);
    pool.clear("a");
    Borrow waiter = queue(pool.forKey("b"));
    destroy.open();
    assertThat(waiter.thing().key).isEqualTo("b");
    assertThat(settle().destroyed(DestroyReason.RETIRED)).isEqualTo(2);
  }

  @Test
  void oneUnmetRequestEvictsOneIdleObject() {
    KeyedObjectPool<String, Thing> pool = openKeyed(Quota.upTo(8));
    cycle(pool.forKey("a"), 8);
    take(pool.forKey("b"), 2);
    assertThat(settle())
        .returns(6, PoolStats::idle)
        .returns(2L, stats -> stats.destroyed(DestroyReason.EVICTED));
  }

  @Test
  void tryBorrowThatMissesMakesRoomForItsKey() {
    config.maxTotal(1);
    KeyedObjectPool<String, Thing> pool = openKeyed(Quota.upTo(1));
    cycle(pool.forKey("a"), 1);
    assertThat(pool.forKey("b").tryBorrow()).isEmpty();
    eventually(() -> assertThat(pool.forKey("b").stats().idle()).isEqualTo(1));
  }

  @Test
  void fullKeyBlocksNoOtherAndWaiterLimitsArePerKey() {
    config.maxTotal(4).maxWaiters(100);
    KeyedObjectPool<String, Thing> pool = openKeyed(Quota.upTo(1));
    take(pool.forKey("a"));
    IntStream.range(0, 100).forEach(i -> start(pool.forKey("a"), Style.ASYNC, null));
    assertThat(failureOf(pool.forKey("a").borrowAsync()))
        .isInstanceOf(PoolExhaustedException.class)
        .hasMessageContaining("key 'a'");
    assertThat(take(pool.forKey("b")).get().key).isEqualTo("b");
    queue(pool.forKey("b"));
  }

  @Test
  void waitersOfDifferentKeysAreServedOldestFirst() {
    config.maxTotal(1);
    KeyedObjectPool<String, Thing> pool = openKeyed(Quota.upTo(1));
    Lease<Thing> held = take(pool.forKey("a"));
    for (Borrow next :
        Stream.of("b", "a", "c", "c", "b").map(key -> queue(pool.forKey(key))).toList()) {
      held.close();
      held = next.lease();
    }
    assertThat(stats().waiting()).isZero();
  }

  @Test
  void reservationIsAvailableHoweverHardOthersPushAndIsNeverEvicted() {
    config.maxTotal(4);
    KeyedObjectPool<String, Thing> pool = openKeyed(Quota.upTo(4), Map.of("vip", Quota.of(2, 3)));
    List<Lease<Thing>> noisy = take(pool.forKey("noisy"), 2);
    Borrow pushy = queue(pool.forKey("noisy"));
    List<Thing> reserved = cycle(pool.forKey("vip"), 2);
    assertThat(settle().waiting()).isEqualTo(1);
    assertThat(take(pool.forKey("vip"), 2))
        .extracting(Lease::get)
        .containsExactlyInAnyOrderElementsOf(reserved);

    pushy.giveUp();
    noisy.forEach(Lease::close);
    take(pool.forKey("vip"));
    queue(pool.forKey("vip"));
  }

  @Test
  void deadKeyFailsItsOwnBorrowersAlone() {
    PooledObjectFactory<Object> dead =
        () -> {
          throw boom;
        };
    try (KeyedObjectPool<String, Object> pool =
        Cistern.keyedPool(
            key -> key.equals("dead") ? dead : Object::new, config.build(), Quota.upTo(2))) {
      resultOf(pool.warmUp("alive", 1));
      assertThat(failureOf(pool.forKey("dead").borrowAsync()))
          .hasMessageContaining("key 'dead'")
          .cause()
          .isSameAs(boom);
      resultOf(pool.warmUp("alive", 2));
    }
  }

  @Test
  void minIdleAppliesToEachKey() {
    config.minIdle(2);
    KeyedObjectPool<String, Thing> pool = openKeyed(Quota.upTo(4));
    resultOf(pool.warmUp("a", 1));
    resultOf(pool.warmUp("b", 3));
    awaitIdle(5);
  }

  @Test
  void unusedKeyIsForgottenAndAKeptLenderGoesOnWorking() {
    config.idleTimeout(ofSeconds(1));
    KeyedObjectPool<String, Thing> pool = openKeyed(Quota.upTo(1));
    RecordedEvents events = listen();
    Lender<Thing> kept = pool.forKey("a");
    cycle(kept, 1);
    pass(ofSeconds(2), ofMillis(250));
    assertThat(pool.statsByKey()).isEmpty();
    eventually(
        () -> assertThat(events.all()).endsWith("destroyed a: IDLE_TIMEOUT", "keyRemoved a"));

    Lease<Thing> held = take(pool.forKey("a"));
    Borrow waiter = queue(kept);
    held.close();
    assertThat(waiter.thing().key).isEqualTo("a");
    assertThat(stats()).returns(1, PoolStats::total).returns(3L, PoolStats::loans);
  }

  @Test
  void keysUsedOnceDisappearWithTheirMemory() {
    config.maxTotal(1000).idleTimeout(ofSeconds(1));
    try (KeyedObjectPool<Object, Object> pool =
        Cistern.keyedPool(key -> Object::new, config.build(), Quota.upTo(1))) {
      List<WeakReference<?>> sample = new ArrayList<>();
      for (int batch = 0; batch < 100; batch++) {
        List<Object> keys = Stream.generate(Object::new).limit(1000).toList();
        sample.add(new WeakReference<>(keys.get(batch)));
        keys.stream()
            .map(key -> pool.forKey(key).borrowAsync())
            .toList()
            .forEach(borrow -> resultOf(borrow).close());
        eventually(
            () -> {
              ticker.jump(ofSeconds(1));
              assertThat(pool.statsByKey().size()).isZero();
            });
      }
      assertThat(pool.stats().loans()).isEqualTo(100_000);
      collectGarbageUntil(() -> assertThat(sample).allMatch(reference -> reference.refersTo(null)));
    }
  }

  @Test
  void keyThatIsForgottenWhileInUseNeverHasTwoSetsOfObjects() {
    config.idleTimeout(ofMillis(4)).maxWait(FOREVER);
    KeyedObjectPool<String, Thing> pool = openKeyed(Quota.upTo(1));
    Lender<Thing> kept = pool.forKey("a");
    for (int round = 0; round < 20; round++) {
      AtomicInteger roles = new AtomicInteger();
      race(
          9,
          () -> {
            int role = roles.getAndIncrement();
            if (role == 0) {
              advance(ofMillis(10));
            } else {
              watch((role % 2 == 0 ? kept : pool.forKey("a")).borrow()).close();
            }
          });
      pool.clear("a");
      settle();
    }
    assertThat(factory.peak()).isEqualTo(1);
    assertThat(stats().loans()).isEqualTo(160);
  }

  @Test
  void impossibleQuotasAreRefusedAtOnce() {
    config.maxTotal(4);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> openKeyed(Quota.of(1, 2)))
        .withMessageContaining("listed");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> openKeyed(Quota.upTo(1), Map.of("a", Quota.of(3, 3), "b", Quota.of(2, 2))))
        .withMessageContainingAll("(5)", "maxTotal (4)");
    KeyedObjectPool<String, Thing> pool = openKeyed(Quota.upTo(1), Map.of("a", Quota.of(3, 3)));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> resize(0, 2))
        .withMessageContaining("reservations");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> resultOf(pool.warmUp("b", 2)))
        .withMessageContaining("key 'b'");
  }

  @Test
  void keyWithoutAFactoryGetsAClearErrorAndIsNotRemembered() {
    Map<String, PooledObjectFactory<Object>> factories = Map.of("known", Object::new);
    try (KeyedObjectPool<String, Object> pool =
        Cistern.keyedPool(factories::get, config.build(), Quota.upTo(1))) {
      assertThatThrownBy(() -> pool.forKey("wrong"))
          .hasMessageContaining("no factory for key 'wrong'");
      assertThatNullPointerException().isThrownBy(() -> pool.forKey(null)).withMessage("key");
      assertThat(pool.statsByKey()).isEmpty();
    }
  }

  @Test
  void evictsFromTheKeyThatHasBeenUnusedTheLongest() {
    config.maxTotal(3);
    KeyedObjectPool<String, Thing> pool = openKeyed(Quota.upTo(1));
    for (String key : List.of("a", "b", "c", "a", "d")) {
      advance(ofMillis(1));
      cycle(pool.forKey(key), 1);
    }
    assertThat(factory.made)
        .filteredOn(thing -> thing.destroyed)
        .extracting(thing -> thing.key)
        .containsExactly("b");
  }

  @Test
  void keyWhoseHashCodeBeginsToThrowHarmsNobody() throws InterruptedException {
    List<Object> key = new ArrayList<>(List.of("a"));
    try (KeyedObjectPool<Object, Object> pool =
        Cistern.keyedPool(any -> Object::new, config.build(), Quota.upTo(1))) {
      AtomicBoolean forgotten = new AtomicBoolean();
      pool.addListener(
          new PoolListener() {
            @Override
            public void onKeyRemoved(Object removed) {
              forgotten.set(true);
            }
          });
      List<Object> view = key.subList(0, 1);
      Lender<Object> kept = pool.forKey(view);
      kept.borrow().invalidate();
      key.add("b"); // From here on the view throws ConcurrentModificationException.
      eventually(
          () -> {
            ticker.jump(ofSeconds(1));
            assertThat(forgotten).isTrue();
          });
      kept.borrow().close();
      pool.forKey("c").borrow().close();
      assertThat(pool.stats().idle()).isEqualTo(2);
    }
  }
}
