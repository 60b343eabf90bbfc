package dev.cistern.internal.control;

import dev.cistern.internal.lending.Settings;
import dev.cistern.internal.observe.Events;
import dev.cistern.internal.runtime.Clock;
import dev.cistern.internal.runtime.CommandRunner;
import dev.cistern.internal.runtime.InterruptibleCall;
import dev.cistern.internal.runtime.Timers;
import dev.cistern.internal.runtime.UserCode;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** Starts {@link Job}s, and keeps those that take too long from holding anybody up. */
record Jobs<T>(
    CommandRunner runner,
    Timers timers,
    Worklist<T> worklist,
    Outages<T> outages,
    UserCode userCode,
    Executor background,
    Events events,
    Settings settings) {
  /** A validation is overdue after this, or after three times as long as the last good one. */
  private static final long LEAST_VALIDATION_PATIENCE = 50_000_000;

  /** Prepares a job whose hook runs in the background, and whose finish is then a command. */
  Job<T> prepare(
      Job.Kind kind, Place<T> place, Source<T> serves, Hook<T> hook, Consumer<Job<T>> finish) {
    Job<T> job = new Job<>(kind, place, serves, runner.now(), this);
    job.finish =
        () -> {
          if (place.job == job && place.source.places.contains(place)) {
            cancelTimers(job);
            finish.accept(job);
            worklist.review(serves);
          }
        };
    job.call =
        new InterruptibleCall(
            () -> {
              hook.run(job);
              return job;
            },
            () -> runner.post(job.finish));
    return job;
  }

  interface Hook<T> {
    void run(Job<T> job) throws Exception;
  }

  /** Starts a job that its place already has, or goes on with it after a repair. */
  void start(Job<T> job) {
    if (job.promised || job.throttled) {
      long patience =
          job.kind == Job.Kind.VALIDATE
              ? Math.max(LEAST_VALIDATION_PATIENCE, 3 * job.serves.validationNanos)
              : settings.jobPatience;
      timers.set(job.overdueTimer, Clock.plus(job.startedAt, patience));
    }
    setTimeout(job);
    runner.afterwards(() -> userCode.runHook(job.call()));
    worklist.review(job.place.source);
  }

  void setTimeout(Job<T> job) {
    if (job.kind == Job.Kind.DESTROY || job.timedOut || job.place.job != job) {
      return;
    }
    Job.Test<T> test = job.test;
    long limit = job.kind == Job.Kind.MAKE ? settings.creationTimeout : settings.validationTimeout;
    long testEnds =
        test == null ? Clock.NEVER : Clock.plus(test.startedAt(), settings.validationTimeout);
    timers.set(job.timeoutTimer, Math.min(Clock.plus(job.startedAt, limit), testEnds));
  }

  private void cancelTimers(Job<T> job) {
    timers.cancel(job.overdueTimer);
    timers.cancel(job.timeoutTimer);
  }

  /** Lets other jobs start in the place of one that is slow. */
  void stopWaitingFor(Job<T> job) {
    job.place.source.count(job.place, -1);
    job.promised = false;
    job.throttled = false;
    job.overdue = true;
    job.place.source.count(job.place, 1);
    worklist.review(job.serves);
  }

  /** A waiter has timed out, so the next should not count on the job that failed it. */
  void stopCountingOnOldest(Source<T> source) {
    if (!source.promisedJobs.isEmpty()) {
      Job<T> job = source.promisedJobs.iterator().next();
      job.place.source.count(job.place, -1);
      job.promised = false;
      job.place.source.count(job.place, 1);
      worklist.review(source);
    }
  }

  /** A borrower that will not wait has started an eviction, which should still end in an object. */
  void keepEvictedPlace(Source<T> source) {
    for (Job<T> job : source.promisedJobs) {
      if (job.kind == Job.Kind.DESTROY) {
        job.keepsPlace = true;
        return;
      }
    }
  }

  /** Gives up on a job, and breaks it off unless it is destroying. */
  void timeOut(Job<T> job) {
    cancelTimers(job);
    stopWaitingFor(job);
    if (job.timedOut || job.kind == Job.Kind.DESTROY) {
      return;
    }
    if (job.kind == Job.Kind.VALIDATE) {
      abort(job.place, job.call());
      job.timedOut = true;
      return;
    }
    Runnable abortTest =
        () -> {
          Job.Test<T> test = job.test;
          if (test != null) {
            abortObject(job.serves, test.object());
          }
        };
    runner.afterwards(() -> background.execute(() -> job.call().breakOff(abortTest)));
    job.timedOut = true;
    String why =
        runner.now() - job.startedAt >= settings.creationTimeout
            ? "makeObject took longer than creationTimeout ("
                + Clock.format(settings.creationTimeout)
            : "a new object's validation took longer than validationTimeout ("
                + Clock.format(settings.validationTimeout);
    outages.makeFailed(job.serves, new TimeoutException(why + ")"), false);
  }

  /** Breaks off a validation. The user's executor may be full of hung ones, so it is not used. */
  void abort(Place<T> place, InterruptibleCall validation) {
    T object = place.pooled().object();
    events.validationOverdue(place.source.subject);
    runner.afterwards(
        () ->
            background.execute(() -> validation.breakOff(() -> abortObject(place.source, object))));
  }

  private void abortObject(Source<T> source, T object) {
    try {
      source.hooks.factory.abortObject(object);
    } catch (Throwable thrown) {
      events.abortFailed(source.subject, thrown);
    }
  }
}
