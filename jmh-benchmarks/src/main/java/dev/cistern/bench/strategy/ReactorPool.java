package dev.cistern.bench.strategy;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.Blackhole;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.pool.Pool;
import reactor.pool.PoolBuilder;
import reactor.pool.PoolConfig;
import reactor.pool.PooledRef;

/** reactor-pool, which serves borrowers in order of arrival. */
class ReactorPool implements Contender<PooledRef<Item>> {
  final Pool<Item> pool;

  static Contender<?> open(PoolSpec spec) {
    return spec.style() == Style.ASYNC
        ? new Callbacks(spec, Schedulers.immediate())
        : CallersHooks.around(new ReactorPool(spec, Schedulers.immediate()), spec);
  }

  static Contender<?> elastic(PoolSpec spec) {
    return new Callbacks(spec, Schedulers.boundedElastic());
  }

  private ReactorPool(PoolSpec spec, Scheduler callbacks) {
    PoolBuilder<Item, PoolConfig<Item>> builder =
        PoolBuilder.from(Mono.fromCallable(spec.factory()::makeObject))
            .sizeBetween(spec.size(), spec.size())
            .acquisitionScheduler(callbacks)
            .idleResourceReuseMruOrder();
    if (spec.option() == Option.LIFETIME) {
      builder.maxLifeTime(PoolSpec.LIFETIME);
    } else {
      // It reads its clock several times a cycle, which only eviction and metrics need.
      builder.clock(Clock.fixed(Instant.now(), ZoneOffset.UTC));
    }
    pool = builder.buildPool();
    pool.warmup().block();
  }

  @Override
  public PooledRef<Item> borrow() {
    return Objects.requireNonNull(pool.acquire().block());
  }

  @Override
  public Item item(PooledRef<Item> ref) {
    return ref.poolable();
  }

  @Override
  public void release(PooledRef<Item> ref) {
    ref.release().subscribe();
  }

  @Override
  public void close() {
    pool.dispose();
  }

  /** Subscribes directly, which is less work than {@code withPoolable} and its operators. */
  private static final class Callbacks extends ReactorPool implements Async<PooledRef<Item>> {
    private final @Nullable CallersHooks<PooledRef<Item>> hooks;

    Callbacks(PoolSpec spec, Scheduler callbacks) {
      super(spec, callbacks);
      hooks = spec.option().runsHooks() ? new CallersHooks<>(this, spec) : null;
    }

    @Override
    public Future<?> submit(Cost hold, Blackhole sink) {
      CompletableFuture<Boolean> done = new CompletableFuture<>();
      pool.acquire()
          .subscribe(
              ref -> {
                try {
                  work(ref, hold, sink);
                  done.complete(true);
                } catch (Exception e) {
                  done.completeExceptionally(e);
                }
              },
              done::completeExceptionally);
      return done;
    }

    private void work(PooledRef<Item> ref, Cost hold, Blackhole sink) throws Exception {
      if (hooks == null) {
        hold.spendOn(ref.poolable(), sink);
        release(ref);
      } else {
        hooks.prepare(ref);
        hold.spendOn(ref.poolable(), sink);
        hooks.release(ref);
      }
    }
  }
}
