package dev.cistern.vector.internal.http;

import dev.cistern.vector.spi.BackendException;
import java.time.Duration;

/** One failed request, with what deciding on a retry needs. */
final class AttemptFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final BackendException failure;
  final boolean mayHaveArrived;
  final Duration retryAfter;

  AttemptFailure(BackendException failure, boolean mayHaveArrived, Duration retryAfter) {
    super(failure.getMessage(), failure, false, false);
    this.failure = failure;
    this.mayHaveArrived = mayHaveArrived;
    this.retryAfter = retryAfter;
  }

  static AttemptFailure unsent(BackendException failure) {
    return new AttemptFailure(failure, false, Duration.ZERO);
  }

  /** Returns whether this speaks against the node rather than against the request. */
  boolean blamesNode() {
    return failure.kind() == BackendException.Kind.UNAVAILABLE
        || failure.kind() == BackendException.Kind.TIMEOUT;
  }
}
