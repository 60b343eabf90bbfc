package dev.cistern.internal;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;

import dev.cistern.pool.Fairness;
import dev.cistern.pool.Outage;
import dev.cistern.pool.PoolConfig;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** Draws a small pool's settings, with times short enough for a test to reach. */
final class RandomConfig {
  private RandomConfig() {}

  static PoolConfig.Builder draw(Random random) {
    int maxTotal = 1 + random.nextInt(random.nextBoolean() ? 4 : 12);
    int minIdle = sometimes(random) ? random.nextInt(Math.min(3, maxTotal + 1)) : 0;
    PoolConfig.Builder config =
        PoolConfig.builder()
            .maxTotal(maxTotal)
            .minIdle(minIdle)
            .initialSize(random.nextInt(minIdle + 1))
            .maxWait(sometimes(random) ? ofMillis(random.nextInt(10)) : ofHours(1))
            .fairness(sometimes(random) ? Fairness.FIFO : Fairness.BOUNDED)
            .outage(List.of(Outage.values()).get(random.nextInt(Outage.values().length)))
            .validationTimeout(sometimes(random) ? ofMillis(1 + random.nextInt(10)) : ofHours(1))
            .testOnCreate(sometimes(random))
            .testOnBorrow(sometimes(random))
            .testOnReturn(sometimes(random))
            .validateAfterIdle(ofMillis(random.nextBoolean() ? 1 + random.nextInt(8) : 1000))
            .idleTimeout(ofMillis(sometimes(random) ? 1 + random.nextInt(20) : 2000))
            .keepAlive(maybe(random, 10))
            .maxLifetime(maybe(random, 20))
            .creationTimeout(maybe(random, 10))
            .maxConcurrentCreations(1 + random.nextInt(4))
            .adaptive(random.nextInt(8) == 0)
            .shutdownGrace(ofMillis(random.nextInt(10)))
            .destroyLentOnShutdown(sometimes(random));
    if (sometimes(random)) {
      config.maxIdle(minIdle + random.nextInt(maxTotal - minIdle + 1));
    }
    if (sometimes(random)) {
      config.maxWaiters(random.nextInt(4));
    }
    if (sometimes(random)) {
      config.leakThreshold(maybe(random, 2)).reclaimAfter(ofMillis(4 + random.nextInt(30)));
    }
    if (sometimes(random)) {
      config.hookExecutor(awkwardExecutor(random)).callbackExecutor(awkwardExecutor(random));
    }
    return config;
  }

  private static boolean sometimes(Random random) {
    return random.nextInt(4) == 0;
  }

  private static Duration maybe(Random random, int leastMillis) {
    return sometimes(random) ? ofMillis(leastMillis + random.nextInt(leastMillis)) : null;
  }

  private static Executor awkwardExecutor(Random random) {
    return random.nextBoolean()
        ? Runnable::run
        : task -> {
          throw new RejectedExecutionException("planted");
        };
  }
}
