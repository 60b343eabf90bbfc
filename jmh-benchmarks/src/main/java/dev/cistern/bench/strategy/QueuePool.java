package dev.cistern.bench.strategy;

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import org.jspecify.annotations.Nullable;

/** The pool that people write themselves: a blocking queue of objects. */
final class QueuePool implements BareObjects, Contender.Polling<Item> {
  private final BlockingQueue<Item> idle;

  static Contender<?> open(PoolSpec spec) throws Exception {
    return CallersHooks.around(new QueuePool(spec), spec);
  }

  private QueuePool(PoolSpec spec) throws Exception {
    idle = new ArrayBlockingQueue<>(spec.size(), spec.option() == Option.FIFO);
    for (int i = 0; i < spec.size(); i++) {
      idle.add(spec.factory().makeObject());
    }
  }

  @Override
  public Item borrow() throws InterruptedException {
    return idle.take();
  }

  @Override
  public @Nullable Item tryBorrow() {
    return idle.poll();
  }

  @Override
  public void release(Item item) {
    idle.add(item);
  }
}
