package dev.cistern.vector.spi;

import dev.cistern.vector.VectorStoreException;
import dev.cistern.vector.internal.values.Values;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How adapters and sessions fail. Users get the matching {@link VectorStoreException}, with the
 * backend, the operation and the collection added to the message.
 */
public final class BackendException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What went wrong, which decides on retries and on the exception that users get. */
  public enum Kind {
    /** The caller's input is not valid. */
    INVALID,
    /** The backend cannot do this with its usual meaning. */
    UNSUPPORTED,
    /** The server refused the request. */
    REJECTED,
    /** The server refused the request for its size, or the store the reply. Less may fit. */
    TOO_LARGE,
    /** The server refused the credentials. */
    AUTHENTICATION,
    /** The collection, or whatever the request named, does not exist. */
    NOT_FOUND,
    /** The collection exists already. */
    EXISTS,
    /** The server is healthy but did nothing for now. Retried, even if not repeatable. */
    THROTTLED,
    /**
     * The server or the network failed for now, and nothing of the request is still under way.
     * Retried, and counted against the node.
     */
    UNAVAILABLE,
    /**
     * No answer came in time, or the server stopped waiting for work that may go on. Counted
     * against the node. A read is retried, but a write is not, as it may still be applied.
     */
    TIMEOUT,
    /** The server failed in a way that a retry would not mend. */
    SERVER_ERROR,
    /** The reply makes no sense. */
    BAD_RESPONSE,
    /** No pooled connection came free. */
    BUSY,
    /** The call was cancelled or interrupted. */
    CANCELLED,
    /** The store is closed. */
    CLOSED
  }

  private final Kind kind;
  private final int status;
  private final Detail detail;

  private enum Detail {
    NONE,
    REPLY_TOO_LARGE,
    OUTCOME_UNKNOWN
  }

  /** Makes the exception. */
  public BackendException(Kind kind, String message) {
    this(kind, message, 0, null);
  }

  /** Makes the exception with an HTTP status, or 0 for none. */
  public BackendException(Kind kind, String message, int status, @Nullable Throwable cause) {
    this(kind, message, status, cause, Detail.NONE);
  }

  private BackendException(
      Kind kind, String message, int status, @Nullable Throwable cause, Detail detail) {
    super(message, cause);
    this.detail = detail;
    this.kind = kind;
    this.status = status;
  }

  /** Returns an {@link Kind#INVALID} failure. */
  public static BackendException invalid(String why) {
    return new BackendException(Kind.INVALID, why);
  }

  /** Returns an {@link Kind#UNSUPPORTED} failure. */
  public static BackendException unsupported(String why) {
    return new BackendException(Kind.UNSUPPORTED, why);
  }

  /**
   * Returns an {@link Kind#UNSUPPORTED} failure that names a field, and goes on with {@code why}.
   */
  public static BackendException unsupported(String field, String why) {
    return unsupported("field " + Values.quote(field) + " " + why);
  }

  /** Returns a {@link Kind#BAD_RESPONSE} failure. */
  public static BackendException badResponse(String why) {
    return new BackendException(Kind.BAD_RESPONSE, why);
  }

  /** Returns a {@link Kind#TOO_LARGE} failure that users get as a bad response. */
  public static BackendException replyTooLarge(String why) {
    return new BackendException(Kind.TOO_LARGE, why, 0, null, Detail.REPLY_TOO_LARGE);
  }

  /** Returns a write's failure as one that leaves open whether the write is applied. */
  public static BackendException outcomeUnknown(Kind kind, BackendException failure) {
    String message =
        failure.getMessage()
            + "; the outcome is unknown: the write may have been applied or may still be, so it was"
            + " not sent again";
    return new BackendException(
        kind, message, failure.status, failure.getCause(), Detail.OUTCOME_UNKNOWN);
  }

  /** Returns a step's result, or nothing if it fails in a way that the caller expects. */
  public static <T> Optional<T> emptyIf(Predicate<BackendException> expected, Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (BackendException e) {
      if (!expected.test(e)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Returns the same failure as one of another kind. */
  public BackendException as(Kind other) {
    return new BackendException(other, getMessage(), status, getCause(), detail);
  }

  /**
   * Returns whether it says only that no answer can be had just now, and nothing of what was asked.
   */
  public boolean isOutage() {
    return switch (kind) {
      case THROTTLED, UNAVAILABLE, SERVER_ERROR, TIMEOUT, BUSY -> true;
      default -> false;
    };
  }

  /** Returns the same failure in other words. */
  public BackendException retold(String message, int status, @Nullable Throwable cause) {
    return new BackendException(kind, message, status, cause, detail);
  }

  /** Returns whether it is the reply that was too large, so the server did act on the request. */
  public boolean isReplyTooLarge() {
    return detail == Detail.REPLY_TOO_LARGE;
  }

  /** Returns whether a write may still land. Its call then sends no more writes, and fails. */
  public boolean isOutcomeUnknown() {
    return detail == Detail.OUTCOME_UNKNOWN;
  }

  /** Returns what went wrong. */
  public Kind kind() {
    return kind;
  }

  /** Returns the HTTP status of the reply, or 0 if there was none. */
  public int status() {
    return status;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
