package dev.cistern.internal.observe;

import dev.cistern.internal.runtime.Clock;
import dev.cistern.internal.runtime.Mailbox;
import dev.cistern.pool.DestroyReason;
import dev.cistern.pool.Leak;
import dev.cistern.pool.PoolListener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Counts what happens, and tells the listeners and the log, neither of which can hold the pool up.
 * Only the coordinator calls the methods that count.
 */
public final class Events {
  private final Subject pool;
  private final Executor background;
  private final List<Subscription> subscriptions = new CopyOnWriteArrayList<>();
  private final Log log;
  private volatile boolean wantsLoans;

  private record Subscription(PoolListener listener, boolean wantsLoans, Mailbox mailbox) {}

  public Events(Subject pool, Executor background) {
    this.pool = pool;
    this.background = background;
    this.log = new Log(background);
  }

  public synchronized void add(PoolListener listener, boolean wantsLoanEvents) {
    Mailbox mailbox =
        new Mailbox(
            background, thrown -> warn(Log.Topic.LISTENER, pool, "a listener threw", thrown));
    subscriptions.add(new Subscription(listener, wantsLoanEvents, mailbox));
    wantsLoans |= wantsLoanEvents;
  }

  public synchronized void remove(PoolListener listener) {
    subscriptions.removeIf(subscription -> subscription.listener() == listener);
    wantsLoans = subscriptions.stream().anyMatch(Subscription::wantsLoans);
  }

  public boolean wantsLoans() {
    return wantsLoans;
  }

  public void borrowed(Subject subject) {
    if (wantsLoans) {
      tell(true, listener -> listener.onBorrowed(subject.key));
    }
  }

  public void returned(Subject subject) {
    if (wantsLoans) {
      tell(true, listener -> listener.onReturned(subject.key));
    }
  }

  public void waited(Subject subject, long nanos) {
    subject.count(Counters.Kind.WAITS, 1);
    subject.count(Counters.Kind.WAIT_NANOS, nanos);
    tell(listener -> listener.onWaited(subject.key, Duration.ofNanos(nanos)));
  }

  public void timedOut(Subject subject) {
    subject.countTurnedAway(Counters.Kind.TIMEOUTS);
    tell(listener -> listener.onTimeout(subject.key));
  }

  public void rejected(Subject subject) {
    subject.countTurnedAway(Counters.Kind.REJECTIONS);
    tell(listener -> listener.onRejected(subject.key));
  }

  public void leaked(Subject subject, @Nullable Origin origin, long heldNanos) {
    subject.count(Counters.Kind.LEAKS, 1);
    tell(listener -> listener.onLeak(subject.key, Origin.describe(origin, heldNanos)));
    if (Recording.isOn()) {
      background.execute(() -> Recording.leak(subject, Origin.describe(origin, heldNanos)));
    }
    log.warn(Log.Topic.LEAK, () -> leakMessage(subject, origin, heldNanos), null);
  }

  private static String leakMessage(Subject subject, @Nullable Origin origin, long heldNanos) {
    Leak leak = Origin.describe(origin, heldNanos);
    StringBuilder message = new StringBuilder(subject.describe());
    message.append(": an object has been on loan for ").append(Clock.format(heldNanos));
    message.append(
        origin == null
            ? "; set leakThreshold to see who borrowed it"
            : ", to thread " + leak.threadName());
    leak.stack().forEach(at -> message.append(System.lineSeparator()).append("\tat ").append(at));
    return message.toString();
  }

  public void created(Subject subject, long nanos) {
    subject.count(Counters.Kind.CREATED, 1);
    subject.count(Counters.Kind.CREATION_NANOS, nanos);
    tell(listener -> listener.onCreated(subject.key, Duration.ofNanos(nanos)));
  }

  /** Only the first failure of a run is a warning. */
  public void creationFailed(Subject subject, Throwable cause, boolean firstOfRun) {
    subject.count(Counters.Kind.CREATION_FAILURES, 1);
    tell(listener -> listener.onCreationFailed(subject.key, cause));
    if (firstOfRun) {
      warn(Log.Topic.MAKE, subject, "could not make an object", cause);
    } else {
      log.debug(() -> subject.describe() + ": could not make an object", cause);
    }
  }

  /** Finding dead objects is what validation is for, so that is no warning. */
  public void validationFailed(Subject subject, @Nullable Throwable thrown) {
    subject.count(Counters.Kind.VALIDATION_FAILURES, 1);
    tell(listener -> listener.onValidationFailed(subject.key));
    log.debug(() -> subject.describe() + ": destroying an object that failed validation", thrown);
  }

  public void hookFailed(Subject subject, @Nullable Throwable thrown) {
    warn(
        Log.Topic.HOOK,
        subject,
        "destroying an object that failed activation or passivation",
        thrown);
  }

  public void validationOverdue(Subject subject) {
    warn(Log.Topic.ABORT, subject, "aborting a validation that outlasted validationTimeout", null);
  }

  public void abortFailed(Subject subject, Throwable thrown) {
    warn(Log.Topic.ABORT, subject, "abortObject threw", thrown);
  }

  public void destroyed(Subject subject, DestroyReason reason) {
    subject.countDestroyed(reason);
    tell(listener -> listener.onDestroyed(subject.key, reason));
  }

  public void destroyFailed(Subject subject, Throwable thrown) {
    warn(Log.Topic.DESTROY, subject, "destroyObject threw", thrown);
  }

  public void keyRemoved(Object key) {
    tell(listener -> listener.onKeyRemoved(key));
  }

  public void closed() {
    tell(PoolListener::onClosed);
  }

  public void repairing(Throwable cause) {
    warn(Log.Topic.INTERNAL, pool, "recovering from an error inside the pool", cause);
  }

  private void warn(Log.Topic topic, Subject subject, String what, @Nullable Throwable thrown) {
    log.warn(topic, () -> subject.describe() + ": " + what, thrown);
  }

  private void tell(Consumer<PoolListener> event) {
    if (!subscriptions.isEmpty()) {
      tell(false, event);
    }
  }

  private void tell(boolean aboutLoan, Consumer<PoolListener> event) {
    for (Subscription subscription : subscriptions) {
      if (!aboutLoan || subscription.wantsLoans()) {
        subscription.mailbox().post(() -> event.accept(subscription.listener()));
      }
    }
  }
}
