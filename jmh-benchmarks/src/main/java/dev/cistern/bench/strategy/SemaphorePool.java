package dev.cistern.bench.strategy;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The home-made pool that serves in order: a fair semaphore in front of a lock-free queue. */
final class SemaphorePool implements BareObjects, Contender.Polling<Item> {
  private final Queue<Item> idle = new ConcurrentLinkedQueue<>();
  private final Semaphore permits;

  static Contender<?> open(PoolSpec spec) throws Exception {
    return CallersHooks.around(new SemaphorePool(spec), spec);
  }

  private SemaphorePool(PoolSpec spec) throws Exception {
    permits = new Semaphore(spec.size(), true);
    for (int i = 0; i < spec.size(); i++) {
      idle.add(spec.factory().makeObject());
    }
  }

  @Override
  public Item borrow() throws InterruptedException {
    permits.acquire();
    return idle.remove();
  }

  @Override
  public @Nullable Item tryBorrow() {
    return permits.tryAcquire() ? idle.remove() : null;
  }

  @Override
  public void release(Item item) {
    idle.add(item);
    permits.release();
  }
}
