package dev.cistern;

import static dev.cistern.Waits.eventually;
import static dev.cistern.Waits.failureOf;
import static dev.cistern.Waits.race;
import static dev.cistern.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.pool.DestroyReason;
import dev.cistern.pool.Lease;
import dev.cistern.pool.PoolClosedException;
import dev.cistern.pool.PoolStats;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Leases, and who owns an object. */
class LendingContractTest extends Contract {
  @Test
  void makesAnObjectOnDemandAndLendsItAgain() {
    openEmpty(4);
    Lease<Thing> first = take();
    Thing thing = first.get();
    assertThat(lender.stats()).returns(1, PoolStats::active).returns(0, PoolStats::idle);
    first.close();
    assertThat(lender.stats()).returns(0, PoolStats::active).returns(1, PoolStats::idle);
    assertThat(take().get()).isSameAs(thing);
    assertThat(factory.calls(Hook.MAKE)).isEqualTo(1);
    assertThat(lender.stats().loans() - before.loans()).isEqualTo(2);
  }

  @Test
  void lendsEveryObjectOnceAndThenMakesBorrowersWait() {
    List<Thing> things = open(9);
    assertThat(take(lender, 9)).extracting(Lease::get).containsExactlyInAnyOrderElementsOf(things);
    assertStillWaiting(queue());
    assertThat(lender.stats()).returns(9, PoolStats::total).returns(9, PoolStats::maxTotal);
  }

  @Test
  void readsTheClockOnlyInLightUseIfNothingCanGoStale() {
    config.validateAfterIdle(FOREVER);
    open(1);
    long reads = ticker.reads();
    take().close();
    assertThat(ticker.reads() > reads).isEqualTo(use == Use.LIGHT);
  }

  @Test
  void secondCloseAfterANewLoanDoesNothing() {
    open(1);
    Lease<Thing> stale = take();
    stale.close();
    Lease<Thing> current = take();
    factory.forgetCalls();

    stale.close();

    assertThat(current.get().hooks).isEmpty();
    assertStillWaiting(queue());
  }

  @Test
  void staleLeaseCannotDestroyTheNextHoldersObject() {
    open(1);
    Lease<Thing> stale = take();
    stale.close();
    stale.invalidate();
    Lease<Thing> current = take();
    stale.invalidate();

    assertThat(destroyed(DestroyReason.INVALIDATED)).isZero();
    assertThat(current.get().destroyed).isFalse();
  }

  @Test
  void exactlyOneOfARacingReturnAndInvalidateWins() {
    open(1);
    for (int round = 0; round < 10; round++) {
      Lease<Thing> lease = take();
      Thing thing = lease.get();
      factory.forgetCalls();
      race(lease::close, lease::invalidate);
      assertThat(settle().idle()).isEqualTo(thing.destroyed ? 0 : 1);
      assertThat(thing.hooks).hasSize(thing.destroyed || factory.hasLoanHooks ? 1 : 0);
    }
  }

  @Test
  void brokenObjectNeverReachesTheNextUser() {
    Thing broken = open(1).get(0);
    Lease<Thing> lease = take();
    lease.invalidate();
    lease.close();

    assertThat(take().get()).isNotSameAs(broken);
    assertThat(destroyed(DestroyReason.INVALIDATED)).isEqualTo(1);
    assertThatIllegalStateException().isThrownBy(lease::get).withMessageContaining(name);
  }

  @Test
  void tryBorrowTakesAReadyObjectAndNeverQueues() {
    Thing thing = open(1).get(0);
    assertThat(watch(lender.tryBorrow().orElseThrow()).get()).isSameAs(thing);
    assertThat(lender.tryBorrow()).isEmpty();
    assertThat(lender.stats()).returns(0, PoolStats::waiting).returns(0L, PoolStats::timeouts);
  }

  @Test
  void tryBorrowThatMissesStartsReadyingOneObject() {
    openEmpty(4);
    Gate make = factory.gateOnce(Hook.MAKE);
    assertThat(lender.tryBorrow()).isEmpty();
    assertThat(lender.tryBorrow()).isEmpty();
    make.open();
    awaitIdle(1);
    assertThat(lender.tryBorrow().map(this::watch)).isPresent();
  }

