package dev.cistern.vector.internal.http;

import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Names the threads that the vector core starts. Each is a daemon, and ends when it is idle. */
public final class Threads {
  private static final long IDLE_SECONDS = 30;

  private Threads() {}

  /** Returns an executor that starts each task at once, on an idle thread or a new one. */
  public static ThreadPoolExecutor onDemand(String name) {
    AtomicInteger count = new AtomicInteger();
    return new ThreadPoolExecutor(
        0,
        Integer.MAX_VALUE,
        IDLE_SECONDS,
        TimeUnit.SECONDS,
        new SynchronousQueue<>(),
        task -> unstarted(name + "-" + count.incrementAndGet(), task));
  }

  static Thread unstarted(String name, Runnable task) {
    return dev.cistern.internal.runtime.Threads.newDaemon("cistern-" + name, task);
  }
}
