package dev.cistern.commonspool2;

import static dev.cistern.commonspool2.CommonsContract.FOREVER;

import dev.cistern.pool.Fairness;
import dev.cistern.pool.Outage;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.Quota;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.pool2.impl.BaseObjectPoolConfig;
import org.apache.commons.pool2.impl.GenericKeyedObjectPoolConfig;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;

/**
 * commons-pool2 settings in Cistern's terms. They keep commons-pool2's behaviour where Cistern's
 * defaults differ: no deadline, idle timeout or validation appears that was not asked for.
 */
public final class ConvertedConfig {
  private static final System.Logger LOG = System.getLogger(ConvertedConfig.class.getName());

  private final Map<String, String> unmatched = new LinkedHashMap<>();
  private final PoolConfig config;
  private final Quota quota;
  private final boolean waitsOnlyWhenAsked;

  /**
   * Converts the settings of a plain pool.
   *
   * @throws IllegalArgumentException if {@code maxTotal} is 0
   */
  public static ConvertedConfig of(GenericObjectPoolConfig<?> source) {
    return new ConvertedConfig(
        source,
        source.getMaxTotal(),
        source.getMaxTotal(),
        source.getMinIdle(),
        source.getMaxIdle());
  }

  /**
   * Converts the settings of a keyed pool.
   *
   * @throws IllegalArgumentException if {@code maxTotal} or {@code maxTotalPerKey} is 0
   */
  public static ConvertedConfig of(GenericKeyedObjectPoolConfig<?> source) {
    if (source.getMaxTotalPerKey() == 0) {
      throw new IllegalArgumentException("maxTotalPerKey must not be 0");
    }
    ConvertedConfig converted =
        new ConvertedConfig(
            source,
            source.getMaxTotal(),
            source.getMaxTotalPerKey(),
            source.getMinIdlePerKey(),
            source.getMaxIdlePerKey());
    String reuse = "freed capacity always goes to a waiting key at once";
    converted.noteIf(!source.getReuseCapacityOnReturn(), "reuseCapacityOnReturn", reuse);
    converted.noteIf(source.getReuseCapacityOnMaintenance(), "reuseCapacityOnMaintenance", reuse);
    return converted;
  }

  private ConvertedConfig(
      BaseObjectPoolConfig<?> source, int maxTotal, int maxPerKey, int minIdle, int maxIdle) {
    int perKey = Math.min(limit(maxPerKey), limit(maxTotal));
    int keptIdle = Math.max(0, Math.min(minIdle, Math.min(limit(maxIdle), perKey)));
    PoolConfig.Builder builder =
        PoolConfig.builder()
            .maxTotal(limit(maxTotal))
            .minIdle(keptIdle)
            // There every borrower makes its own object, with no throttle.
            .maxConcurrentCreations(perKey)
            // And it gets the failure, whatever else is on loan.
            .outage(Outage.FAIL)
            .fairness(source.getFairness() ? Fairness.FIFO : Fairness.BOUNDED)
            .testOnCreate(source.getTestOnCreate())
            .testOnBorrow(source.getTestOnBorrow())
            .testOnReturn(source.getTestOnReturn())
            .validateAfterIdle(FOREVER)
            .validationTimeout(FOREVER)
            .jmx(source.getJmxEnabled());
    if (limit(maxIdle) < perKey) {
      builder.maxIdle(maxIdle);
    }
    convertWaiting(source, builder);
    convertEviction(source, builder, keptIdle);
    noteTheRest(source);
    this.config = builder.build();
    this.quota = Quota.upTo(perKey);
    this.waitsOnlyWhenAsked =
        source.getBlockWhenExhausted() && source.getMaxWaitDuration().isZero();
  }

  /** Returns the pool's settings. Use {@link PoolConfig#toBuilder} to add Cistern's own. */
  public PoolConfig config() {
    return config;
  }

  /**
   * Returns {@code maxTotalPerKey} as a quota for every key; for a plain pool, {@code maxTotal}.
   */
  public Quota quota() {
    return quota;
  }

