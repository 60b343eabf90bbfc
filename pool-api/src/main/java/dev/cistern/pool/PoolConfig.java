package dev.cistern.pool;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The immutable settings of a pool. {@link Builder} describes each one.
 *
 * <p>Times may be of any size: {@code ChronoUnit.FOREVER.getDuration()} means never.
 */
@SuppressWarnings("exports")
public final class PoolConfig {
  private static final LongSupplier SYSTEM_TICKER = System::nanoTime;

  // A private copy that nothing changes; the final field publishes it safely.
  private final Builder settings;

  private PoolConfig(Builder settings) {
    this.settings = settings;
  }

  /** Returns a builder holding the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /** Returns a builder holding these settings. */
  public Builder toBuilder() {
    return settings.copy();
  }

  /** Returns the value of {@link Builder#name}. */
  public Optional<String> name() {
    return Optional.ofNullable(settings.name);
  }

  /** Returns the value of {@link Builder#keyNames}. */
  public Optional<Function<Object, String>> keyNames() {
    return Optional.ofNullable(settings.keyNames);
  }

  /** Returns the value of {@link Builder#maxTotal}. */
  public int maxTotal() {
    return settings.maxTotal;
  }

  /** Returns the value of {@link Builder#initialSize}. */
  public int initialSize() {
    return settings.initialSize;
  }

  /** Returns the value of {@link Builder#minIdle}. */
  public int minIdle() {
    return settings.minIdle;
  }

  /** Returns the value of {@link Builder#maxIdle}. */
  public OptionalInt maxIdle() {
    return optional(settings.maxIdle);
  }

  /** Returns the value of {@link Builder#maxWait}. */
  public Duration maxWait() {
    return settings.maxWait;
  }

  /** Returns the value of {@link Builder#maxWaiters}. */
  public OptionalInt maxWaiters() {
    return optional(settings.maxWaiters);
  }

  /** Returns the value of {@link Builder#fairness}. */
  public Fairness fairness() {
    return settings.fairness;
  }

  /** Returns the value of {@link Builder#outage}. */
  public Outage outage() {
    return settings.outage;
  }

  /** Returns the value of {@link Builder#testOnCreate}. */
  public boolean testOnCreate() {
    return settings.testOnCreate;
  }

  /** Returns the value of {@link Builder#testOnBorrow}. */
  public boolean testOnBorrow() {
    return settings.testOnBorrow;
  }

  /** Returns the value of {@link Builder#testOnReturn}. */
  public boolean testOnReturn() {
    return settings.testOnReturn;
  }

  /** Returns the value of {@link Builder#validateAfterIdle}. */
  public Duration validateAfterIdle() {
    return settings.validateAfterIdle;
  }

  /** Returns the value of {@link Builder#validationTimeout}. */
  public Duration validationTimeout() {
    return settings.validationTimeout;
  }

  /** Returns the value of {@link Builder#keepAlive}. */
  public Optional<Duration> keepAlive() {
    return Optional.ofNullable(settings.keepAlive);
  }

  /** Returns the value of {@link Builder#idleTimeout}. */
  public Duration idleTimeout() {
    return settings.idleTimeout;
  }

  /** Returns the value of {@link Builder#maxLifetime}. */
  public Optional<Duration> maxLifetime() {
    return Optional.ofNullable(settings.maxLifetime);
  }

  /** Returns the value of {@link Builder#maxConcurrentCreations}. */
  public int maxConcurrentCreations() {
    return settings.maxConcurrentCreations;
  }

  /** Returns the value of {@link Builder#creationTimeout}. */
  public Optional<Duration> creationTimeout() {
    return Optional.ofNullable(settings.creationTimeout);
  }

  /** Returns the value of {@link Builder#leakThreshold}. */
  public Optional<Duration> leakThreshold() {
    return Optional.ofNullable(settings.leakThreshold);
  }

  /** Returns the value of {@link Builder#reclaimAfter}. */
  public Optional<Duration> reclaimAfter() {
    return Optional.ofNullable(settings.reclaimAfter);
  }

  /** Returns the value of {@link Builder#adaptive}. */
  public boolean adaptive() {
    return settings.adaptive;
  }

  /** Returns the value of {@link Builder#shutdownGrace}. */
  public Duration shutdownGrace() {
    return settings.shutdownGrace;
  }

  /** Returns the value of {@link Builder#destroyLentOnShutdown}. */
  public boolean destroyLentOnShutdown() {
    return settings.destroyLentOnShutdown;
  }

  /** Returns the value of {@link Builder#hookExecutor}. */
  public Optional<Executor> hookExecutor() {
    return Optional.ofNullable(settings.hookExecutor);
  }

  /** Returns the value of {@link Builder#callbackExecutor}. */
  public Optional<Executor> callbackExecutor() {
    return Optional.ofNullable(settings.callbackExecutor);
  }

  /** Returns the value of {@link Builder#jmx}. */
  public boolean jmx() {
    return settings.jmx;
  }

  /** Returns the value of {@link Builder#ticker}. */
  public LongSupplier ticker() {
    return settings.ticker;
  }

