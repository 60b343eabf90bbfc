package dev.cistern.internal.runtime;

import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Everything that must happen at some time, behind one alarm. For one thread at a time. */
public final class Timers {
  /** One thing to do, which can be set again and again. */
  public static final class Timer extends Chain.Link<Timer> {
    private final Runnable action;
    private long at;
    private long order;

    /** The line that was in use when the timer was set, or null. See {@link Timers#clear}. */
    private @Nullable Chain<Timer> setIn;

    public Timer(Runnable action) {
      this.action = action;
    }
  }

  private final Background background;
  private final NavigableSet<Timer> sorted =
      new TreeSet<>(
          (a, b) -> a.at != b.at ? Long.compare(a.at, b.at) : Long.compare(a.order, b.order));
  private long orders;

  /** Timers that were set in the order in which they are due, as waiters' deadlines mostly are. */
  private Chain<Timer> line = new Chain<>();

  /** No later than the first timer. Cancelling leaves it be: an early alarm is harmless. */
  private long earliest = Clock.NEVER;

  private long alarmAt = Clock.NEVER;

  public Timers(Background background) {
    this.background = background;
  }

  /** Returns when a timer is due, or NEVER if it is not set. */
  public long dueAt(Timer timer) {
    return timer.setIn == line ? timer.at : Clock.NEVER;
  }

  public void set(Timer timer, long at) {
    if (dueAt(timer) != at && reset(timer, at)) {
      timer.order = orders++;
      sorted.add(timer);
    }
  }

  /** Like {@link #set}, in constant time if the timer is due after all others set this way. */
  public void append(Timer timer, long at) {
    Timer last = line.last();
    if (last != null && at < last.at) {
      set(timer, at);
    } else if (reset(timer, at)) {
      line.add(timer);
    }
  }

  private boolean reset(Timer timer, long at) {
    cancel(timer);
    if (at != Clock.NEVER) {
      timer.at = at;
      timer.setIn = line;
      earliest = Math.min(earliest, at);
    }
    return at != Clock.NEVER;
  }

  public void cancel(Timer timer) {
    if (timer.setIn == line && !line.remove(timer)) {
      sorted.remove(timer);
    }
    timer.setIn = null;
  }

  /** Cancels every timer, whatever state an error has left them in. */
  public void clear() {
    line = new Chain<>();
    sorted.clear();
    earliest = Clock.NEVER;
    alarmRang();
  }

  /** Runs the first timer if it is due, and returns whether it was. */
  public boolean runNextDue(long now) {
    Timer first = findFirst();
    if (first == null || first.at > now) {
      return false;
    }
    cancel(first);
    first.action.run();
    return true;
  }

  private @Nullable Timer findFirst() {
    Timer first = line.first();
    if (!sorted.isEmpty() && (first == null || sorted.first().at < first.at)) {
      first = sorted.first();
    }
    earliest = first == null ? Clock.NEVER : first.at;
    return first;
  }

  public void alarmRang() {
    alarmAt = Clock.NEVER;
  }

  /** Sets the alarm for the first timer exactly. */
  public void setAlarmAgain() {
    findFirst();
    background.ringAt(earliest);
    alarmAt = earliest;
  }

  /** Makes sure that the alarm rings in time for the first timer. */
  public void setAlarm() {
    if (earliest < alarmAt) {
      background.ringAt(earliest);
      alarmAt = earliest;
    }
  }
}
