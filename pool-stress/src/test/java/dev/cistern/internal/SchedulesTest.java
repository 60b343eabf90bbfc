package dev.cistern.internal;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.cistern.internal.pools.KeyedPool;
import dev.cistern.internal.pools.PlainPool;
import dev.cistern.pool.Lease;
import dev.cistern.pool.Lender;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PooledObjectFactory;
import dev.cistern.pool.Quota;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Particular orders of events that are hard to arrange with real threads. */
@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SchedulesTest {
  private static final PooledObjectFactory<Object> VALIDATING =
      new PooledObjectFactory<>() {
        @Override
        public Object makeObject() {
          return new Object();
        }

        @Override
        public boolean validateObject(Object object) {
          return true;
        }
      };

  private final ManualBackground background = new ManualBackground();
  private final PoolConfig.Builder config = PoolConfig.builder().ticker(background::now);

  @BeforeEach
  void watchForInternalErrors() {
    InternalErrors.watch();
  }

  @AfterEach
  void noInternalErrors() {
    InternalErrors.assertNone();
  }

  private PlainPool<Object> plain(int maxTotal) {
    return PlainPool.open(VALIDATING, config.maxTotal(maxTotal).build(), background);
  }

  private KeyedPool<String, Object> keyed(int maxTotal) {
    return KeyedPool.open(
        key -> VALIDATING, config.maxTotal(maxTotal).build(), Quota.upTo(8), Map.of(), background);
  }

  private <V> V finish(CompletableFuture<V> future) {
    background.runAll();
    assertThat(future).isCompleted();
    return future.join();
  }

  @Test
  void keyEvictsStaleObjectOfKeyThatIsValidatingAnother() {
    KeyedPool<String, Object> pool = keyed(2);
    finish(pool.warmUp("a", 2));
    background.pass(ofSeconds(2));
    CompletableFuture<Lease<Object>> first = pool.forKey("a").borrowAsync();
    CompletableFuture<Lease<Object>> second = pool.forKey("b").borrowAsync();
    finish(first);
    finish(second);
  }

  @Test
  void keyIsForgottenWhenItsOnlyWaiterLeavesAfterASweep() {
    KeyedPool<String, Object> pool = keyed(1);
    finish(pool.forKey("a").borrowAsync());
    CompletableFuture<Lease<Object>> waiter = pool.forKey("b").borrowAsync(ofSeconds(1));
    background.pass(ofSeconds(2));
    assertThat(waiter).isCompletedExceptionally();
    assertThat(pool.statsByKey()).containsOnlyKeys("a");
  }

  @Test
  void resizeBelowTheSharesReservationsChangesNothing() {
    PlainPool<Object> pool = plain(4);
    pool.share("a", Quota.of(3, 3));
    assertThatIllegalArgumentException().isThrownBy(() -> pool.resize(1, 2));
    background.pass(ofSeconds(1));
    assertThat(pool.stats().maxTotal()).isEqualTo(4);
    assertThat(pool.stats().total()).isZero();
  }

  @Test
  void hungDestroyOfAnotherTenantsObjectLeavesAReservationWhole() {
    PlainPool<Object> pool = plain(2);
    Lender<Object> owner = pool.share("owner", Quota.of(1, 1));
    finish(pool.borrowAsync()).invalidate();
    assertReservationSurvives(pool, owner, background.hangAll());
  }

  @Test
  void hungMakeForAnotherTenantLeavesAReservationWhole() {
    PlainPool<Object> pool = plain(2);
    Lender<Object> owner = pool.share("owner", Quota.of(1, 1));
    CompletableFuture<Lease<Object>> timedOut = pool.borrowAsync(ofMillis(10));
    Runnable unhang = background.hangAll();
    background.pass(ofMillis(10));
    assertThat(timedOut).isCompletedExceptionally();
    assertReservationSurvives(pool, owner, unhang);
  }

  private void assertReservationSurvives(
      Lender<Object> pusher, Lender<Object> owner, Runnable unhang) {
    CompletableFuture<Lease<Object>> pushing = pusher.borrowAsync();
    background.runAll();
    finish(owner.borrowAsync());
    unhang.run();
    finish(pushing);
  }

  @Test
  void warmUpOfAKeyIsLimitedByOtherKeysReservations() {
    KeyedPool<String, Object> pool =
        KeyedPool.open(
            key -> VALIDATING,
            config.maxTotal(5).build(),
            Quota.upTo(5),
            Map.of("owner", Quota.of(2, 2)),
            background);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> pool.warmUp("a", 4).isDone())
        .withMessageContaining("0 to 3");
    CompletableFuture<Void> warmUp = pool.warmUp("a", 3);
    pool.resize(0, 3);
    finish(warmUp);
  }

  @Test
  void warmUpsOfTwoKeysThatCannotBothFitDoNotWaitForEachOther() {
    KeyedPool<String, Object> pool =
        KeyedPool.open(
            key -> VALIDATING, config.maxTotal(8).build(), Quota.upTo(8), Map.of(), background);
    CompletableFuture<Void> first = pool.warmUp("a", 5);
    CompletableFuture<Void> second = pool.warmUp("b", 5);
    finish(first);
    assertThat(second).isCompletedExceptionally();
    assertThat(pool.stats().created()).isEqualTo(5);
  }

  @Test
  void housekeepingDoesNotUndoAWarmUpInProgress() {
    config.maxIdle(1).maxConcurrentCreations(1);
    PlainPool<Object> pool = plain(4);
    CompletableFuture<Void> warmUp = pool.warmUp(4);
    for (int i = 0; i < 4; i++) {
      background.jump(ofSeconds(1).toNanos()); // Each make outlasts a sweep.
      background.runOnce();
    }
    finish(warmUp);
    assertThat(pool.stats().created()).isEqualTo(4);
  }
}
