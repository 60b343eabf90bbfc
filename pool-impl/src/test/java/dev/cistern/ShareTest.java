package dev.cistern;

import static dev.cistern.Waits.eventually;
import static dev.cistern.Waits.failureOf;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.pool.Lease;
import dev.cistern.pool.Lender;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolClosedException;
import dev.cistern.pool.PoolStats;
import dev.cistern.pool.PoolTimeoutException;
import dev.cistern.pool.Quota;
import dev.cistern.pool.Share;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What tenants do to each other. */
class ShareTest extends PoolFixture {
  private ObjectPool<Thing> open(int maxTotal) {
    factory.hasLoanHooks = false;
    config.maxTotal(maxTotal);
    return openPool();
  }

  @Test
  void tenantAtItsMaximumWaitsWhileOthersAreServed() {
    ObjectPool<Thing> pool = open(4);
    Share<Thing> noisy = share(pool, "noisy", Quota.upTo(2));
    List<Lease<Thing>> held = take(noisy, 2);
    Borrow waiter = queue(noisy);
    cycle(share(pool, "quiet", Quota.upTo(2)), 2);
    assertThat(noisy.stats())
        .returns(2, PoolStats::active)
        .returns(1, PoolStats::waiting)
        .returns(2, PoolStats::maxTotal)
        .returns(2L, PoolStats::loans);
    held.get(0).close();
    assertThat(waiter.thing()).isNotNull();
    assertThat(stats().loans()).isEqualTo(5);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 200})
  void objectsMoveBetweenTenantsWithoutBeingRemade(int loans) {
    ObjectPool<Thing> pool = open(2);
    for (Lender<Thing> lender :
        List.of(share(pool, "a", Quota.upTo(2)), pool, share(pool, "b", Quota.upTo(2)))) {
      IntStream.range(0, loans).forEach(i -> cycle(lender, 2));
    }
    assertThat(settle()).returns(2L, PoolStats::created).returns(6L * loans, PoolStats::loans);
  }

  @ParameterizedTest
  @EnumSource
  void returnInHeavyUseReachesAnotherTenantsWaiter(Style style) {
    ObjectPool<Thing> pool = open(1);
    Share<Thing> busy = share(pool, "busy", Quota.upTo(1));
    IntStream.range(0, 200).forEach(i -> cycle(busy, 1));
    Lease<Thing> held = take(busy);
    Borrow waiter = queue(share(pool, "other", Quota.upTo(1)), style, null);
    held.close();
    assertThat(waiter.thing()).isNotNull();
  }

  @Test
  void reservationIsAvailableHoweverHardOthersPush() {
    ObjectPool<Thing> pool = open(4);
    Share<Thing> vip = share(pool, "vip", Quota.of(2, 3));
    take(pool, 2);
    queue(pool);
    queue(share(pool, "noisy", Quota.upTo(4)));
    cycle(vip, 2);
    take(vip, 2).forEach(Lease::invalidate);
    take(vip, 2);
    assertThat(settle().waiting()).isEqualTo(2);
  }

  @Test
  void tenantBurstsIntoTheCommonPartUpToItsMaximum() {
    ObjectPool<Thing> pool = open(5);
    Share<Thing> vip = share(pool, "vip", Quota.of(1, 3));
    take(vip, 3);
    queue(vip);
    take(pool, 2);
    assertThat(stats()).returns(5, PoolStats::active).returns(1, PoolStats::waiting);
  }

  @Test
  void reservationMadeInAFullPoolIsMetByTheFirstReturn() {
    ObjectPool<Thing> pool = open(2);
    List<Lease<Thing>> held = take(pool, 2);
    Borrow older = queue(pool);
    Borrow owner = queue(share(pool, "vip", Quota.of(1, 1)));
    held.get(0).close();
    assertThat(owner.thing()).isNotNull();
    assertThat(older.isDone()).isFalse();
  }

  @Test
  void idleObjectsAreSetAsideForANewReservation() {
    ObjectPool<Thing> pool = open(2);
    cycle(pool, 2);
    Share<Thing> vip = share(pool, "vip", Quota.of(1, 1));
    take(pool);
    assertThat(pool.tryBorrow()).isEmpty();
    assertThat(vip.tryBorrow().map(this::watch)).isPresent();
  }

  @Test
  void waitersOfDifferentTenantsAreServedOldestFirst() {
    ObjectPool<Thing> pool = open(1);
    Lease<Thing> held = take(pool);
    for (Borrow next :
        Stream.of("a", "b", "a", "c")
            .map(tenant -> queue(share(pool, tenant, Quota.upTo(1))))
            .toList()) {
      held.close();
      held = next.lease();
    }
    assertThat(stats().created()).isEqualTo(1);
  }

  @Test
  void closingAShareFailsItsWaitersFreesItsReservationAndLetsLoansRunOn() {
    ObjectPool<Thing> pool = open(3);
    RecordedEvents events = listen();
    Share<Thing> leaving = share(pool, "leaving", Quota.of(1, 1));
    Share<Thing> unused = share(pool, "unused", Quota.of(2, 2));
    Lease<Thing> held = take(leaving);
    Borrow own = queue(leaving);
    Borrow other = queue(pool);
    leaving.close();
    unused.close();

    assertThat(own.failure())
        .isInstanceOf(PoolClosedException.class)
        .hasMessageContaining("tenant 'leaving'");
    assertThat(other.thing()).isNotSameAs(held.get());
    held.close();
    assertThatThrownBy(leaving::borrow).isInstanceOf(PoolClosedException.class);
    assertThat(share(pool, "leaving", Quota.upTo(2))).isNotSameAs(leaving);
    eventually(() -> assertThat(events.all()).contains("keyRemoved leaving"));
  }

  @Test
  void contradictoryQuotasAreRefusedAtOnce() {
    ObjectPool<Thing> pool = open(4);
    Share<Thing> share = share(pool, "a", Quota.of(3, 4));
    assertThat(pool.share("a", Quota.of(3, 4)))
        .isSameAs(share)
        .returns("a", Share::tenant)
        .returns(Quota.of(3, 4), Share::quota);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> pool.share("a", Quota.upTo(4)))
        .withMessageContaining("tenant 'a' already has");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> pool.share("b", Quota.of(2, 2)))
        .withMessageContainingAll("(5)", "maxTotal (4)");
  }

  @Test
  void refusedResizeChangesNothing() {
    ObjectPool<Thing> pool = open(4);
    share(pool, "a", Quota.of(3, 4));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> resize(1, 2))
        .withMessageContaining("reservations");
    assertThat(settle()).returns(4, PoolStats::maxTotal).returns(0, PoolStats::total);
  }

  @Test
  void closedPoolGivesNoShare() {
    ObjectPool<Thing> pool = open(1);
    pool.close();
    assertThatThrownBy(() -> pool.share("a", Quota.upTo(1)))
        .isInstanceOf(PoolClosedException.class);
  }

  /** With a cost for each tenant in each event, this would take minutes. */
  @Test
  void manyTenantsTimeOutTogether() {
    config.maxTotal(1);
    ObjectPool<Thing> pool = openPool();
    take(pool);
    List<CompletableFuture<Lease<Thing>>> borrows =
        IntStream.range(0, 30_000)
            .mapToObj(i -> share(pool, "t" + i, Quota.upTo(1)).borrowAsync(ofSeconds(1)))
            .toList();
    ticker.jump(ofSeconds(1));
    assertThat(borrows).allMatch(borrow -> failureOf(borrow) instanceof PoolTimeoutException);
  }
}