  private static OptionalInt optional(@Nullable Integer value) {
    return value == null ? OptionalInt.empty() : OptionalInt.of(value);
  }

  /** Collects settings, which {@link #build} checks. Null switches an optional time off again. */
  public static final class Builder {
    private @Nullable String name;
    private @Nullable Function<Object, String> keyNames;
    private int maxTotal = 8;
    private int initialSize;
    private int minIdle;
    private @Nullable Integer maxIdle;
    private Duration maxWait = Duration.ofSeconds(30);
    private @Nullable Integer maxWaiters;
    private Fairness fairness = Fairness.BOUNDED;
    private Outage outage = Outage.FAIL_IF_EMPTY;
    private boolean testOnCreate;
    private boolean testOnBorrow;
    private boolean testOnReturn;
    private Duration validateAfterIdle = Duration.ofSeconds(1);
    private Duration validationTimeout = Duration.ofSeconds(30);
    private @Nullable Duration keepAlive;
    private Duration idleTimeout = Duration.ofMinutes(10);
    private @Nullable Duration maxLifetime;
    private int maxConcurrentCreations = 4;
    private @Nullable Duration creationTimeout;
    private @Nullable Duration leakThreshold;
    private @Nullable Duration reclaimAfter;
    private boolean adaptive;
    private Duration shutdownGrace = Duration.ofSeconds(30);
    private boolean destroyLentOnShutdown;
    private @Nullable Executor hookExecutor;
    private @Nullable Executor callbackExecutor;
    private boolean jmx;
    private LongSupplier ticker = SYSTEM_TICKER;

    private Builder() {}

    /** Sets the name in errors, thread names, JMX and metrics. Generated by default. */
    public Builder name(String name) {
      this.name = requireNonNull(name, "name");
      return this;
    }

    /**
     * Sets how a key or tenant is written in errors, the log, metrics and Flight Recorder. For the
     * default, which hides secrets, see {@link ManagedPool#nameOf}.
     */
    public Builder keyNames(Function<Object, String> keyNames) {
      this.keyNames = requireNonNull(keyNames, "keyNames");
      return this;
    }

    /** Sets the cap on live objects, counting those being made or destroyed. 8 by default. */
    public Builder maxTotal(int maxTotal) {
      this.maxTotal = maxTotal;
      return this;
    }

    /** Sets how many objects are made in the background at the start. None by default. */
    public Builder initialSize(int initialSize) {
      this.initialSize = initialSize;
      return this;
    }

    /** Sets how many idle objects are kept ready, within the cap. None by default. */
    public Builder minIdle(int minIdle) {
      this.minIdle = minIdle;
      return this;
    }

    /** Sets how many idle objects housekeeping leaves. By default as many as the cap allows. */
    public Builder maxIdle(int maxIdle) {
      this.maxIdle = maxIdle;
      return this;
    }

    /**
     * Sets the one deadline over queueing, making and validation after idleness. 30 seconds by
     * default.
     */
    public Builder maxWait(Duration maxWait) {
      this.maxWait = requireNonNull(maxWait, "maxWait");
      return this;
    }

    /**
     * Sets how many borrowers may queue beyond those an object is being made or validated for, per
     * pool, key or share. 0 fails fast at capacity. Unlimited by default.
     */
    public Builder maxWaiters(int maxWaiters) {
      this.maxWaiters = maxWaiters;
      return this;
    }

    /** Sets whether newcomers may overtake waiters. {@link Fairness#BOUNDED} by default. */
    public Builder fairness(Fairness fairness) {
      this.fairness = requireNonNull(fairness, "fairness");
      return this;
    }

    /** Sets what waiters do while making fails. {@link Outage#FAIL_IF_EMPTY} by default. */
    public Builder outage(Outage outage) {
      this.outage = requireNonNull(outage, "outage");
      return this;
    }

    /** Sets whether each new object is validated. Off by default. */
    public Builder testOnCreate(boolean testOnCreate) {
      this.testOnCreate = testOnCreate;
      return this;
    }

    /**
     * Sets whether an object is validated before every loan: on a blocking borrower's thread, where
     * no deadline can cut it short, or on the hook executor for an asynchronous one. Off by
     * default.
     */
    public Builder testOnBorrow(boolean testOnBorrow) {
      this.testOnBorrow = testOnBorrow;
      return this;
    }

    /**
     * Sets whether an object is validated after every loan, on the returner's thread. Off by
     * default.
     */
    public Builder testOnReturn(boolean testOnReturn) {
      this.testOnReturn = testOnReturn;
      return this;
    }

    /**
     * Sets how long an object may be idle and still be lent without validation. 1 second by
     * default.
     */
    public Builder validateAfterIdle(Duration validateAfterIdle) {
      this.validateAfterIdle = requireNonNull(validateAfterIdle, "validateAfterIdle");
      return this;
    }

    /**
     * Sets how long a validation in the background may take. Then it has failed: its thread is
     * interrupted, and {@link PooledObjectFactory#abortObject} is called. 30 seconds by default.
     */
    public Builder validationTimeout(Duration validationTimeout) {
      this.validationTimeout = requireNonNull(validationTimeout, "validationTimeout");
      return this;
    }

