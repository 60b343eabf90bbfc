package dev.cistern.spring;

import dev.cistern.pool.Fairness;
import dev.cistern.pool.PoolConfig;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.PropertyMapper;

/**
 * The settings of each host's pool. One that is null keeps the adapter's default.
 *
 * @param name Start of the name of each pool, in errors, thread names and metrics.
 * @param maxTotal Most sockets to each host. 16 by default.
 * @param initialSize Sockets opened in the background at the start. None by default.
 * @param minIdle Idle sockets kept ready. None by default.
 * @param maxIdle Idle sockets that housekeeping leaves. By default as many as max-total.
 * @param maxWait Longest wait for a socket. By default the call's timeout.
 * @param maxWaiters Most calls that may queue for a socket; 0 fails fast. Unlimited by default.
 * @param fairness Whether new calls may overtake waiting ones. Bounded by default.
 * @param testOnCreate Whether each new socket is probed once more. Off by default.
 * @param testOnBorrow Whether a socket is probed before every request. Off by default.
 * @param testOnReturn Whether a socket is probed after every request. Off by default.
 * @param validateAfterIdle Idle time after which a socket is probed before use. 30 seconds by
 *     default.
 * @param validationTimeout Time after which a probe in the background has failed. 30 seconds by
 *     default.
 * @param keepAlive Interval at which idle sockets are probed. Off by default.
 * @param idleTimeout Idle time after which a socket above min-idle is closed. The default suits the
 *     backend.
 * @param maxLifetime Age at which a socket is replaced. 30 minutes by default.
 * @param maxConcurrentCreations Most sockets being opened at once. 4 by default.
 * @param creationTimeout Longest time to open and probe a socket. Off by default.
 * @param leakThreshold Length of a loan at which it is reported. Off by default.
 * @param reclaimAfter Length of a loan at which its socket is closed. Off by default.
 * @param adaptive Whether spare sockets are opened ahead of rising demand. Off by default.
 * @param shutdownGrace How long shutdown waits for requests in flight. 10 seconds by default.
 * @param destroyLentOnShutdown Whether sockets still in use after the grace are closed. On by
 *     default.
 * @param jmx Whether each pool registers an MXBean. Off by default.
 */
public record PoolProperties(
    @Nullable String name,
    @Nullable Integer maxTotal,
    @Nullable Integer initialSize,
    @Nullable Integer minIdle,
    @Nullable Integer maxIdle,
    @Nullable Duration maxWait,
    @Nullable Integer maxWaiters,
    @Nullable Fairness fairness,
    @Nullable Boolean testOnCreate,
    @Nullable Boolean testOnBorrow,
    @Nullable Boolean testOnReturn,
    @Nullable Duration validateAfterIdle,
    @Nullable Duration validationTimeout,
    @Nullable Duration keepAlive,
    @Nullable Duration idleTimeout,
    @Nullable Duration maxLifetime,
    @Nullable Integer maxConcurrentCreations,
    @Nullable Duration creationTimeout,
    @Nullable Duration leakThreshold,
    @Nullable Duration reclaimAfter,
    @Nullable Boolean adaptive,
    @Nullable Duration shutdownGrace,
    @Nullable Boolean destroyLentOnShutdown,
    @Nullable Boolean jmx) {

  void applyTo(PoolConfig.Builder pool) {
    PropertyMapper ifSet = PropertyMapper.get();
    ifSet.from(name).to(pool::name);
    ifSet.from(maxTotal).to(pool::maxTotal);
    ifSet.from(initialSize).to(pool::initialSize);
    ifSet.from(minIdle).to(pool::minIdle);
    ifSet.from(maxIdle).to(pool::maxIdle);
    ifSet.from(maxWait).to(pool::maxWait);
    ifSet.from(maxWaiters).to(pool::maxWaiters);
    ifSet.from(fairness).to(pool::fairness);
    ifSet.from(testOnCreate).to(pool::testOnCreate);
    ifSet.from(testOnBorrow).to(pool::testOnBorrow);
    ifSet.from(testOnReturn).to(pool::testOnReturn);
    ifSet.from(validateAfterIdle).to(pool::validateAfterIdle);
    ifSet.from(validationTimeout).to(pool::validationTimeout);
    ifSet.from(keepAlive).to(pool::keepAlive);
    ifSet.from(idleTimeout).to(pool::idleTimeout);
    ifSet.from(maxLifetime).to(pool::maxLifetime);
    ifSet.from(maxConcurrentCreations).to(pool::maxConcurrentCreations);
    ifSet.from(creationTimeout).to(pool::creationTimeout);
    ifSet.from(leakThreshold).to(pool::leakThreshold);
    ifSet.from(reclaimAfter).to(pool::reclaimAfter);
    ifSet.from(adaptive).to(pool::adaptive);
    ifSet.from(shutdownGrace).to(pool::shutdownGrace);
    ifSet.from(destroyLentOnShutdown).to(pool::destroyLentOnShutdown);
    ifSet.from(jmx).to(pool::jmx);
  }
}
