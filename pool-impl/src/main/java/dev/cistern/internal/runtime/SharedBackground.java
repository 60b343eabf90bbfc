package dev.cistern.internal.runtime;

import java.lang.ref.WeakReference;
import org.jspecify.annotations.Nullable;

/** Runs one pool's tasks on the threads that all pools share, under that pool's name. */
public final class SharedBackground implements Background {
  /** A ticker other than the system's can jump at any moment, so it is read this often. */
  private static final long TICKER_POLL_NANOS = 5_000_000;

  private final String name;
  private final Clock clock;
  private final Mishap mishap;
  private final Runnable onAlarm;
  private final @Nullable ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final Handle handle = new Handle(this);

  /** All that the timer thread holds of a pool. */
  static final class Handle extends WeakReference<SharedBackground> implements Runnable {
    @SuppressWarnings("UnusedVariable") // It only keeps the pool reachable.
    private volatile @Nullable SharedBackground needed;

    private volatile TimerThread.@Nullable Due alarm;

    private Handle(SharedBackground background) {
      super(background);
    }

    /** Rings the alarm. */
    @Override
    public void run() {
      SharedBackground background = get();
      if (background != null) {
        background.execute(background.onAlarm);
      }
    }

    /** Rings if there has been a mishap. Returns false if the pool has been collected. */
    boolean inspect() {
      SharedBackground background = get();
      if (background == null) {
        TimerThread.cancel(alarm);
      } else if (background.mishap.error != null) {
        run();
      }
      return background != null;
    }
  }

  /** Starts the timer thread unless it is running, so that no later step can fail to. */
  public SharedBackground(String name, Clock clock, Mishap mishap, Runnable onAlarm) {
    this.name = name;
    this.clock = clock;
    this.mishap = mishap;
    this.onAlarm = onAlarm;
    TimerThread.watch(handle);
  }

  @Override
  public void execute(Runnable task) {
    Workers.execute(
        () -> {
          Thread worker = Thread.currentThread();
          String ownName = worker.getName();
          try {
            worker.setName(name.concat(ownName.substring(ownName.lastIndexOf("-worker-"))));
            worker.setContextClassLoader(loader);
            task.run();
          } finally {
            worker.setContextClassLoader(Threads.class.getClassLoader());
            worker.setName(ownName);
          }
        });
  }

  @Override
  public void executeAfter(long nanos, Runnable task) {
    TimerThread.schedule(nanos, () -> execute(task));
  }

  @Override
  public void ringAt(long time) {
    TimerThread.cancel(handle.alarm);
    if (time != Clock.NEVER) {
      long delay = clock.isRealTime() ? Math.max(0, time - clock.now()) : TICKER_POLL_NANOS;
      handle.alarm = TimerThread.schedule(delay, handle);
    }
  }

  @Override
  public void setNeeded(boolean needed) {
    handle.needed = needed ? this : null;
  }

  @Override
  public void close() {
    TimerThread.cancel(handle.alarm);
    TimerThread.unwatch(handle);
  }
}
