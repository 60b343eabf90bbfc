package dev.cistern.internal.runtime;

import java.util.concurrent.Executor;

/** One pool's access to threads. Tests that explore interleavings supply a version without any. */
public interface Background extends Executor {
  /** Makes a background, which also rings its alarm while there is a mishap. */
  interface Factory {
    Background create(String name, Clock clock, Mishap mishap, Runnable onAlarm);
  }

  /**
   * Runs a task soon, however long other tasks take. A task that runs out of memory is run again,
   * so it must be safe to repeat.
   */
  @Override
  void execute(Runnable task);

  /** Like {@link #execute}, after a delay in real time. */
  void executeAfter(long nanos, Runnable task);

  /** Moves the alarm to a time on the clock. It may ring early. One thread at a time calls this. */
  void ringAt(long time);

  /** Says whether somebody depends on the alarm, which otherwise keeps nothing from collection. */
  void setNeeded(boolean needed);

  /** Lets the threads end if nobody else uses them. Later tasks still run. */
  void close();
}
