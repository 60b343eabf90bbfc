package dev.cistern.pool;

import java.time.Duration;

/** Refuses settings that are out of range or contradict each other. */
final class ConfigRules {
  private ConfigRules() {}

  static void check(PoolConfig config) {
    if (config.name().filter(String::isBlank).isPresent()) {
      throw new IllegalArgumentException("name must not be blank");
    }
    checkCounts(config);
    checkTimes(config);
  }

  private static void checkCounts(PoolConfig config) {
    int maxIdle = config.maxIdle().orElse(config.maxTotal());
    atLeast("maxTotal", config.maxTotal(), 1);
    atLeast("initialSize", config.initialSize(), 0);
    atLeast("minIdle", config.minIdle(), 0);
    atLeast("maxIdle", maxIdle, 0);
    atLeast("maxWaiters", config.maxWaiters().orElse(0), 0);
    atLeast("maxConcurrentCreations", config.maxConcurrentCreations(), 1);
    notAbove("initialSize", config.initialSize(), "maxTotal", config.maxTotal());
    notAbove("minIdle", config.minIdle(), "maxTotal", config.maxTotal());
    notAbove("maxIdle", maxIdle, "maxTotal", config.maxTotal());
    notAbove("minIdle", config.minIdle(), "maxIdle", maxIdle);
    notAbove("initialSize", config.initialSize(), "maxIdle", maxIdle);
  }

  private static void checkTimes(PoolConfig config) {
    notNegative("maxWait", config.maxWait());
    notNegative("shutdownGrace", config.shutdownGrace());
    positive("validateAfterIdle", config.validateAfterIdle());
    positive("validationTimeout", config.validationTimeout());
    positive("idleTimeout", config.idleTimeout());
    config.keepAlive().ifPresent(time -> positive("keepAlive", time));
    config.maxLifetime().ifPresent(time -> positive("maxLifetime", time));
    config.creationTimeout().ifPresent(time -> positive("creationTimeout", time));
    config.leakThreshold().ifPresent(time -> positive("leakThreshold", time));
    config.reclaimAfter().ifPresent(time -> positive("reclaimAfter", time));
    if (config.leakThreshold().isPresent() && config.reclaimAfter().isPresent()) {
      notAbove(
          "leakThreshold",
          config.leakThreshold().get(),
          "reclaimAfter",
          config.reclaimAfter().get());
    }
    if (config.keepAlive().isPresent() && config.maxLifetime().isPresent()) {
      notAbove("keepAlive", config.keepAlive().get(), "maxLifetime", config.maxLifetime().get());
    }
  }

  private static void atLeast(String setting, int value, int least) {
    if (value < least) {
      throw new IllegalArgumentException(
          setting + " must be at least " + least + ", but is " + value);
    }
  }

  private static <V extends Comparable<V>> void notAbove(
      String setting, V value, String limitName, V limit) {
    if (value.compareTo(limit) > 0) {
      throw new IllegalArgumentException(
          setting + " (" + value + ") must not exceed " + limitName + " (" + limit + ")");
    }
  }

  private static void notNegative(String setting, Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException(setting + " must not be negative, but is " + time);
    }
  }

  private static void positive(String setting, Duration time) {
    if (time.isNegative() || time.isZero()) {
      throw new IllegalArgumentException(setting + " must be positive, but is " + time);
    }
  }
}