  /** Returns each changed setting that has no equivalent, by name, with what Cistern does. */
  public Map<String, String> unmatched() {
    return Collections.unmodifiableMap(unmatched);
  }

  /** Returns whether the pool has no queue, though a borrow with its own deadline should wait. */
  boolean waitsOnlyWhenAsked() {
    return waitsOnlyWhenAsked;
  }

  ConvertedConfig logUnmatched() {
    unmatched.forEach(
        (setting, instead) ->
            LOG.log(
                System.Logger.Level.WARNING,
                "The commons-pool2 setting " + setting + " has no equivalent: " + instead));
    return this;
  }

  private static void convertWaiting(BaseObjectPoolConfig<?> source, PoolConfig.Builder builder) {
    Duration maxWait = source.getMaxWaitDuration();
    if (source.getBlockWhenExhausted() && !maxWait.isZero()) {
      builder.maxWait(CommonsContract.waitOf(maxWait));
    } else {
      // Such a borrower never queues, yet it does wait for a new object to be made.
      builder.maxWaiters(0).maxWait(FOREVER);
    }
  }

  private void convertEviction(
      BaseObjectPoolConfig<?> source, PoolConfig.Builder builder, int minIdle) {
    Duration interval = source.getDurationBetweenEvictionRuns();
    if (!isPositive(interval) || source.getNumTestsPerEvictionRun() == 0) {
      builder.idleTimeout(FOREVER);
      noteIf(
          source.getTestWhileIdle(),
          "testWhileIdle",
          "it needs timeBetweenEvictionRuns and numTestsPerEvictionRun, as in commons-pool2");
      return;
    }
    Duration hard = orForever(source.getMinEvictableIdleDuration());
    Duration soft = orForever(source.getSoftMinEvictableIdleDuration());
    builder.idleTimeout(hard.compareTo(soft) < 0 ? hard : soft);
    if (source.getTestWhileIdle()) {
      builder.keepAlive(interval);
    }
    noteIf(
        minIdle > 0 && !hard.equals(FOREVER),
        "minEvictableIdleDuration",
        "it spares the minIdle objects; maxLifetime renews those");
  }

  private void noteTheRest(BaseObjectPoolConfig<?> source) {
    BaseObjectPoolConfig<?> defaults = new GenericObjectPoolConfig<>();
    String policy = "objects go by idleTimeout, maxLifetime or failed validation";
    String jmxName = "the bean is named dev.cistern:type=Pool after PoolConfig's name";
    noteIf(!source.getLifo(), "lifo", "recently used objects are preferred");
    noteIf(source.getEvictionPolicy() != null, "evictionPolicy", policy);
    noteIf(
        !defaults.getEvictionPolicyClassName().equals(source.getEvictionPolicyClassName()),
        "evictionPolicyClassName",
        policy);
    noteIf(
        source.getNumTestsPerEvictionRun() != 0
            && source.getNumTestsPerEvictionRun() != defaults.getNumTestsPerEvictionRun(),
        "numTestsPerEvictionRun",
        "housekeeping visits every idle object and paces itself");
    noteIf(
        !source
            .getEvictorShutdownTimeoutDuration()
            .equals(defaults.getEvictorShutdownTimeoutDuration()),
        "evictorShutdownTimeout",
        "there is no evictor to wait for");
    noteIf(source.getJmxNameBase() != null, "jmxNameBase", jmxName);
    noteIf(
        !defaults.getJmxNamePrefix().equals(source.getJmxNamePrefix()), "jmxNamePrefix", jmxName);
    noteIf(
        !source.getCollectDetailedStatistics(),
        "collectDetailedStatistics",
        "statistics cost a loan nothing and are always on");
  }

  private void noteIf(boolean changed, String setting, String instead) {
    if (changed) {
      unmatched.put(setting, instead);
    }
  }

  private static int limit(int count) {
    return count < 0 ? Integer.MAX_VALUE : count;
  }

  private static Duration orForever(Duration time) {
    return isPositive(time) ? time : FOREVER;
  }

  private static boolean isPositive(Duration time) {
    return time.compareTo(Duration.ZERO) > 0;
  }
}