  @Test
  void useReturnsTheResultAndTheObject() {
    Thing thing = open(1).get(0);
    assertThat(resultOf(this.<String>use(Thing::toString))).isEqualTo(thing.toString());
    assertThat(resultOf(this.<String>use(lent -> null))).isNull();
    assertThat(lender.stats().idle()).isEqualTo(1);
  }

  @Test
  void useDestroysTheObjectWhenTheWorkThrows() {
    Thing thing = open(1).get(0);
    assertThat(
            failureOf(
                use(
                    lent -> {
                      throw boom;
                    })))
        .isSameAs(boom);
    awaitDestroyed(thing);
  }

  @Test
  void useKeepsTheObjectWhenTheFactorySaysThatItIsReusable() {
    Thing thing = open(1).get(0);
    assertThat(
            failureOf(
                use(
                    lent -> {
                      throw new ScriptedFactory.Harmless();
                    })))
        .isInstanceOf(ScriptedFactory.Harmless.class);
    assertThat(take().get()).isSameAs(thing);
  }

  @Test
  void clearIdleLeavesLentObjectsAlone() {
    open(3);
    Lease<Thing> lease = take();
    Thing lent = lease.get();
    managed.clearIdle();
    assertThat(destroyed(DestroyReason.RETIRED)).isEqualTo(2);
    lease.close();
    assertThat(take().get()).isSameAs(lent);
  }

  @Test
  void retireAllDestroysIdleObjectsNowAndLentOnesOnReturn() {
    List<Thing> old = open(3);
    Lease<Thing> lease = take();
    managed.retireAll();
    assertThat(destroyed(DestroyReason.RETIRED)).isEqualTo(2);
    assertThat(lease.get().destroyed).isFalse();
    lease.close();
    assertThat(destroyed(DestroyReason.RETIRED)).isEqualTo(3);
    assertThat(take().get()).isNotIn(old);
  }

  @Test
  void retireAllAlsoCoversAnObjectThatIsBeingMade() {
    openEmpty(1);
    Gate make = factory.gateOnce(Hook.MAKE);
    Borrow borrow = queue();
    make.awaitArrival();
    managed.retireAll();
    make.open();
    assertThat(borrow.thing()).isNotNull();
    assertThat(destroyed(DestroyReason.RETIRED)).isEqualTo(1);
  }

  @Test
  void shrinkingTakesEffectOnReturnAndGrowingWakesWaiters() {
    open(4);
    List<Lease<Thing>> held = take(lender, 4);
    Borrow first = queue();
    resize(0, 1);
    held.subList(0, 3).forEach(Lease::close);
    assertThat(destroyed(DestroyReason.SURPLUS)).isEqualTo(3);
    assertStillWaiting(first);

    Borrow second = queue();
    resize(0, 8);
    assertThat(first.thing()).isNotSameAs(second.thing());
    assertThat(settle()).returns(3, PoolStats::total).returns(8, PoolStats::maxTotal);
  }

  @Test
  void shrinkingDestroysIdleObjectsAtOnce() {
    open(4);
    resize(0, 1);
    assertThat(destroyed(DestroyReason.SURPLUS)).isEqualTo(3);
  }

  @Test
  void repeatedMissesSeeEveryChange() {
    open(1);
    Lease<Thing> held = take();
    Runnable missTwice =
        () ->
            assertThat(List.of(lender.tryBorrow(), lender.tryBorrow())).allMatch(Optional::isEmpty);
    missTwice.run();
    held.close();
    assertThat(held.isOpen()).isFalse();
    assertThat(watch(lender.tryBorrow().orElseThrow()).isOpen()).isTrue();
    missTwice.run();
    resize(0, 2);
    assertThat(managed.maxTotal()).isEqualTo(2);
    eventually(() -> assertThat(lender.tryBorrow().map(this::watch)).isPresent());
    missTwice.run();
    var unused = managed.shutdown();
    assertThatThrownBy(lender::tryBorrow).isInstanceOf(PoolClosedException.class);
  }
}
