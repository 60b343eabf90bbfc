package dev.cistern.internal.lending;

import dev.cistern.internal.runtime.Clock;
import dev.cistern.pool.Fairness;
import dev.cistern.pool.PoolConfig;

/** A configuration in the form that the engine reads: nanoseconds, with NEVER for "off". */
public final class Settings {
  /** How long newcomers may overtake a waiter under {@link Fairness#BOUNDED}. */
  static final long OVERTAKING = 1_000_000;

  private static final long SLOWEST_SWEEP = 250_000_000;
  private static final long ADAPTIVE_SWEEP = 50_000_000;
  private static final long FASTEST_SWEEP = 1_000_000;

  public final PoolConfig config;
  public final boolean fifo;
  public final long maxWait;
  public final int maxWaiters;
  public final int maxIdle;
  public final long validateAfterIdle;
  public final long validationTimeout;
  public final long shutdownGrace;
  public final long keepAlive;
  public final long idleTimeout;
  public final long maxLifetime;
  public final long creationTimeout;
  public final long leakThreshold;
  public final long reclaimAfter;

  /** How long a background job may run before others stop waiting for it. */
  public final long jobPatience;

  /** The time between sweeps of a source that is in use: a fraction of its shortest setting. */
  public final long sweepPeriod;

  public Settings(PoolConfig config) {
    this.config = config;
    validationTimeout = Clock.nanos(config.validationTimeout());
    shutdownGrace = Clock.nanos(config.shutdownGrace());
    fifo = config.fairness() == Fairness.FIFO;
    maxWait = Clock.nanos(config.maxWait());
    maxWaiters = config.maxWaiters().orElse(Integer.MAX_VALUE);
    maxIdle = config.maxIdle().orElse(Integer.MAX_VALUE);
    validateAfterIdle = Clock.nanos(config.validateAfterIdle());
    keepAlive = Clock.nanos(config.keepAlive());
    idleTimeout = Clock.nanos(config.idleTimeout());
    maxLifetime = Clock.nanos(config.maxLifetime());
    creationTimeout = Clock.nanos(config.creationTimeout());
    leakThreshold = Clock.nanos(config.leakThreshold());
    reclaimAfter = Clock.nanos(config.reclaimAfter());
    // With no wait at all, every make would be overdue at once and the throttle would mean nothing.
    jobPatience = maxWait > 0 ? maxWait : Clock.nanos(PoolConfig.builder().build().maxWait());

    long period = config.adaptive() ? ADAPTIVE_SWEEP : SLOWEST_SWEEP;
    for (long time :
        new long[] {
          validateAfterIdle, keepAlive, idleTimeout, maxLifetime / 4, leakThreshold, reclaimAfter
        }) {
      period = Math.min(period, time / 4);
    }
    sweepPeriod = Math.max(FASTEST_SWEEP, period);
  }
}
