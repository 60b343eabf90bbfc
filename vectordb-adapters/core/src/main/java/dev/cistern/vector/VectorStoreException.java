package dev.cistern.vector;

import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure of a vector store. The message names the backend, the operation and the cause. */
public abstract class VectorStoreException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * The call that failed.
   *
   * @param status the HTTP status of the reply, or 0 if there was none
   */
  public record Origin(String backend, Operation operation, int status) implements Serializable {}

  private final @Nullable Origin origin;

  VectorStoreException(String message, @Nullable Origin origin, @Nullable Throwable cause) {
    this(message, origin, cause, true);
  }

  VectorStoreException(
      String message, @Nullable Origin origin, @Nullable Throwable cause, boolean hasStackTrace) {
    super(message, cause, true, hasStackTrace);
    this.origin = origin;
  }

  /** Returns the call that failed. There is none when a record, query or filter refuses a value. */
  public Optional<Origin> origin() {
    return Optional.ofNullable(origin);
  }
}
