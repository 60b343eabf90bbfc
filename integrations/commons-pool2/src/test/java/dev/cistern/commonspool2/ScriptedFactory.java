package dev.cistern.commonspool2;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.KeyedPooledObjectFactory;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.PooledObjectFactory;
import org.apache.commons.pool2.impl.DefaultPooledObject;

/** Makes empty lists, which are all equal and change their hash, and records every hook. */
class ScriptedFactory
    implements PooledObjectFactory<List<String>>, KeyedPooledObjectFactory<String, List<String>> {
  final List<String> calls = new CopyOnWriteArrayList<>();
  final List<String> keys = new CopyOnWriteArrayList<>();
  final BlockingQueue<DestroyMode> destroyed = new LinkedBlockingQueue<>();
  volatile Exception makeFailure;
  volatile Exception activateFailure;
  volatile Exception passivateFailure;
  volatile Exception destroyFailure;
  volatile boolean valid = true;
  volatile Runnable duringMake = () -> {};
  volatile Consumer<PooledObject<List<String>>> duringActivation = pooled -> {};
  volatile Runnable duringDestroy = () -> {};

  @Override
  public PooledObject<List<String>> makeObject() throws Exception {
    duringMake.run();
    failWith(makeFailure);
    calls.add("make");
    return new DefaultPooledObject<>(new ArrayList<>());
  }

  @Override
  public PooledObject<List<String>> makeObject(String key) throws Exception {
    keys.add(key);
    return makeObject();
  }

  @Override
  public void activateObject(PooledObject<List<String>> pooled) throws Exception {
    note("activate", pooled);
    duringActivation.accept(pooled);
    failWith(activateFailure);
  }

  @Override
  public void activateObject(String key, PooledObject<List<String>> pooled) throws Exception {
    keys.add(key);
    activateObject(pooled);
  }

  @Override
  public boolean validateObject(PooledObject<List<String>> pooled) {
    note("validate", pooled);
    return valid;
  }

  @Override
  public boolean validateObject(String key, PooledObject<List<String>> pooled) {
    keys.add(key);
    return validateObject(pooled);
  }

  @Override
  public void passivateObject(PooledObject<List<String>> pooled) throws Exception {
    calls.add("passivate");
    failWith(passivateFailure);
  }

  @Override
  public void passivateObject(String key, PooledObject<List<String>> pooled) throws Exception {
    keys.add(key);
    passivateObject(pooled);
  }

  @Override
  public void destroyObject(PooledObject<List<String>> pooled) {
    throw new AssertionError("Pools call the form with a mode");
  }

  @Override
  public void destroyObject(String key, PooledObject<List<String>> pooled) {
    destroyObject(pooled);
  }

  @Override
  public void destroyObject(PooledObject<List<String>> pooled, DestroyMode mode) throws Exception {
    duringDestroy.run();
    calls.add("destroy " + pooled.getState());
    destroyed.add(mode);
    failWith(destroyFailure);
  }

  @Override
  public void destroyObject(String key, PooledObject<List<String>> pooled, DestroyMode mode)
      throws Exception {
    keys.add(key);
    destroyObject(pooled, mode);
  }

  private void note(String hook, PooledObject<?> pooled) {
    calls.add(hook + " loan " + pooled.getBorrowedCount());
  }

  private static void failWith(Exception failure) throws Exception {
    if (failure != null) {
      throw failure;
    }
  }
}
