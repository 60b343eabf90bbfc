package dev.cistern.pool;

/**
 * Makes the objects of a pool and looks after them. Only {@link #makeObject} is required.
 *
 * <p>Hooks run in the order make, activate, validate, (loan), validate, passivate, destroy. They
 * may run at the same time for different objects, never for one. An object whose hook throws, or
 * that fails validation, is destroyed.
 *
 * @param <T> the type of the pooled objects
 */
@FunctionalInterface
public interface PooledObjectFactory<T> {
  /** Returns a new object, never null and never one already pooled. Runs in the background. */
  T makeObject() throws Exception;

  /** Readies an object before every loan, and before a validation in the background. */
  default void activateObject(T object) throws Exception {}

  /** Resets an object after every loan, and after a validation in the background. */
  default void passivateObject(T object) throws Exception {}

  /** Returns whether an activated object still works. {@link PoolConfig} says when it is asked. */
  default boolean validateObject(T object) throws Exception {
    return true;
  }

  /**
   * Breaks off a background validation that has outlasted {@link PoolConfig#validationTimeout} and
   * may be deaf to interrupts, for example by closing the object's socket. This is the only hook
   * that runs while another is running on the same object. Once both have returned, the object is
   * destroyed.
   */
  default void abortObject(T object) throws Exception {}

  /** Disposes of an object, once, in the background. By default closes an AutoCloseable. */
  default void destroyObject(T object) throws Exception {
    if (object instanceof AutoCloseable closeable) {
      closeable.close();
    }
  }

  /**
   * Returns whether an object may be lent again after the work given to {@link Lender#use} failed
   * with this. By default it may not: the failure may have left it half way through something.
   */
  default boolean isReusableAfter(Throwable failure) {
    return false;
  }
}
