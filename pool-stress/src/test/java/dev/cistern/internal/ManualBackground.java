package dev.cistern.internal;

import dev.cistern.internal.runtime.Background;
import dev.cistern.internal.runtime.Clock;
import dev.cistern.internal.runtime.Mishap;
import dev.cistern.internal.runtime.Tasks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A pool's threads and clock in one, for a single thread: nothing happens until the test says. */
final class ManualBackground implements Background, Background.Factory {
  /** Far more tasks than any test needs at one instant. */
  private static final int ENDLESS = 20_000;

  private final List<Runnable> tasks = new ArrayList<>();
  private Mishap mishap;
  private Runnable onAlarm;
  private long alarmAt = Clock.NEVER;
  private long now;

  @Override
  public Background create(String poolName, Clock clock, Mishap mishap, Runnable onAlarm) {
    this.mishap = mishap;
    this.onAlarm = onAlarm;
    return this;
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
  }

  @Override
  public void executeAfter(long nanos, Runnable task) {
    tasks.add(task); // Real time is no concern of the ticker's, and may pass at any moment.
  }

  @Override
  public void ringAt(long time) {
    alarmAt = time;
  }

  @Override
  public void setNeeded(boolean needed) {}

  @Override
  public void close() {}

  /** The pool's ticker. */
  long now() {
    return now;
  }

  /** Runs any one of the tasks, as threads are free to. */
  void runOne(Random random) {
    if (!tasks.isEmpty()) {
      run(tasks.remove(random.nextInt(tasks.size())));
    }
  }

  /** Runs the tasks that there are now, but not those that they start. */
  void runOnce() {
    for (int i = tasks.size(); i > 0; i--) {
      run(tasks.remove(0));
    }
  }

  /** Runs tasks until there are none, without letting time pass. */
  void runAll() {
    for (int i = 0; !tasks.isEmpty() || isAlarmDue(); i++) {
      if (i == ENDLESS) {
        throw new AssertionError("The pool never runs out of background work");
      }
      if (tasks.isEmpty()) {
        jump(0);
      } else {
        run(tasks.remove(0));
      }
    }
  }

  /** Takes the tasks away, so that they hang until the returned action gives them back. */
  Runnable hangAll() {
    List<Runnable> hung = List.copyOf(tasks);
    tasks.clear();
    return () -> tasks.addAll(hung);
  }

  /** Moves the clock in one step and rings the alarm if it is due. Runs no task. */
  void jump(long nanos) {
    now += nanos;
    if (isAlarmDue()) {
      alarmAt = alarmAt <= now ? Clock.NEVER : alarmAt;
      run(onAlarm);
    }
  }

  void repairIfNeeded() {
    if (mishap.error != null) {
      jump(0);
    }
  }

  private boolean isAlarmDue() {
    return alarmAt <= now || mishap.error != null;
  }

  private static void run(Runnable task) {
    Tasks.runToTheEnd(task);
    Thread.interrupted();
  }

  /** Lets time pass with every alarm and task on time. */
  void pass(Duration time) {
    long end = now + time.toNanos();
    runAll();
    while (now < end) {
      jump(Math.min(alarmAt, end) - now);
      runAll();
    }
  }
}
