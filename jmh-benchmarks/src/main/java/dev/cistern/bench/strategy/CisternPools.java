package dev.cistern.bench.strategy;

import dev.cistern.Cistern;
import dev.cistern.commonspool2.CisternObjectPool;
import dev.cistern.micrometer.PoolMetrics;
import dev.cistern.pool.Fairness;
import dev.cistern.pool.KeyedObjectPool;
import dev.cistern.pool.Lease;
import dev.cistern.pool.Lender;
import dev.cistern.pool.ManagedPool;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.Quota;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.CompilerControl;
import org.openjdk.jmh.infra.Blackhole;

/** Cistern through each of its interfaces, with default settings but for the size and option. */
final class CisternPools {
  private CisternPools() {}

  static Contender<?> bounded(PoolSpec spec) {
    return open(spec, PoolConfig.builder());
  }

  static Contender<?> fifo(PoolSpec spec) {
    return open(spec, PoolConfig.builder().fairness(Fairness.FIFO));
  }

  private static Contender<?> open(PoolSpec spec, PoolConfig.Builder builder) {
    builder.maxTotal(spec.size() * spec.keys().size());
    switch (spec.option()) {
      case TEST_ON_BORROW -> builder.testOnBorrow(true);
      case FIFO -> builder.fairness(Fairness.FIFO);
      case LIFETIME -> builder.maxLifetime(PoolSpec.LIFETIME);
      case LEAKS -> builder.leakThreshold(PoolSpec.LEAK_THRESHOLD);
      case NONE, HOOKS, VALIDATOR, METRICS -> {}
    }
    PoolConfig config = builder.build();
    return switch (spec.style()) {
      case LEASE -> {
        ObjectPool<Item> pool = plain(spec, config);
        yield new Leases(pool, pool);
      }
      case SHARED -> {
        ObjectPool<Item> pool = plain(spec, config);
        yield new Leases(pool, pool.share("tenant", Quota.upTo(spec.size())));
      }
      case USE -> new Functions(plain(spec, config));
      case CLASSIC -> new Classic(plain(spec, config));
      case ASYNC -> new Callbacks(plain(spec, config));
      case KEYED -> new Keys(keyed(spec, config), spec.keys().get(0));
      case BRIDGE -> new CommonsPools.Plain(bridge(spec, config));
    };
  }

  private static ObjectPool<Item> plain(PoolSpec spec, PoolConfig config) {
    return filled(Cistern.pool(spec.factory(), config), spec);
  }

  private static CisternObjectPool<Item> bridge(PoolSpec spec, PoolConfig config) {
    CisternObjectPool<Item> bridge =
        new CisternObjectPool<>(new CommonsPools.Factory(spec), config);
    filled(bridge.cistern(), spec);
    return bridge;
  }

  private static ObjectPool<Item> filled(ObjectPool<Item> pool, PoolSpec spec) {
    meterIfAsked(pool, spec);
    pool.warmUp(spec.size()).join();
    return pool;
  }

  private static void meterIfAsked(ManagedPool pool, PoolSpec spec) {
    if (spec.option() == Option.METRICS) {
      PoolMetrics.of(pool).bindTo(new SimpleMeterRegistry());
    }
  }

  private static KeyedObjectPool<String, Item> keyed(PoolSpec spec, PoolConfig config) {
    KeyedObjectPool<String, Item> pool =
        Cistern.keyedPool(key -> spec.factory(), config, Quota.upTo(spec.size()));
    meterIfAsked(pool, spec);
    spec.keys().forEach(key -> pool.warmUp(key, spec.size()).join());
    return pool;
  }

  private static class Leases implements Contender.Polling<Lease<Item>> {
    private final ManagedPool pool;
    final Lender<Item> lender;

    Leases(ManagedPool pool, Lender<Item> lender) {
      this.pool = pool;
      this.lender = lender;
    }

    @Override
    public Lease<Item> borrow() throws InterruptedException {
      return lender.borrow();
    }

    @Override
    public @Nullable Lease<Item> tryBorrow() {
      return lender.tryBorrow().orElse(null);
    }

    @Override
    public Item item(Lease<Item> lease) {
      return lease.get();
    }

    @Override
    public void release(Lease<Item> lease) {
      lease.close();
    }

    @Override
    public void close() {
      pool.close();
    }

    @Override
    @CompilerControl(CompilerControl.Mode.INLINE)
    public void cycle(Cost hold, Blackhole sink) throws Exception {
      try (Lease<Item> lease = lender.borrow()) {
        hold.spendOn(lease.get(), sink);
      }
    }

    @Override
    @CompilerControl(CompilerControl.Mode.INLINE)
    public void nested(Cost hold, Blackhole sink) throws InterruptedException {
      try (Lease<Item> first = lender.borrow();
          Lease<Item> second = lender.borrow();
          Lease<Item> third = lender.borrow();
          Lease<Item> fourth = lender.borrow()) {
        hold.spendOn(first.get(), sink);
        hold.spendOn(second.get(), sink);
        hold.spendOn(third.get(), sink);
        hold.spendOn(fourth.get(), sink);
      }
    }
  }

  private static final class Functions extends Leases {
    Functions(ObjectPool<Item> pool) {
      super(pool, pool);
    }

    @Override
    @CompilerControl(CompilerControl.Mode.INLINE)
    public void cycle(Cost hold, Blackhole sink) throws InterruptedException {
      lender.use(
          item -> {
            hold.spendOn(item, sink);
            return item;
          });
    }
  }

  private static final class Callbacks extends Leases implements Contender.Async<Lease<Item>> {
    Callbacks(ObjectPool<Item> pool) {
      super(pool, pool);
    }

    @Override
    public Future<?> submit(Cost hold, Blackhole sink) {
      CompletableFuture<Lease<Item>> borrowed = lender.borrowAsync();
      return borrowed.thenAccept(
          lease -> {
            try (lease) {
              hold.spendOn(lease.get(), sink);
            }
          });
    }

    @Override
    @CompilerControl(CompilerControl.Mode.INLINE)
    public void cycle(Cost hold, Blackhole sink) throws Exception {
      Async.super.cycle(hold, sink);
    }
  }

  private static final class Keys extends Leases implements Contender.Keyed<Lease<Item>> {
    private final KeyedObjectPool<String, Item> keyed;

    Keys(KeyedObjectPool<String, Item> keyed, String firstKey) {
      super(keyed, keyed.forKey(firstKey));
      this.keyed = keyed;
    }

    @Override
    @CompilerControl(CompilerControl.Mode.INLINE)
    public void cycle(String key, Cost hold, Blackhole sink) throws InterruptedException {
      try (Lease<Item> lease = keyed.forKey(key).borrow()) {
        hold.spendOn(lease.get(), sink);
      }
    }
  }

  private static final class Classic implements BareObjects {
    private final ObjectPool<Item> pool;

    Classic(ObjectPool<Item> pool) {
      this.pool = pool;
    }

    @Override
    public Item borrow() throws InterruptedException {
      return pool.borrowObject();
    }

    @Override
    public void release(Item item) {
      pool.returnObject(item);
    }

    @Override
    public void close() {
      pool.close();
    }
  }
}
