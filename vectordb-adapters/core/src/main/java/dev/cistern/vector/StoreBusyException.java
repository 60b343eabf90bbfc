package dev.cistern.vector;

import org.jspecify.annotations.Nullable;

/**
 * No pooled connection came free in time, or too many asynchronous calls are waiting. It is not
 * retried and counts against no node.
 */
public final class StoreBusyException extends VectorStoreException {
  private static final long serialVersionUID = 1L;

  /**
   * Makes the exception. Without a cause it has no stack trace, since a flood of refused calls
   * would fill the heap with those.
   */
  public StoreBusyException(String message, @Nullable Origin origin, @Nullable Throwable cause) {
    super(message, origin, cause, cause != null);
  }
}
