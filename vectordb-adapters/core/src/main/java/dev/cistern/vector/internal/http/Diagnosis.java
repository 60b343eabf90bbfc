package dev.cistern.vector.internal.http;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * Says why a transfer failed, without its secrets, and whether a write may still land.
 *
 * <p>A write that may still land is never sent again. If the second attempt succeeded, the caller
 * would go on to its next write, and the first attempt could then undo that one. It can no longer
 * land if it was never sent, was refused, or its connection was closed by the other side.
 */
final class Diagnosis {
  private static final int LONGEST_MESSAGE = 1000;
  private static final long PROMPT_NANOS = TimeUnit.SECONDS.toNanos(2);

  private final Settings settings;
  private final Exchange<?> exchange;
  private final Transfer transfer;
  private final String target;
  private final Secrets secrets;

  Diagnosis(
      Settings settings,
      Exchange<?> exchange,
      Transfer transfer,
      Request request,
      @Nullable String key) {
    this.settings = settings;
    this.exchange = exchange;
    this.transfer = transfer;
    this.target = request.method() + " " + request.url().newBuilder().query(null).build();
    this.secrets = new Secrets(key, settings.headers().values(), request.headers());
  }

  /** Explains a reply that reports a failure, or that could not be read. */
  AttemptFailure ofReply(Response response, BackendException told) {
    String detail = clean(told.getMessage());
    String message =
        "HTTP " + response.code() + " from " + target + (detail.isEmpty() ? "" : ": " + detail);
    Throwable cause = told.getCause() == null ? null : secrets.unlessRevealing(told.getCause());
    BackendException failure = told.retold(message, response.code(), cause);
    if (exchange.writes() && (told.kind() == Kind.TIMEOUT || mayHideATimeout(response, told))) {
      failure = BackendException.outcomeUnknown(Kind.TIMEOUT, failure);
    }
    return new AttemptFailure(failure, true, retryAfter(response));
  }

  /**
   * Gateways answer 502 or 503 both when they cannot reach the server and when they tire of waiting
   * for it, and servers do the same with 500 for their replicas. Only the first comes promptly.
   */
  private boolean mayHideATimeout(Response response, BackendException told) {
    return told.kind() == Kind.UNAVAILABLE
        && !response.isSuccessful()
        && transfer.nanosSinceStart() >= Math.min(PROMPT_NANOS, settings.readTimeout().toNanos());
  }

  /** Explains a transfer that ended without a whole reply. */
  AttemptFailure ofNetwork(IOException e, boolean closed) {
    BackendException failure = networkFailure(e, closed);
    if (exchange.writes() && transfer.hasStarted()) {
      if (!transfer.wasHungUpOn()) {
        Kind kind = failure.kind() == Kind.UNAVAILABLE ? Kind.TIMEOUT : failure.kind();
        failure = BackendException.outcomeUnknown(kind, failure);
      } else if (!exchange.repeatable()) {
        failure = BackendException.outcomeUnknown(failure.kind(), failure);
      }
    }
    return new AttemptFailure(failure, transfer.hasStarted(), Duration.ZERO);
  }

  private BackendException networkFailure(IOException e, boolean closed) {
    Deadline deadline = transfer.deadline();
    if (deadline.isCancelled()) {
      return Deadline.cancellation();
    }
    if (closed) {
      return Failures.closed();
    }
    Kind kind = Kind.TIMEOUT;
    String why;
    if (e.getCause() instanceof BackendException lookup) {
      why = lookup.getMessage();
    } else if (deadline.remainingNanos() <= 0) {
      why = "no answer within " + deadline;
    } else if (transfer.hasTimedOut()) {
      why =
          "silent for longer than the readTimeout of " + settings.readTimeout().toMillis() + " ms";
    } else {
      kind = e instanceof InterruptedIOException ? Kind.TIMEOUT : Kind.UNAVAILABLE;
      why = clean(e.toString());
    }
    return new BackendException(kind, target + ": " + why, 0, secrets.unlessRevealing(e));
  }

  /** Returns a server's words on one short line. */
  private String clean(String message) {
    String clean = secrets.mask(message).replaceAll("\\s+", " ");
    return clean.length() > LONGEST_MESSAGE ? clean.substring(0, LONGEST_MESSAGE) + "..." : clean;
  }

  private static Duration retryAfter(Response response) {
    String seconds = response.header("Retry-After");
    if (seconds != null && seconds.matches("\\d{1,9}")) {
      return Duration.ofSeconds(Long.parseLong(seconds));
    }
    Instant date = response.headers().getInstant("Retry-After");
    return date == null ? Duration.ZERO : Duration.between(Instant.now(), date);
  }
}
