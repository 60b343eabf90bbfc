package dev.cistern.vector.internal.http;

import java.io.EOFException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ProtocolException;
import java.net.SocketException;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Call;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.Buffer;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/**
 * One trip of a request over the wire. It knows how far the request got, and ends the trip at the
 * deadline, on an interrupt, which a blocked socket ignores, or after too long a silence.
 *
 * <p>Silence does not end a write that has been started. The server may only be slow, and its
 * answer is the one way to know that the write will not land after a later one.
 */
final class Transfer implements Watchdog.Watch {
  private static final long FOR_EVER = Long.MAX_VALUE / 2;
  private static final long UPLOAD_STEP_BYTES = 64 << 10;
  private static final Set<String> METHODS_WITH_BODY = Set.of("POST", "PUT", "PATCH");
  private static final Pattern HANG_UP = Pattern.compile("(?i)reset|broken pipe|abort");

  private final Exchange<?> exchange;
  private final Deadline deadline;
  private final long readTimeoutNanos;
  private final Thread thread = Thread.currentThread();
  private volatile @Nullable Call call;
  private volatile long patienceNanos;
  private volatile long progressAt = System.nanoTime();
  private volatile boolean timedOut;
  private boolean started;
  private long startedAt;
  private boolean onUsedSocket;
  private boolean uploading;
  private boolean answered;
  private boolean hungUp;

  Transfer(Exchange<?> exchange, Deadline deadline, Settings settings) {
    this.exchange = exchange;
    this.deadline = deadline;
    this.readTimeoutNanos = settings.readTimeout().toNanos();
    // Until there is a socket. The TLS handshake and the DNS lookup have no limit of their own.
    this.patienceNanos = settings.connectTimeout().toNanos() + readTimeoutNanos;
  }

  Deadline deadline() {
    return deadline;
  }

  long patienceNanos() {
    return patienceNanos;
  }

  /** Returns the request's body, or null if it has none. */
  @Nullable RequestBody body() {
    Buffer bytes = exchange.body();
    if (bytes == null) {
      return METHODS_WITH_BODY.contains(exchange.method()) ? RequestBody.EMPTY : null;
    }
    return new RequestBody() {
      @Override
      public @Nullable MediaType contentType() {
        return null; // the header is set with the others, so that they can replace it
      }

      @Override
      public long contentLength() {
        return bytes.size();
      }

      @Override
      public void writeTo(BufferedSink sink) throws IOException {
        Buffer rest = bytes.copy(); // which shares its memory
        uploading = rest.size() > UPLOAD_STEP_BYTES;
        while (rest.size() > 0) {
          sink.write(rest, Math.min(rest.size(), UPLOAD_STEP_BYTES));
          noteProgress();
        }
        if (uploading) {
          sink.flush();
          uploading = false;
        }
      }
    };
  }

  /** Watches the call until {@link #stopWatching}. */
  void watch(Call call) {
    this.call = call;
    Watchdog.add(this, Math.min(deadline.remainingNanos(), readTimeoutNanos));
  }

  void stopWatching() {
    Watchdog.remove(this);
  }

  @Override
  public long look() {
    long patience = patienceNanos; // read first, as it is written last
    long left = Math.min(deadline.remainingNanos(), patience - (System.nanoTime() - progressAt));
    if (left > 0 && !thread.isInterrupted()) {
      return left;
    }
    timedOut = left <= 0;
    cancel();
    return Long.MAX_VALUE;
  }

  void cancel() {
    Call running = call;
    if (running != null) {
      running.cancel();
    }
  }

  /** Notes that there is a socket, so that the server may get the request from now on. */
  void noteStart(boolean onUsedSocket) {
    this.onUsedSocket = onUsedSocket;
    started = true;
    noteProgress();
    startedAt = progressAt;
    patienceNanos = exchange.writes() ? FOR_EVER : readTimeoutNanos;
  }

  void noteProgress() {
    progressAt = System.nanoTime();
  }

  void noteAnswer() {
    answered = true;
    noteProgress();
  }

  void noteFailure(IOException failure) {
    // Closing a connection that has long been silent is how a TCP gateway times out.
    boolean afterSilence = System.nanoTime() - progressAt >= readTimeoutNanos;
    hungUp = started && !afterSilence && !isCancelled() && isHangUp(failure);
  }

  /** Waits for a permit until the trip is ended. That wait is not the server's silence. */
  void acquire(Semaphore permits) throws IOException {
    long patience = patienceNanos;
    patienceNanos = FOR_EVER;
    try {
      while (!permits.tryAcquire(Watchdog.TICK_NANOS, TimeUnit.NANOSECONDS)) {
        if (isCancelled()) {
          throw new InterruptedIOException("no room in the heap for the reply");
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
    noteProgress();
    patienceNanos = patience;
  }

  boolean hasStarted() {
    return started;
  }

  long nanosSinceStart() {
    return System.nanoTime() - startedAt;
  }

  boolean hasTimedOut() {
    return timedOut;
  }

  /** Returns whether the other side closed or reset the connection, other than after silence. */
  boolean wasHungUpOn() {
    return hungUp;
  }

  /** Returns whether it failed as it does on a keep-alive socket that the server has closed. */
  boolean metAStaleSocket() {
    return hungUp && onUsedSocket && !answered;
  }

  /** Returns whether the other side hung up before it had all of a large body. */
  boolean wasCutOffUploading() {
    return hungUp && uploading && !answered;
  }

  private boolean isCancelled() {
    Call running = call;
    return running != null && running.isCanceled();
  }

  /**
   * Only the words tell a reset from the kernel's giving up on a silent peer, so any others count
   * as silence. A failed write's words may be translated, but OkHttp attaches the read that
   * follows.
   */
  private static boolean isHangUp(Throwable failure) {
    String words = String.valueOf(failure.getMessage());
    return failure instanceof EOFException
        || (failure instanceof SocketException && HANG_UP.matcher(words).find())
        || (failure instanceof ProtocolException && words.equals("unexpected end of stream"))
        || Stream.concat(Stream.ofNullable(failure.getCause()), Stream.of(failure.getSuppressed()))
            .anyMatch(Transfer::isHangUp);
  }
}
