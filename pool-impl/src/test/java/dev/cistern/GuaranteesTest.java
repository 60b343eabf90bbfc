package dev.cistern;

import static dev.cistern.Waits.eventually;
import static dev.cistern.Waits.inThread;
import static dev.cistern.Waits.race;
import static dev.cistern.Waits.resultOf;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.cistern.pool.DestroyReason;
import dev.cistern.pool.Lease;
import dev.cistern.pool.ObjectCreationException;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolListener;
import dev.cistern.pool.PoolStats;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** The guarantees that the manual lists, in its order. For the last, see {@link FootprintTest}. */
class GuaranteesTest extends Contract {
  @Test
  void objectHasOneHolderAndItsReturnHappensBeforeItsNextLoan() {
    List<Thing> things = open(2);
    race(
        4,
        () -> {
          for (int i = 0; i < 250; i++) {
            try (Lease<Thing> lease = take()) {
              lease.get().uses++;
            }
          }
        });
    assertThat(things.get(0).uses + things.get(1).uses).isEqualTo(1000);
    assertThat(lender.stats().loans() - before.loans()).isEqualTo(1000);
  }

  @Test
  void liveObjectsStayWithinTheCapAndEachIsDestroyedOnce() {
    open(2);
    race(
        4,
        () -> {
          for (int i = 0; i < 10; i++) {
            take().invalidate();
          }
        });
    managed.close();
    assertThat(factory.peak()).isEqualTo(2);
    assertThat(factory.made)
        .hasSizeGreaterThanOrEqualTo(40)
        .allSatisfy(thing -> assertThat(thing.hooks).containsOnlyOnce(Hook.DESTROY));
  }

  @Test
  void leaseBelongsToOneLoanWhichAnyThreadMayEnd() {
    Thing thing = open(1).get(0);
    Lease<Thing> first = take();
    resultOf(inThread(first::close));
    Lease<Thing> second = take();
    first.close();
    first.invalidate();
    assertThatIllegalStateException()
        .isThrownBy(first::get)
        .withMessageContaining("closed or invalidated");
    assertThat(second.get()).isSameAs(thing);
    assertThat(settle()).returns(1, PoolStats::active).returns(0L, PoolStats::destroyed);
  }

  @Test
  void nobodyWaitsForWhatTheyCouldHaveEvenIfTimeStandsStill() {
    open(3);
    List<Lease<Thing>> held = take(lender, 3);
    List<Borrow> waiters = List.of(queue(), queue(), queue(), queue());
    race(held.get(0)::close, held.get(1)::close, held.get(2)::invalidate, () -> resize(0, 4));
    assertThat(waiters).extracting(Borrow::thing).doesNotHaveDuplicates();
  }

  @Test
  void hookOrListenerThatThrowsOrHangsCostsOnlyItsOwnObject() throws InterruptedException {
    config.idleTimeout(ofSeconds(1));
    open(3);
    Gate listenerGate = factory.newGate();
    managed.addListener(onDestroyed(listenerGate::pass));
    managed.addListener(
        onDestroyed(
            () -> {
              throw new AssertionError("from a listener");
            }));
    RecordedEvents events = listen();
    Gate destroy = factory.gateOnce(Hook.DESTROY);
    take().invalidate();
    destroy.awaitArrival();

    factory.failAlways(Hook.DESTROY, new InterruptedException());
    take().invalidate();
    cycle(lender, 2);
    try (ObjectPool<Object> other = Cistern.pool(Object::new)) {
      assertThat(other.borrowObject()).satisfies(other::returnObject);
    }
    eventually(
        () -> {
          advance(ofSeconds(1));
          assertThat(events.all()).filteredOn(event -> event.endsWith("IDLE_TIMEOUT")).hasSize(2);
        });
    assertThat(managed.isClosed()).isFalse();
  }

  private static PoolListener onDestroyed(Runnable action) {
    return new PoolListener() {
      @Override
      public void onDestroyed(Object key, DestroyReason reason) {
        action.run();
      }
    };
  }

  @Test
  void makingDestroyingAndValidatingAfterIdlenessStayOffTheBorrowersThread() {
    open(1).get(0).broken = true;
    advance(ofSeconds(2));
    take();
    assertThat(List.of(Hook.VALIDATE, Hook.DESTROY, Hook.MAKE))
        .extracting(factory::lastThreadName)
        .allMatch(thread -> thread.startsWith(name + "-worker-"));
  }

  @Test
  void failedMakeFailsAWaiterAtOnceOnlyIfThereIsNoObject() {
    open(2);
    Lease<Thing> last = take();
    managed.clearIdle();
    factory.failAlways(Hook.MAKE, boom);
    Borrow patient = queue();
    settle();
    assertStillWaiting(patient);
    last.close();
    patient.lease().invalidate();

    settle();
    advance(BACK_OFF);
    assertThat(start().failure())
        .isInstanceOf(ObjectCreationException.class)
        .cause()
        .isSameAs(boom);
  }

  @Test
  void borrowThatIsGivenUpLeavesNothingBehind() {
    Thing thing = open(1).get(0);
    Lease<Thing> held = take();
    Borrow quitter = queue(ofSeconds(1));
    Borrow next = queue();
    quitter.giveUp();
    assertThat(quitter.failure())
        .isInstanceOf(
            style == Style.ASYNC ? CancellationException.class : InterruptedException.class);
    awaitWaiting(lender, 1);
    advance(ofSeconds(1));
    held.close();
    assertThat(next.thing()).isSameAs(thing);
    assertThat(lender.stats().timeouts()).isZero();
  }

  @Test
  void noMonitorIsHeldAroundAHookOrAWait() {
    factory.hasLoanHooks = true;
    config.testOnBorrow(true);
    openEmpty(1);
    List<Integer> monitorsHeld = new CopyOnWriteArrayList<>();
    for (Hook hook : Hook.values()) {
      factory.once(hook, () -> monitorsHeld.add(monitorsOf(Thread.currentThread())));
    }
    take().close();
    Lease<Thing> held = take();
    Borrow waiter = queue(lender, Style.BLOCKING, null);
    eventually(() -> assertThat(waiter.thread().getState()).isEqualTo(Thread.State.TIMED_WAITING));
    monitorsHeld.add(monitorsOf(waiter.thread()));
    held.invalidate();
    waiter.finish();
    assertThat(monitorsHeld).hasSize(Hook.values().length + 1).containsOnly(0);
  }

  @SuppressWarnings("deprecation") // Its replacement, threadId, needs Java 19.
  private static int monitorsOf(Thread thread) {
    long[] ids = {thread.getId()};
    return ManagementFactory.getThreadMXBean()
        .getThreadInfo(ids, true, false)[0]
        .getLockedMonitors()
        .length;
  }
}
