package dev.cistern.internal.observe;

import dev.cistern.pool.Leak;
import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.StackTrace;
import jdk.jfr.Threshold;
import jdk.jfr.Timespan;
import org.jspecify.annotations.Nullable;

/**
 * Flight Recorder events. Their classes are not even loaded until the recorder has been started.
 */
public final class Recording {
  /** Something being timed. */
  public interface Span {
    void finish(Subject subject, boolean succeeded);
  }

  private static final Span OFF = (subject, succeeded) -> {};

  // A trimmed runtime image used from the class path may lack the module.
  private static final boolean AVAILABLE = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  static {
    isOn(); // Initialises the recorder's own class now, for the reason given in StaticState.
  }

  private Recording() {}

  static boolean isOn() {
    return AVAILABLE && FlightRecorder.isInitialized();
  }

  public static Span beginWait() {
    return isOn() ? WaitEvent.start() : OFF;
  }

  public static Span beginCreation() {
    return isOn() ? CreationEvent.start() : OFF;
  }

  static void leak(Subject subject, Leak leak) {
    LeakEvent.emit(subject, leak);
  }

  @Category("Cistern")
  abstract static class PoolEvent extends Event {
    @Label("Pool")
    @Nullable String pool;

    @Label("Key or Tenant")
    @Nullable String key;

    final void commitFor(Subject subject) {
      end();
      if (shouldCommit()) {
        pool = subject.poolName;
        key = subject.keyName();
        commit();
      }
    }
  }

  abstract static class SpanEvent extends PoolEvent implements Span {
    @Label("Succeeded")
    boolean succeeded;

    final Span begun() {
      begin();
      return this;
    }

    @Override
    public final void finish(Subject subject, boolean success) {
      succeeded = success;
      commitFor(subject);
    }
  }

  @Name("dev.cistern.Wait")
  @Label("Pool Wait")
  @Threshold("1 ms")
  static final class WaitEvent extends SpanEvent {
    static Span start() {
      return new WaitEvent().begun();
    }
  }

  @Name("dev.cistern.Creation")
  @Label("Pooled Object Creation")
  @StackTrace(false)
  static final class CreationEvent extends SpanEvent {
    static Span start() {
      return new CreationEvent().begun();
    }
  }

  @Name("dev.cistern.Leak")
  @Label("Pool Leak")
  @StackTrace(false)
  static final class LeakEvent extends PoolEvent {
    @Label("Held For")
    @Timespan
    long heldFor;

    @Label("Borrowing Thread")
    @Nullable String borrower;

    @Label("Borrowed At")
    @Nullable String borrowedAt;

    static void emit(Subject subject, Leak leak) {
      LeakEvent event = new LeakEvent();
      event.heldFor = leak.heldFor().toNanos();
      event.borrower = leak.threadName();
      event.borrowedAt = leak.stack().toString();
      event.commitFor(subject);
    }
  }
}
