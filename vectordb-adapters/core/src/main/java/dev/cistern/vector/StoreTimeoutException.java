package dev.cistern.vector;

import org.jspecify.annotations.Nullable;

/**
 * The server did not answer in time, or a gateway gave up on it. If the message says that the
 * outcome is unknown, a write may have been applied, or may still be, even after a later one.
 */
public final class StoreTimeoutException extends VectorStoreException {
  private static final long serialVersionUID = 1L;

  /** Makes the exception. */
  public StoreTimeoutException(String message, @Nullable Origin origin, @Nullable Throwable cause) {
    super(message, origin, cause);
  }
}
