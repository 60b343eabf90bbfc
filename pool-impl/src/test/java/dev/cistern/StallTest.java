package dev.cistern;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.pool.Lease;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolTimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;

/** A thread that stops while it has the coordinator's role, here inside the ticker. */
class StallTest extends PoolFixture {
  private final AtomicReference<Gate> afterNextRead = new AtomicReference<>();

  private ObjectPool<Thing> openWithStalls(LongSupplier time) {
    Thread test = Thread.currentThread();
    config
        .maxTotal(1)
        .ticker(
            () -> {
              long now = time.getAsLong();
              Gate stall = Thread.currentThread() == test ? null : afterNextRead.getAndSet(null);
              if (stall != null) {
                stall.pass();
              }
              return now;
            });
    return openPool();
  }

  /** Returns once the coordinator has read the time and stopped. */
  private Gate stallCoordinator() {
    Gate gate = factory.newGate();
    stats();
    afterNextRead.set(gate);
    gate.awaitArrival(); // A ticker that is not the system's is read every few milliseconds.
    return gate;
  }

  @Test
  void blockingBorrowerKeepsItsOwnDeadline() {
    ObjectPool<Thing> pool = openWithStalls(System::nanoTime);
    take(pool);
    queue(pool, Style.ASYNC, ofHours(1));
    stallCoordinator();
    assertThatThrownBy(() -> pool.borrow(ofMillis(1))).isInstanceOf(PoolTimeoutException.class);
  }

  @Test
  void sweepThatStallsDoesNotTakeANewLoanForAnOldOne() throws InterruptedException {
    factory.hasLoanHooks = false;
    config.reclaimAfter(ofMillis(400)).validateAfterIdle(FOREVER);
    // The read that stalls is a sweep period ahead, so that a sweep follows it.
    ObjectPool<Thing> pool =
        openWithStalls(
            () -> ticker.getAsLong() + (afterNextRead.get() == null ? 0 : ofMillis(100).toNanos()));
    for (int i = 0; i < 200; i++) {
      pool.borrow().close();
    }
    Gate gate = stallCoordinator();
    ticker.jump(ofMillis(800));
    Lease<Thing> young = watch(pool.borrow());
    gate.open();
    pass(ofMillis(300), ofMillis(100));
    assertThat(young.isOpen()).isTrue();
  }
}
