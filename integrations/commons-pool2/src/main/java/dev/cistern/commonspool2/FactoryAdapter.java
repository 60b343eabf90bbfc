package dev.cistern.commonspool2;

import dev.cistern.pool.PooledObjectFactory;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.PooledObject;
import org.jspecify.annotations.Nullable;

/** Presents a commons-pool2 factory as a Cistern one, by remembering each object's wrapper. */
final class FactoryAdapter<T> implements PooledObjectFactory<T> {
  private final org.apache.commons.pool2.PooledObjectFactory<T> factory;
  private final Wrappers<T> wrappers;

  FactoryAdapter(org.apache.commons.pool2.PooledObjectFactory<T> factory, Wrappers<T> wrappers) {
    this.factory = CommonsContract.requireFactory(factory);
    this.wrappers = wrappers;
  }

  @Override
  public T makeObject() throws Exception {
    PooledObject<T> made = factory.makeObject();
    if (made == null || made.getObject() == null) {
      throw new NullPointerException("The factory's makeObject() returned no object");
    }
    Tracked<T> tracked = wrappers.add(made, factory);
    if (wrappers.additions.get() > 0) {
      passivateNew(tracked);
    }
    return made.getObject();
  }

  private void passivateNew(Tracked<T> tracked) throws Exception {
    try {
      factory.passivateObject(tracked.forHooks());
    } catch (Exception | Error failure) {
      // The pool never gets this object, so it cannot destroy it.
      try {
        destroyObject(tracked.getObject());
      } catch (Exception alsoFailed) {
        failure.addSuppressed(alsoFailed);
      }
      throw failure;
    }
  }

  @Override
  public void activateObject(T object) throws Exception {
    Tracked<T> tracked = wrappers.get(object);
    tracked.beginLoan();
    try {
      factory.activateObject(tracked.forHooks());
    } catch (Exception failure) {
      throw unusable(tracked, "activate", failure);
    }
  }

  @Override
  public boolean validateObject(T object) {
    Tracked<T> tracked = wrappers.get(object);
    try {
      if (factory.validateObject(tracked.forHooks())) {
        return true;
      }
    } catch (RuntimeException failure) {
      throw unusable(tracked, "validate", failure);
    }
    if (tracked.getBorrowedCount() <= 1) {
      // The failure of a new object may reach a borrower, who has to be told what it was.
      throw unusable(tracked, "validate", null);
    }
    tracked.condemn(DestroyMode.NORMAL);
    return false;
  }

  @Override
  public void passivateObject(T object) throws Exception {
    Tracked<T> tracked = wrappers.get(object);
    try {
      factory.passivateObject(tracked.forHooks());
    } finally {
      tracked.endLoan();
    }
  }

  @Override
  public void destroyObject(T object) throws Exception {
    wrappers.remove(object).destruction.run();
  }

  private static Unusable unusable(Tracked<?> tracked, String hook, @Nullable Exception cause) {
    tracked.condemn(DestroyMode.NORMAL);
    return new Unusable(hook, cause);
  }
}
