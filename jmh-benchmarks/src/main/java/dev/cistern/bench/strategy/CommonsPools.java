package dev.cistern.bench.strategy;

import java.util.function.Consumer;
import org.apache.commons.pool2.BaseKeyedPooledObjectFactory;
import org.apache.commons.pool2.BasePooledObjectFactory;
import org.apache.commons.pool2.KeyedObjectPool;
import org.apache.commons.pool2.ObjectPool;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.impl.AbandonedConfig;
import org.apache.commons.pool2.impl.BaseGenericObjectPool;
import org.apache.commons.pool2.impl.BaseObjectPoolConfig;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.apache.commons.pool2.impl.GenericKeyedObjectPool;
import org.apache.commons.pool2.impl.GenericKeyedObjectPoolConfig;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.openjdk.jmh.annotations.CompilerControl;
import org.openjdk.jmh.infra.Blackhole;

/** commons-pool2. {@code maxIdle} is raised to the size, or it would destroy what is returned. */
final class CommonsPools {
  private CommonsPools() {}

  static Contender<?> standard(PoolSpec spec) throws Exception {
    return open(spec, config -> {});
  }

  static Contender<?> fair(PoolSpec spec) throws Exception {
    return open(spec, config -> config.setFairness(true));
  }

  static Contender<?> tuned(PoolSpec spec) throws Exception {
    return open(
        spec,
        config -> {
          config.setCollectDetailedStatistics(false);
          // Otherwise each new pool tries the bean names of all the earlier ones.
          config.setJmxEnabled(false);
          if (config instanceof GenericKeyedObjectPoolConfig<Item> keyed) {
            // Otherwise every return visits every key to look for waiters.
            keyed.setReuseCapacityOnReturn(false);
          }
        });
  }

  private static Contender<?> open(PoolSpec spec, Consumer<BaseObjectPoolConfig<Item>> tuning)
      throws Exception {
    Consumer<BaseObjectPoolConfig<Item>> settings =
        config -> {
          config.setFairness(spec.option() == Option.FIFO);
          config.setTestOnBorrow(spec.option() == Option.TEST_ON_BORROW);
          tuning.accept(config);
        };
    return spec.style() == Style.KEYED ? keyed(spec, settings) : plain(spec, settings);
  }

  private static Plain plain(PoolSpec spec, Consumer<BaseObjectPoolConfig<Item>> settings)
      throws Exception {
    GenericObjectPoolConfig<Item> config = new GenericObjectPoolConfig<>();
    config.setMaxTotal(spec.size());
    config.setMaxIdle(spec.size());
    settings.accept(config);
    GenericObjectPool<Item> pool = new GenericObjectPool<>(new Factory(spec), config);
    detectLeaksIfAsked(spec, pool);
    pool.addObjects(spec.size());
    return new Plain(pool);
  }

  private static Keys keyed(PoolSpec spec, Consumer<BaseObjectPoolConfig<Item>> settings)
      throws Exception {
    GenericKeyedObjectPoolConfig<Item> config = new GenericKeyedObjectPoolConfig<>();
    config.setMaxTotal(spec.size() * spec.keys().size());
    config.setMaxTotalPerKey(spec.size());
    config.setMaxIdlePerKey(spec.size());
    settings.accept(config);
    GenericKeyedObjectPool<String, Item> pool =
        new GenericKeyedObjectPool<>(new KeyedFactory(new Factory(spec)), config);
    detectLeaksIfAsked(spec, pool);
    pool.addObjects(spec.keys(), spec.size());
    return new Keys(pool, spec.keys().get(0));
  }

  private static void detectLeaksIfAsked(PoolSpec spec, BaseGenericObjectPool<Item> pool) {
    if (spec.option() == Option.LEAKS) {
      AbandonedConfig abandoned = new AbandonedConfig();
      abandoned.setLogAbandoned(true);
      abandoned.setRemoveAbandonedOnMaintenance(true);
      abandoned.setRemoveAbandonedTimeout(PoolSpec.LEAK_THRESHOLD);
      pool.setAbandonedConfig(abandoned);
    }
  }

  /** Drives any implementation of the interface, so also Cistern's bridge. */
  static final class Plain implements BareObjects {
    private final ObjectPool<Item> pool;

    Plain(ObjectPool<Item> pool) {
      this.pool = pool;
    }

    @Override
    public Item borrow() throws Exception {
      return pool.borrowObject();
    }

    @Override
    public void release(Item item) throws Exception {
      pool.returnObject(item);
    }

    @Override
    public void close() {
      pool.close();
    }
  }

  private static final class Keys implements BareObjects, Contender.Keyed<Item> {
    private final KeyedObjectPool<String, Item> pool;
    private final String firstKey;

    Keys(KeyedObjectPool<String, Item> pool, String firstKey) {
      this.pool = pool;
      this.firstKey = firstKey;
    }

    @Override
    public Item borrow() throws Exception {
      return pool.borrowObject(firstKey);
    }

    @Override
    public void release(Item item) throws Exception {
      pool.returnObject(firstKey, item);
    }

    @Override
    @CompilerControl(CompilerControl.Mode.INLINE)
    public void cycle(String key, Cost hold, Blackhole sink) throws Exception {
      Item item = pool.borrowObject(key);
      try {
        hold.spendOn(item, sink);
      } finally {
        pool.returnObject(key, item);
      }
    }

    @Override
    public void close() {
      pool.close();
    }
  }

  static final class Factory extends BasePooledObjectFactory<Item> {
    private final dev.cistern.pool.PooledObjectFactory<Item> hooks;

    Factory(PoolSpec spec) {
      hooks = spec.factory();
    }

    @Override
    public Item create() throws Exception {
      return hooks.makeObject();
    }

    @Override
    public PooledObject<Item> wrap(Item item) {
      return new DefaultPooledObject<>(item);
    }

    @Override
    public void activateObject(PooledObject<Item> pooled) throws Exception {
      hooks.activateObject(pooled.getObject());
    }

    @Override
    public void passivateObject(PooledObject<Item> pooled) throws Exception {
      hooks.passivateObject(pooled.getObject());
    }

    @Override
    public boolean validateObject(PooledObject<Item> pooled) {
      try {
        return hooks.validateObject(pooled.getObject());
      } catch (Exception e) {
        throw new IllegalStateException(e);
      }
    }
  }

  private static final class KeyedFactory extends BaseKeyedPooledObjectFactory<String, Item> {
    private final Factory plain;

    KeyedFactory(Factory plain) {
      this.plain = plain;
    }

    @Override
    public Item create(String key) throws Exception {
      return plain.create();
    }

    @Override
    public PooledObject<Item> wrap(Item item) {
      return plain.wrap(item);
    }

    @Override
    public void activateObject(String key, PooledObject<Item> pooled) throws Exception {
      plain.activateObject(pooled);
    }

    @Override
    public void passivateObject(String key, PooledObject<Item> pooled) throws Exception {
      plain.passivateObject(pooled);
    }

    @Override
    public boolean validateObject(String key, PooledObject<Item> pooled) {
      return plain.validateObject(pooled);
    }
  }
}