    /** Sets the interval at which idle objects are validated in the background. Off by default. */
    public Builder keepAlive(@Nullable Duration keepAlive) {
      this.keepAlive = keepAlive;
      return this;
    }

    /** Sets how long an object above {@code minIdle} may stay idle. 10 minutes by default. */
    public Builder idleTimeout(Duration idleTimeout) {
      this.idleTimeout = requireNonNull(idleTimeout, "idleTimeout");
      return this;
    }

    /**
     * Sets the age at which an object is retired, less up to a fifth as jitter. A loan is never cut
     * short. Off by default.
     */
    public Builder maxLifetime(@Nullable Duration maxLifetime) {
      this.maxLifetime = maxLifetime;
      return this;
    }

    /** Sets how many objects may be in the making at once. 4 by default. */
    public Builder maxConcurrentCreations(int maxConcurrentCreations) {
      this.maxConcurrentCreations = maxConcurrentCreations;
      return this;
    }

    /**
     * Sets how long a make may take before it is interrupted and counts as failed. Off by default.
     */
    public Builder creationTimeout(@Nullable Duration creationTimeout) {
      this.creationTimeout = creationTimeout;
      return this;
    }

    /**
     * Sets how long a loan may last before it is reported, with the borrower's stack. Off by
     * default.
     */
    public Builder leakThreshold(@Nullable Duration leakThreshold) {
      this.leakThreshold = leakThreshold;
      return this;
    }

    /**
     * Sets how long a loan may last before its object is destroyed and its place freed. Off by
     * default.
     */
    public Builder reclaimAfter(@Nullable Duration reclaimAfter) {
      this.reclaimAfter = reclaimAfter;
      return this;
    }

    /**
     * Sets whether spare objects are made ahead of rising demand and shed as it falls. Off by
     * default.
     */
    public Builder adaptive(boolean adaptive) {
      this.adaptive = adaptive;
      return this;
    }

    /** Sets how long a shutdown waits for loans before it reports them. 30 seconds by default. */
    public Builder shutdownGrace(Duration shutdownGrace) {
      this.shutdownGrace = requireNonNull(shutdownGrace, "shutdownGrace");
      return this;
    }

    /**
     * Sets whether objects still lent after the grace are destroyed at once instead of on return.
     * Off by default.
     */
    public Builder destroyLentOnShutdown(boolean destroyLentOnShutdown) {
      this.destroyLentOnShutdown = destroyLentOnShutdown;
      return this;
    }

    /** Sets where background hooks run. By default on Cistern's own daemon threads. */
    public Builder hookExecutor(Executor hookExecutor) {
      this.hookExecutor = requireNonNull(hookExecutor, "hookExecutor");
      return this;
    }

    /**
     * Sets where queued asynchronous borrows complete. By default on Cistern's own daemon threads.
     */
    public Builder callbackExecutor(Executor callbackExecutor) {
      this.callbackExecutor = requireNonNull(callbackExecutor, "callbackExecutor");
      return this;
    }

    /** Sets whether the pool registers a {@link PoolMXBean}. Off by default. */
    public Builder jmx(boolean jmx) {
      this.jmx = jmx;
      return this;
    }

    /** Sets the source of monotonic nanoseconds. {@link System#nanoTime} by default. */
    public Builder ticker(LongSupplier ticker) {
      this.ticker = requireNonNull(ticker, "ticker");
      return this;
    }

    /**
     * Returns the settings.
     *
     * @throws IllegalArgumentException naming a setting that is out of range or contradicts another
     */
    public PoolConfig build() {
      PoolConfig config = new PoolConfig(copy());
      ConfigRules.check(config);
      return config;
    }

    private Builder copy() {
      Builder copy = new Builder();
      copy.name = name;
      copy.keyNames = keyNames;
      copy.maxTotal = maxTotal;
      copy.initialSize = initialSize;
      copy.minIdle = minIdle;
      copy.maxIdle = maxIdle;
      copy.maxWait = maxWait;
      copy.maxWaiters = maxWaiters;
      copy.fairness = fairness;
      copy.outage = outage;
      copy.testOnCreate = testOnCreate;
      copy.testOnBorrow = testOnBorrow;
      copy.testOnReturn = testOnReturn;
      copy.validateAfterIdle = validateAfterIdle;
      copy.validationTimeout = validationTimeout;
      copy.keepAlive = keepAlive;
      copy.idleTimeout = idleTimeout;
      copy.maxLifetime = maxLifetime;
      copy.maxConcurrentCreations = maxConcurrentCreations;
      copy.creationTimeout = creationTimeout;
      copy.leakThreshold = leakThreshold;
      copy.reclaimAfter = reclaimAfter;
      copy.adaptive = adaptive;
      copy.shutdownGrace = shutdownGrace;
      copy.destroyLentOnShutdown = destroyLentOnShutdown;
      copy.hookExecutor = hookExecutor;
      copy.callbackExecutor = callbackExecutor;
      copy.jmx = jmx;
      copy.ticker = ticker;
      return copy;
    }
  }
}
