package dev.cistern.vector.internal.http;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import okio.AsyncTimeout;

/**
 * Cancels the requests of threads that have been interrupted, which a blocked socket ignores. It
 * ticks on Okio's watchdog thread, and only while requests are being made.
 *
 * <p>The pending tick also makes requests cheaper. The watchdog is woken for each new timeout that
 * is due before all others, which would otherwise be several times a request.
 */
final class InterruptWatch extends AsyncTimeout {
  private static final long TICK_MILLIS = 100;
  private static final Map<okhttp3.Call, Thread> RUNNING = new ConcurrentHashMap<>();
  private static final AtomicBoolean PENDING = new AtomicBoolean();

  private InterruptWatch() {}

  /** Watches the current thread until {@link #stop}. */
  static void start(okhttp3.Call call) {
    RUNNING.put(call, Thread.currentThread());
    scheduleTick();
  }

  static void stop(okhttp3.Call call) {
    RUNNING.remove(call);
  }

  private static void scheduleTick() {
    if (!PENDING.get() && PENDING.compareAndSet(false, true)) {
      InterruptWatch tick = new InterruptWatch();
      tick.timeout(TICK_MILLIS, TimeUnit.MILLISECONDS);
      tick.enter();
    }
  }

  @Override
  protected void timedOut() {
    PENDING.set(false); // first, so that a request is either seen below or schedules its own tick
    if (!RUNNING.isEmpty()) {
      scheduleTick();
    }
    RUNNING.forEach(
        (call, thread) -> {
          if (thread.isInterrupted()) {
            call.cancel();
          }
        });
  }
}
