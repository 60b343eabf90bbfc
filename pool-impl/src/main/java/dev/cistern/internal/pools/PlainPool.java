package dev.cistern.internal.pools;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.control.Coordinator;
import dev.cistern.internal.control.Management;
import dev.cistern.internal.lending.Lane;
import dev.cistern.internal.lending.LaneLender;
import dev.cistern.internal.lending.Pooled;
import dev.cistern.internal.lending.Slot;
import dev.cistern.internal.runtime.Background;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PoolStats;
import dev.cistern.pool.PooledObjectFactory;
import dev.cistern.pool.Quota;
import dev.cistern.pool.Share;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A pool with one factory: its common lender, the classic style, and shares. */
public final class PlainPool<T> extends LaneLender<T> implements ObjectPool<T>, Managed<T> {
  private static final int HINT_ROWS = 256;

  private final Management<T> management;

  private PlainPool(Lane<T> lane, Management<T> management) {
    super(lane, HINT_ROWS);
    this.management = management;
  }

  public static <T> PlainPool<T> open(
      PooledObjectFactory<T> factory, PoolConfig config, Background.Factory backgrounds) {
    requireNonNull(factory, "factory");
    Management<T> management =
        new Coordinator<T>(config, factory.getClass(), backgrounds).management;
    PlainPool<T> pool =
        management.newSource(
            null,
            factory,
            Quota.upTo(Integer.MAX_VALUE),
            lane -> new PlainPool<>(lane, management));
    management.start(pool, List.of(pool));
    return pool;
  }

  @Override
  public Management<T> management() {
    return management;
  }

  @Override
  public PoolStats stats() {
    return management.stats();
  }

  @Override
  public T borrowObject() throws InterruptedException {
    return borrow().get();
  }

  @Override
  public T borrowObject(Duration maxWait) throws InterruptedException {
    return borrow(maxWait).get();
  }

  @Override
  public void returnObject(T object) {
    Slot<T> slot = slotOf(object);
    if (slot == null || !slot.giveBack(slot.loan())) {
      refuseUnlessSeized(object);
    }
  }

  @Override
  public void invalidateObject(T object) {
    Slot<T> slot = slotOf(object);
    if (slot == null || !slot.invalidate(slot.loan())) {
      refuseUnlessSeized(object);
    }
  }

  private @Nullable Slot<T> slotOf(T object) {
    Slot<T> slot = findHinted(requireNonNull(object, "object"));
    if (slot != null && !Slot.isGone(slot.stamp())) {
      return slot;
    }
    Pooled<T> pooled = management.registry.find(object);
    return pooled == null ? null : pooled.slot;
  }

  private void refuseUnlessSeized(T object) {
    if (!management.registry.wasSeized(object)) {
      throw new IllegalStateException(
          lane.subject.describe()
              + ": this "
              + object.getClass().getName()
              + " is not on loan: it was already returned or invalidated, or is not from this pool");
    }
  }

  @Override
  public CompletableFuture<Void> warmUp(int objects) {
    return management.warmUp(this, objects);
  }

  @Override
  public Share<T> share(String tenant, Quota quota) {
    requireNonNull(tenant, "tenant");
    requireNonNull(quota, "quota");
    Share<T> share =
        management.openShare(
            lane, tenant, quota, own -> new TenantShare<>(own, management, tenant, quota));
    if (!share.quota().equals(quota)) {
      String who = management.subject.forTenant(tenant).describe();
      throw new IllegalArgumentException(who + " already has " + share.quota() + ", not " + quota);
    }
    return share;
  }
}
