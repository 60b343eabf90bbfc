package dev.cistern.bench.strategy;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import stormpot.Allocator;
import stormpot.Expiration;
import stormpot.Pool;
import stormpot.PoolBuilder;
import stormpot.PoolTap;
import stormpot.Pooled;
import stormpot.Slot;
import stormpot.Timeout;

/** Stormpot 3 or 4, whichever the build chose. What only version 4 has is called by reflection. */
final class StormpotPool implements Contender.Polling<Pooled<Item>> {
  private static final Timeout TIMEOUT = new Timeout(PoolSpec.MAX_WAIT);
  private static final boolean VERSION_4 = Pool.class.isInterface();

  private final Pool<Pooled<Item>> pool;
  private final PoolTap<Pooled<Item>> tap;

  static Contender<?> standard(PoolSpec spec) throws Exception {
    return CallersHooks.around(new StormpotPool(spec, builder(spec)), spec);
  }

  static Contender<?> tuned(PoolSpec spec) throws Exception {
    PoolBuilder<Pooled<Item>> builder = builder(spec);
    if (spec.option() == Option.VALIDATOR) {
      Expiration<Pooled<Item>> invalid =
          slot -> !spec.factory().validateObject(slot.getPoolable().object);
      builder.setExpiration(
          invalid.every(PoolSpec.VALIDATE_AFTER_IDLE.toMillis(), TimeUnit.MILLISECONDS));
    } else if (spec.option() != Option.LIFETIME) {
      // The default expiry reads the clock on every claim.
      builder.setExpiration(Expiration.never()).setBackgroundExpirationEnabled(false);
    }
    builder.setPreciseLeakDetectionEnabled(false);
    if (VERSION_4) {
      // Pads the slots, as version 3 always does.
      PoolBuilder.class
          .getMethod("setOptimizeForReducedMemoryUsage", boolean.class)
          .invoke(builder, false);
    }
    return CallersHooks.around(new StormpotPool(spec, builder), spec);
  }

  private static PoolBuilder<Pooled<Item>> builder(PoolSpec spec) {
    PoolBuilder<Pooled<Item>> builder =
        Pool.from(
            new Allocator<Pooled<Item>>() {
              @Override
              public Pooled<Item> allocate(Slot slot) throws Exception {
                return new Pooled<>(slot, spec.factory().makeObject());
              }

              @Override
              public void deallocate(Pooled<Item> pooled) {}
            });
    // A fork ends without closing its pool, so the allocator's thread must not keep it alive.
    ThreadFactory threads = builder.getThreadFactory();
    return builder
        .setSize(spec.size())
        .setThreadFactory(
            task -> {
              Thread thread = threads.newThread(task);
              thread.setDaemon(true);
              return thread;
            });
  }

  @SuppressWarnings("unchecked") // The reflected method returns a tap of the pool's own type.
  private StormpotPool(PoolSpec spec, PoolBuilder<Pooled<Item>> builder) throws Exception {
    pool = builder.build();
    tap =
        VERSION_4 && spec.virtualThreads()
            ? (PoolTap<Pooled<Item>>) Pool.class.getMethod("getVirtualThreadSafeTap").invoke(pool)
            : pool;
    while (pool.getManagedPool().getAllocationCount() < spec.size()) {
      TimeUnit.MILLISECONDS.sleep(1);
    }
  }

  @Override
  public Pooled<Item> borrow() throws InterruptedException, TimeoutException {
    Pooled<Item> pooled = tap.claim(TIMEOUT);
    if (pooled == null) {
      throw new TimeoutException("A borrower starved");
    }
    return pooled;
  }

  @Override
  public @Nullable Pooled<Item> tryBorrow() {
    return tap.tryClaim();
  }

  @Override
  public Item item(Pooled<Item> pooled) {
    return pooled.object;
  }

  @Override
  public void release(Pooled<Item> pooled) {
    pooled.release();
  }

  @Override
  public void close() {
    pool.shutdown();
  }
}
