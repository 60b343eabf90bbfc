package dev.cistern.pool;

/**
 * One loan of one object. Any thread may end it. Once it has ended, {@link #close} and {@link
 * #invalidate} do nothing, even when the object has been lent again.
 *
 * @param <T> the type of the pooled object
 */
public interface Lease<T> extends AutoCloseable {
  /**
   * Returns the object.
   *
   * @throws IllegalStateException if the loan has ended; the message says so if the pool ended it
   */
  T get();

  /** Returns whether the loan is still running. */
  boolean isOpen();

  /** Ends the loan and has the object destroyed instead of lent again. */
  void invalidate();

  /** Ends the loan and gives the object back. */
  @Override
  void close();
}
