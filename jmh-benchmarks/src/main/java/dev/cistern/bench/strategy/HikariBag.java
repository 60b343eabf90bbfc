package dev.cistern.bench.strategy;

import com.zaxxer.hikari.util.ConcurrentBag;
import dev.cistern.pool.PooledObjectFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/** The collection inside HikariCP, without the clock reads and proxies that the pool adds. */
final class HikariBag implements Contender.Polling<HikariBag.Entry> {
  private static final long MAX_WAIT_MILLIS = PoolSpec.MAX_WAIT.toMillis();

  private final ConcurrentBag<Entry> bag = new ConcurrentBag<>(waiting -> {});

  static Contender<?> open(PoolSpec spec) throws Exception {
    HikariBag pool = new HikariBag();
    for (int i = 0; i < spec.size(); i++) {
      pool.bag.add(new Entry(spec.factory().makeObject()));
    }
    return spec.option() == Option.VALIDATOR
        ? new ValidatingAfterIdle(pool, spec.factory())
        : CallersHooks.around(pool, spec);
  }

  @Override
  public Entry borrow() throws InterruptedException, TimeoutException {
    Entry entry = bag.borrow(MAX_WAIT_MILLIS, TimeUnit.MILLISECONDS);
    if (entry == null) {
      throw new TimeoutException("A borrower starved");
    }
    return entry;
  }

  @Override
  public @Nullable Entry tryBorrow() throws InterruptedException {
    return bag.borrow(0, TimeUnit.MILLISECONDS);
  }

  @Override
  public Item item(Entry entry) {
    return entry.item;
  }

  @Override
  public void release(Entry entry) {
    bag.requite(entry);
  }

  /** Reads the clock on each borrow and return, as HikariCP does to know when to validate. */
  private record ValidatingAfterIdle(HikariBag pool, PooledObjectFactory<Item> hooks)
      implements Contender<Entry> {
    private static final long TRUSTED_NANOS = PoolSpec.VALIDATE_AFTER_IDLE.toNanos();

    @Override
    public Entry borrow() throws Exception {
      Entry entry = pool.borrow();
      if (System.nanoTime() - entry.returnedAt > TRUSTED_NANOS
          && !hooks.validateObject(entry.item)) {
        throw new IllegalStateException("An object failed validation");
      }
      return entry;
    }

    @Override
    public Item item(Entry entry) {
      return entry.item;
    }

    @Override
    public void release(Entry entry) {
      entry.returnedAt = System.nanoTime();
      pool.release(entry);
    }
  }

  static final class Entry implements ConcurrentBag.IConcurrentBagEntry {
    private static final AtomicIntegerFieldUpdater<Entry> STATE =
        AtomicIntegerFieldUpdater.newUpdater(Entry.class, "state");

    private final Item item;
    private volatile int state;
    private long returnedAt = System.nanoTime();

    // HikariCP's own entries are too large to share a cache line, so these must not either.
    long pad1, pad2, pad3, pad4, pad5, pad6, pad7;

    Entry(Item item) {
      this.item = item;
    }

    @Override
    public boolean compareAndSet(int expected, int next) {
      return STATE.compareAndSet(this, expected, next);
    }

    @Override
    public void setState(int next) {
      state = next;
    }

    @Override
    public int getState() {
      return state;
    }
  }
}
