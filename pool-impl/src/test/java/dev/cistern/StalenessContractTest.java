package dev.cistern;

import static dev.cistern.Waits.eventually;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.pool.DestroyReason;
import dev.cistern.pool.PoolStats;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Objects that go bad while they are idle, and validations that are slow to say so. */
class StalenessContractTest extends Contract {
  /** The ticker moves and the borrow follows at once, as after a pause of the whole process. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void nothingStaleOrExpiredIsLentBeforeTheNextSweep(boolean byLifetime) {
    config.validateAfterIdle(byLifetime ? FOREVER : ofSeconds(1));
    config.maxLifetime(byLifetime ? ofSeconds(2) : null);
    List<Thing> old = open(2);
    old.forEach(thing -> thing.broken = true);
    ticker.jump(ofSeconds(3));
    assertThat(take().get()).isNotIn(old);
  }

  @Test
  void objectInSteadyUseIsNotValidated() {
    open(1);
    for (int i = 0; i < 30; i++) {
      ticker.jump(ofMillis(100));
      take().close();
    }
    assertThat(factory.calls(Hook.VALIDATE)).isZero();
  }

  @Test
  void sparesThatWereDroppedAreNoFailureOfTheFactory() {
    config.testOnBorrow(true).minIdle(4);
    open(4);
    managed.retireAll();
    eventually(
        () -> assertThat(settle()).returns(4, PoolStats::idle).returns(8L, PoolStats::created));
    List.copyOf(factory.made).forEach(thing -> thing.broken = true);
    resize(0, 4);
    assertThat(take().get().broken).isFalse();
    assertThat(settle().creationFailures()).isZero();
  }

  @Test
  void silentIdleObjectsAreNotWaitedForWhileANewOneCanBeMade() {
    List<Thing> silent = open(8);
    resize(0, 20);
    advance(ofSeconds(2));
    Gate validate = factory.gateAlways(Hook.VALIDATE);
    Borrow waiter = queue();
    validate.awaitArrival();
    advance(ofMillis(50));
    assertThat(waiter.thing()).isNotIn(silent);
    assertThat(validate.arrivals()).isEqualTo(1);
  }

  @Test
  void atTheCapAnotherIdleObjectIsTriedBesideASilentOne() {
    List<Thing> idle = open(2);
    advance(ofSeconds(2));
    Gate validate = factory.gateOnce(Hook.VALIDATE);
    Borrow waiter = queue();
    validate.awaitArrival();
    advance(ofMillis(50));
    assertThat(waiter.thing()).isIn(idle);
  }

  @Test
  void validationThatNeverReturnsIsNotIdleAndIsAborted() {
    config.keepAlive(ofSeconds(1));
    Thing thing = open(1).get(0);
    Gate validate = factory.gateOnce(Hook.VALIDATE);
    factory.onAbort = validate::open;
    advance(ofSeconds(1));
    validate.awaitArrival();
    advance(ofMillis(29_999));
    assertThat(stats()).returns(0, PoolStats::idle).returns(1, PoolStats::total);
    assertThat(validate.wasInterrupted()).isFalse();
    advance(ofMillis(1));
    awaitDestroyed(thing);
    assertThat(destroyed(DestroyReason.VALIDATION_FAILED)).isEqualTo(1);
  }

  @Test
  void testOnBorrowInTheBackgroundIsAbortedToo() {
    config.testOnBorrow(true).validationTimeout(ofMillis(500));
    Thing thing = open(1).get(0);
    Gate validate = factory.gateOnce(Hook.VALIDATE);
    factory.onAbort = validate::open;
    Borrow borrow = start(lender, Style.ASYNC, FOREVER);
    validate.awaitArrival();
    advance(ofMillis(500));
    assertThat(borrow.thing()).isNotSameAs(thing);
  }

  @Test
  void testOnCreateIsAbortedToo() {
    config.testOnCreate(true).validationTimeout(ofMillis(500));
    openEmpty(1);
    Gate validate = factory.gateOnce(Hook.VALIDATE);
    factory.onAbort = validate::open;
    Borrow borrow = queue();
    validate.awaitArrival();
    advance(ofMillis(500));
    assertThat(borrow.failure()).hasMessageContaining("validationTimeout");
    assertThat(destroyed(DestroyReason.VALIDATION_FAILED)).isEqualTo(1);
  }

  @Test
  void objectThatIsMadeLateIsNotAborted() {
    config.creationTimeout(ofMillis(100));
    openEmpty(1);
    AtomicInteger aborts = new AtomicInteger();
    factory.onAbort = aborts::incrementAndGet;
    CountDownLatch making = new CountDownLatch(1);
    factory.once(
        Hook.MAKE,
        () -> {
          making.countDown();
          assertThatThrownBy(new CountDownLatch(1)::await).isInstanceOf(InterruptedException.class);
        });
    queue();
    eventually(() -> assertThat(making.getCount()).isZero());
    advance(ofMillis(100));
    awaitIdle(1);
    assertThat(aborts).hasValue(0);
  }
}
