package dev.cistern.internal;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Daemon threads that come and go with the work, so an unused pool has none.
 *
 * <p>No task may wait behind one that hangs, yet a burst of quick ones should not start a thread
 * each. So tasks are queued, and at most one thread at a time is on its way to the queue. When it
 * takes a task and more are left, it sends for the next.
 */
final class Threads implements Background {
  private static final long LINGER_NANOS = 2_000_000_000;

  /** With more workers than this, each further one first gives the others a moment to catch up. */
  private static final int EAGER_WORKERS = 4 * Runtime.getRuntime().availableProcessors();

  private static final long HESITATION_NANOS = 500_000;

  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final AtomicBoolean workerComing = new AtomicBoolean();
  private final AtomicInteger working = new AtomicInteger();
  private final ThreadPoolExecutor workers;
  private final Alarm alarm;

  Threads(String poolName, Clock clock, Runnable onAlarm) {
    ThreadGroup group = Thread.currentThread().getThreadGroup();
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    AtomicInteger numbers = new AtomicInteger();
    workers =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            LINGER_NANOS,
            TimeUnit.NANOSECONDS,
            new SynchronousQueue<>(),
            work -> daemon(workerName(poolName, numbers.incrementAndGet()), group, loader, work));
    alarm =
        new Alarm(clock, onAlarm, work -> daemon(poolName.concat("-timer"), group, loader, work));
  }

  /** Avoids {@code +}, whose first use costs a new JVM several milliseconds. */
  private static String workerName(String poolName, int number) {
    return String.join("-", poolName, "worker", Integer.toString(number));
  }

  /** The thread takes nothing from whichever borrower happens to start it. */
  private static Thread daemon(
      String name, ThreadGroup group, @Nullable ClassLoader loader, Runnable work) {
    Thread thread = new Thread(group, work, name, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(loader);
    return thread;
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    sendForWorker();
  }

  private void sendForWorker() {
    if (!workerComing.get() && workerComing.compareAndSet(false, true)) {
      try {
        workers.execute(this::work);
      } catch (RuntimeException | Error noThread) {
        workerComing.set(false); // The task stays queued for a running worker or the next attempt.
        throw noThread;
      }
    }
  }

  private void work() {
    if (working.incrementAndGet() > EAGER_WORKERS) {
      LockSupport.parkNanos(HESITATION_NANOS);
    }
    workerComing.set(false);
    try {
      for (Runnable task = tasks.poll(); task != null; task = tasks.poll()) {
        try {
          if (!tasks.isEmpty()) {
            sendForWorker();
          }
        } finally {
          task.run();
          Thread.interrupted(); // One task's interrupt must not fail the next.
        }
      }
    } finally {
      working.decrementAndGet();
    }
  }

  @Override
  public void ringBy(long time) {
    alarm.ringBy(time);
  }

  @Override
  public void windDown() {
    workers.setKeepAliveTime(1, TimeUnit.NANOSECONDS);
    alarm.windDown();
  }
}
