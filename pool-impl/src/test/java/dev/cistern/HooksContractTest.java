package dev.cistern;

import static dev.cistern.Hook.ACTIVATE;
import static dev.cistern.Hook.DESTROY;
import static dev.cistern.Hook.MAKE;
import static dev.cistern.Hook.PASSIVATE;
import static dev.cistern.Hook.VALIDATE;
import static dev.cistern.Waits.inThread;
import static dev.cistern.Waits.resultOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.pool.DestroyReason;
import dev.cistern.pool.Lease;
import dev.cistern.pool.PoolStats;
import dev.cistern.pool.PoolTimeoutException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** When and where hooks run, and what follows when they fail. */
class HooksContractTest extends Contract {
  @Test
  void hooksRunInOrder() {
    factory.hasLoanHooks = true;
    config.testOnBorrow(true).testOnReturn(true);
    openEmpty(1);
    Lease<Thing> lease = take();
    Thing thing = lease.get();
    assertThat(thing.hooks).containsExactly(MAKE, ACTIVATE, VALIDATE);
    lease.close();
    managed.clearIdle();
    awaitDestroyed(thing);
    assertThat(thing.hooks).containsExactly(MAKE, ACTIVATE, VALIDATE, VALIDATE, PASSIVATE, DESTROY);
  }

  @Test
  void nothingIsValidatedByDefaultWithinASecond() {
    open(1);
    pass(ofMillis(750), ofMillis(250));
    cycle(lender, 1);
    assertThat(factory.calls(VALIDATE)).isZero();
  }

  @Test
  void testOnCreateValidatesEachObjectOnce() {
    config.testOnCreate(true);
    openEmpty(1);
    cycle(lender, 1);
    cycle(lender, 1);
    assertThat(factory.calls(VALIDATE)).isEqualTo(1);
  }

  @Test
  void testOnBorrowRunsOnTheCallersThreadOnlyIfItBlocks() {
    config.testOnBorrow(true);
    open(1);
    take();
    assertThat(factory.calls(VALIDATE)).isEqualTo(1);
    assertThat(factory.lastThread(VALIDATE) == Thread.currentThread())
        .isEqualTo(style == Style.BLOCKING);
  }

  @Test
  void hooksAfterALoanRunOnTheReturnersThread() {
    factory.hasLoanHooks = true;
    config.testOnReturn(true);
    open(1);
    start().lease().close();
    assertThat(List.of(factory.lastThread(VALIDATE), factory.lastThread(PASSIVATE)))
        .containsOnly(Thread.currentThread());
  }

  @Test
  void borrowSkipsObjectsThatFailTestOnBorrow() {
    config.testOnBorrow(true);
    List<Thing> dead = open(3);
    dead.forEach(thing -> thing.broken = true);
    assertThat(take().get()).isNotIn(dead);
    assertThat(destroyed(DestroyReason.VALIDATION_FAILED)).isEqualTo(3);
    assertThat(lender.stats())
        .returns(3L, PoolStats::validationFailures)
        .returns(0L, PoolStats::creationFailures)
        .returns(before.loans() + 1, PoolStats::loans);
  }

  @Test
  void borrowSkipsAnObjectWhoseActivationThrows() {
    factory.hasLoanHooks = true;
    Thing old = open(1).get(0);
    factory.failOnce(ACTIVATE, new AssertionError("from a hook"));
    assertThat(take().get()).isNotSameAs(old);
    assertThat(destroyed(DestroyReason.HOOK_FAILED)).isEqualTo(1);
  }

  @Test
  void objectIdleForTooLongIsValidatedOnceBeforeItsNextLoan() {
    Thing thing = open(1).get(0);
    advance(ofMillis(1001));
    assertThat(cycle(lender, 1)).containsExactly(thing);
    assertThat(cycle(lender, 1)).containsExactly(thing);
    assertThat(factory.calls(VALIDATE)).isEqualTo(1);
  }

  @Test
  void coldObjectsThatDiedNeverReachABurst() {
    config.validateAfterIdle(ofMillis(100));
    List<Thing> dead = open(5);
    dead.forEach(thing -> thing.broken = true);
    pass(ofMillis(150), ofMillis(25));
    assertThat(take(lender, 5)).extracting(Lease::get).doesNotContainAnyElementsOf(dead);
  }

  @Test
  void longLoanIsNotIdleness() {
    open(1);
    Lease<Thing> lease = take();
    pass(ofSeconds(2), ofMillis(500));
    lease.close();
    take();
    assertThat(factory.calls(VALIDATE)).isZero();
  }

  @Test
  void deadlineCoversValidationAfterIdleness() {
    Thing thing = open(1).get(0);
    advance(ofSeconds(2));
    Gate validate = factory.gateOnce(VALIDATE);
    Borrow waiter = queue(ofMillis(200));
    validate.awaitArrival();
    advance(ofMillis(200));
    assertThat(waiter.failure()).isInstanceOf(PoolTimeoutException.class);
    validate.open();
    assertThat(take().get()).isSameAs(thing);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void objectUnderKeepAliveTestIsNotLentAndItsWaiterWakes(boolean passes) {
    config.keepAlive(ofMillis(500));
    Thing thing = open(1).get(0);
    thing.broken = !passes;
    Gate validate = factory.gateOnce(VALIDATE);
    advance(ofMillis(500));
    validate.awaitArrival();
    Borrow waiter = queue();
    assertStillWaiting(waiter);
    validate.open();
    assertThat(waiter.thing() == thing).isEqualTo(passes);
  }

  @Test
  void hungDestroyHoldsUpNeitherBorrowNorClose() {
    config.shutdownGrace(ofMillis(1));
    openEmpty(2);
    cycle(lender, 1).get(0).broken = true;
    Gate destroy = factory.gateOnce(DESTROY);
    advance(ofSeconds(2));
    assertThat(take().get().broken).isFalse();
    destroy.awaitArrival();

    Borrow beyondTheCap = queue(ofMillis(200));
    advance(ofMillis(200));
    assertThat(beyondTheCap.failure())
        .isInstanceOf(PoolTimeoutException.class)
        .hasMessageContaining("making or destroying=1");
    resultOf(inThread(managed::close));
  }

  @Test
  void destroyThatThrowsStillFreesThePlace() {
    Thing old = open(1).get(0);
    factory.failOnce(DESTROY, new AssertionError("from a hook"));
    take().invalidate();
    assertThat(take().get()).isNotSameAs(old);
  }
}
