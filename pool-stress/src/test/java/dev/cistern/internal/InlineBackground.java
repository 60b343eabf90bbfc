package dev.cistern.internal;

import dev.cistern.internal.runtime.Background;

/** Runs tasks on the thread that starts them, and never rings. */
final class InlineBackground implements Background {
  static final Background.Factory FACTORY =
      (name, clock, mishap, onAlarm) -> new InlineBackground();

  @Override
  public void execute(Runnable task) {
    task.run();
  }

  @Override
  public void executeAfter(long nanos, Runnable task) {}

  @Override
  public void ringAt(long time) {}

  @Override
  public void setNeeded(boolean needed) {}

  @Override
  public void close() {}
}
