package dev.cistern.commonspool2;

import dev.cistern.pool.PooledObjectFactory;
import java.util.function.Function;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.KeyedPooledObjectFactory;
import org.apache.commons.pool2.PooledObject;

/** One key of a keyed commons-pool2 factory, as a plain one. */
record KeyFactory<K, T>(KeyedPooledObjectFactory<K, T> factory, K key)
    implements org.apache.commons.pool2.PooledObjectFactory<T> {

  static <K, T> Function<K, PooledObjectFactory<T>> adapters(
      KeyedPooledObjectFactory<K, T> factory, Wrappers<T> wrappers) {
    CommonsContract.requireFactory(factory);
    return key -> new FactoryAdapter<>(new KeyFactory<>(factory, key), wrappers);
  }

  @Override
  public PooledObject<T> makeObject() throws Exception {
    return factory.makeObject(key);
  }

  @Override
  public void activateObject(PooledObject<T> pooled) throws Exception {
    factory.activateObject(key, pooled);
  }

  @Override
  public boolean validateObject(PooledObject<T> pooled) {
    return factory.validateObject(key, pooled);
  }

  @Override
  public void passivateObject(PooledObject<T> pooled) throws Exception {
    factory.passivateObject(key, pooled);
  }

  @Override
  public void destroyObject(PooledObject<T> pooled) throws Exception {
    factory.destroyObject(key, pooled);
  }

  @Override
  public void destroyObject(PooledObject<T> pooled, DestroyMode mode) throws Exception {
    factory.destroyObject(key, pooled, mode);
  }
}
