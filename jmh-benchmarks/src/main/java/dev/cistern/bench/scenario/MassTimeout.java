package dev.cistern.bench.scenario;

import dev.cistern.Cistern;
import dev.cistern.bench.strategy.Item;
import dev.cistern.pool.Lease;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PoolTimeoutException;
import dev.cistern.pool.Quota;
import dev.cistern.pool.Share;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Many tenants that each wait for a pool's one object, which never comes back. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@Warmup(iterations = 0)
@Measurement(iterations = 1)
@OncePerFork
public class MassTimeout extends Defaults {
  private static final Duration DEADLINE = Duration.ofSeconds(1);

  /** No rival has tenants. */
  public enum WithTenants {
    CISTERN
  }

  @Param public WithTenants strategy;

  @Param("100000")
  public int tenants;

  /** When to stop waiting for a pool that cannot keep up. */
  @Param("10000")
  public long windowMillis;

  private final List<Share<Item>> shares = new ArrayList<>();

  // Kept, so that the pool does not take the loan for a leak.
  Lease<Item> lent;

  @Setup
  public void open() throws InterruptedException {
    ObjectPool<Item> pool = Cistern.pool(Item::new, PoolConfig.builder().maxTotal(1).build());
    lent = pool.borrow();
    for (int i = 0; i < tenants; i++) {
      shares.add(pool.share("tenant-" + i, Quota.upTo(1)));
    }
  }

  @Benchmark
  public void timeOut() throws InterruptedException {
    CountDownLatch waiting = new CountDownLatch(tenants);
    LongAccumulator longestWait = new LongAccumulator(Math::max, 0);
    long start = System.nanoTime();
    long end = start + TimeUnit.MILLISECONDS.toNanos(windowMillis);
    for (Share<Item> share : shares) {
      long asked = System.nanoTime();
      if (end - asked <= 0) {
        break;
      }
      var unused =
          share
              .borrowAsync(DEADLINE)
              .whenComplete(
                  (lease, failure) -> {
                    if (failure instanceof PoolTimeoutException) {
                      longestWait.accumulate(System.nanoTime() - asked);
                      waiting.countDown();
                    }
                  });
    }
    if (waiting.await(end - System.nanoTime(), TimeUnit.NANOSECONDS)) {
      Readings.record(Readings.LONGEST_WAIT, longestWait.get() / 1e6, "ms");
    } else {
      Readings.record(Readings.NOT_TIMED_OUT, (double) waiting.getCount(), "tenants");
    }
    Readings.record(Readings.LAST_TIMEOUT, (System.nanoTime() - start) / 1e6, "ms");
  }
}
