package dev.cistern.internal.observe;

import dev.cistern.pool.DestroyReason;
import dev.cistern.pool.ManagedPool;
import dev.cistern.pool.PoolMXBean;
import dev.cistern.pool.PoolStats;
import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.management.InstanceAlreadyExistsException;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.StandardMBean;

/** A pool's management bean. */
public final class Jmx implements PoolMXBean {
  private final ManagedPool pool;
  private final ObjectName objectName;

  /** Registers the bean. */
  public Jmx(ManagedPool pool) {
    this.pool = pool;
    try {
      objectName = new ObjectName("dev.cistern:type=Pool,name=" + ObjectName.quote(pool.name()));
      ManagementFactory.getPlatformMBeanServer()
          .registerMBean(new StandardMBean(this, PoolMXBean.class, true), objectName);
    } catch (InstanceAlreadyExistsException e) {
      throw new IllegalArgumentException(
          "name '" + pool.name() + "' is taken by another open pool with jmx on", e);
    } catch (JMException e) {
      throw new IllegalStateException("Pool '" + pool.name() + "': could not register with JMX", e);
    }
  }

  public void unregister() {
    try {
      ManagementFactory.getPlatformMBeanServer().unregisterMBean(objectName);
    } catch (InstanceNotFoundException e) {
      // Somebody else has removed it, which is all that is wanted.
    } catch (JMException e) {
      throw new IllegalStateException(
          "Pool '" + pool.name() + "': could not unregister from JMX", e);
    }
  }

  @Override
  public Map<String, Long> getStats() {
    PoolStats stats = pool.stats();
    Map<String, Long> values = new LinkedHashMap<>();
    values.put("maxTotal", (long) stats.maxTotal());
    values.put("active", (long) stats.active());
    values.put("idle", (long) stats.idle());
    values.put("total", (long) stats.total());
    values.put("waiting", (long) stats.waiting());
    values.put("loans", stats.loans());
    values.put("waits", stats.waits());
    values.put("waitTime", stats.waitTime().toMillis());
    values.put("created", stats.created());
    values.put("creationTime", stats.creationTime().toMillis());
    values.put("creationFailures", stats.creationFailures());
    values.put("destroyed", stats.destroyed());
    for (DestroyReason reason : DestroyReason.values()) {
      values.put("destroyed." + reason, stats.destroyed(reason));
    }
    values.put("validationFailures", stats.validationFailures());
    values.put("timeouts", stats.timeouts());
    values.put("rejections", stats.rejections());
    values.put("leaks", stats.leaks());
    values.put("suggestedSize", (long) stats.suggestedSize());
    return values;
  }

  @Override
  public int getActive() {
    return pool.stats().active();
  }

  @Override
  public int getIdle() {
    return pool.stats().idle();
  }

  @Override
  public int getTotal() {
    return pool.stats().total();
  }

  @Override
  public int getWaiting() {
    return pool.stats().waiting();
  }

  @Override
  public int getMaxTotal() {
    return pool.maxTotal();
  }

  @Override
  public void resize(int minIdle, int maxTotal) {
    pool.resize(minIdle, maxTotal);
  }

  @Override
  public void retireAll() {
    pool.retireAll();
  }
}
