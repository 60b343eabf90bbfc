package dev.cistern.internal.control;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.lending.Hooks;
import dev.cistern.internal.lending.Pooled;
import dev.cistern.internal.lending.Registry;
import dev.cistern.internal.lending.Settings;
import dev.cistern.internal.lending.Slot;
import dev.cistern.internal.observe.Events;
import dev.cistern.internal.observe.Recording;
import dev.cistern.internal.runtime.Clock;
import dev.cistern.internal.runtime.CommandRunner;
import dev.cistern.pool.DestroyReason;
import java.util.concurrent.ThreadLocalRandom;

/** Makes, validates and destroys objects. The hooks themselves run in the background, as jobs. */
record Lifecycle<T>(
    CommandRunner runner,
    Clock clock,
    Worklist<T> worklist,
    Seating<T> seating,
    Jobs<T> jobs,
    Outages<T> outages,
    WarmUps<T> warmUps,
    Registry<T> registry,
    Events events,
    Settings settings) {
  private static final long RECENTLY = 1_000_000_000;
  private static final double LIFETIME_JITTER = 0.2;

  void make(Source<T> source) {
    Place<T> place = new Place<>(source);
    Job<T> job = jobs.prepare(Job.Kind.MAKE, place, source, this::runMake, this::made);
    job.isRetry = source.backOff.currentFailure() != null;
    place.job = job;
    source.places.add(place);
    source.count(place, 1);
    jobs.start(job);
    worklist.addDonor(source.common); // It may now be above its reserve.
  }

  /** Runs in the background. */
  private void runMake(Job<T> job) throws Exception {
    Hooks<T> hooks = job.serves.hooks;
    Recording.Span span = Recording.beginCreation();
    long start = clock.now();
    try {
      T made = hooks.factory.makeObject();
      job.made = made;
      // A factory that repeats itself must not have hooks run on an object that may be on loan.
      if (made != null && settings.config.testOnCreate() && registry.find(made) == null) {
        job.failure = Hooks.Failure.ABORTED;
        job.test = new Job.Test<>(made, clock.now());
        runner.post(() -> jobs.setTimeout(job));
        job.failure = hooks.check(made);
      }
    } finally {
      job.nanos = Math.max(0, clock.now() - start);
      span.finish(job.serves.subject, job.made != null && job.failure == null);
    }
  }

  private void made(Job<T> job) {
    Place<T> place = job.place;
    Source<T> source = place.source;
    T object = job.made;
    if (object != null && place.pooled == null) {
      place.pooled = new Pooled<>(place, source.hooks, object, runner.now(), expiry());
    }
    if (object != null && registry.add(place.pooled())) {
      admit(job, place.pooled());
      return;
    }
    Throwable cause = job.call().thrown();
    if (object != null) {
      cause =
          new IllegalStateException("makeObject returned an object that is already in the pool");
    } else if (cause == null) {
      cause = new NullPointerException("makeObject returned null");
    }
    free(place);
    if (!job.timedOut) {
      outages.makeFailed(source, cause, false);
    }
  }

  private void admit(Job<T> job, Pooled<T> pooled) {
    Source<T> source = job.serves;
    boolean aborted = job.test != null && job.call().wasBrokenOff();
    pooled.doom = job.doom;
    pooled.failure = aborted ? Hooks.Failure.ABORTED : job.failure;
    pooled.untried = !aborted; // Or its failure would be counted twice.
    job.place.setJob(null);
    worklist.route(job.place);
    events.created(source.subject, job.nanos);
    if (pooled.failure == null) {
      source.backOff.made(job.test != null);
      warmUps.completeThoseThatAreDone(source);
    }
  }

  private long expiry() {
    long lifetime = settings.maxLifetime;
    if (lifetime == Clock.NEVER) {
      return Clock.NEVER;
    }
    long jitter = (long) (lifetime * LIFETIME_JITTER * ThreadLocalRandom.current().nextDouble());
    return Clock.plus(runner.now(), lifetime - jitter);
  }

  /** Validates an idle object that the coordinator holds. */
  void validate(Place<T> place) {
    T object = place.pooled().object();
    Job<T> job =
        jobs.prepare(
            Job.Kind.VALIDATE,
            place,
            place.source,
            running -> running.failure = place.source.hooks.check(object),
            this::validated);
    job.failure = Hooks.Failure.ABORTED;
    begin(job);
  }

  private void validated(Job<T> job) {
    Pooled<T> pooled = job.place.pooled();
    pooled.untried = false;
    pooled.failure = job.call().wasBrokenOff() ? Hooks.Failure.ABORTED : job.failure;
    if (pooled.failure == null) {
      pooled.trustedAt = runner.now();
      job.serves.validationNanos = runner.now() - job.startedAt;
    }
    job.place.setJob(null);
    worklist.route(job.place);
  }

  /**
   * Destroys an object that failed a hook. If it came straight from the factory, that has failed.
   */
  void discard(Place<T> place, Hooks.Failure failure) {
    Source<T> source = place.source;
    destroy(place, failure.reason());
    Throwable thrown = failure.thrown();
    if (failure.reason() == DestroyReason.VALIDATION_FAILED) {
      events.validationFailed(source.subject, thrown);
    } else {
      events.hookFailed(source.subject, thrown);
    }
    if (place.pooled().untried && !place.rested) {
      String why = "validateObject returned false for a new object";
      outages.makeFailed(source, thrown != null ? thrown : new IllegalStateException(why), true);
    }
  }

  /** Destroys an object now if it is idle in a lane, and otherwise when the coordinator has it. */
  void retire(Place<T> place, DestroyReason reason) {
    if (place.pooled == null) {
      requireNonNull(place.job).doom = reason;
      return;
    }
    place.pooled.doom = reason;
    Slot<T> slot = place.slot();
    if (slot != null && slot.recall()) {
      destroy(place, reason);
    }
  }

  /**
   * Destroys an object that the coordinator holds. Its place is free once the hook has returned.
   */
  void destroy(Place<T> place, DestroyReason reason) {
    Pooled<T> pooled = place.pooled();
    boolean wasInUse =
        reason == DestroyReason.LIFETIME
            && !pooled.untried
            && runner.now() - pooled.since < RECENTLY;
    if ((wasInUse || reason == DestroyReason.RECLAIMED) && place.source.waiting == 0) {
      place.source.spares.extra++;
    }
    destroy(place, reason, place.source);
  }

  /** Like {@link #destroy(Place, DestroyReason)}, to make room for an object of some source. */
  void destroy(Place<T> place, DestroyReason reason, Source<T> serves) {
    Pooled<T> pooled = place.pooled();
    T object = pooled.object();
    pooled.doom = pooled.doom != null ? pooled.doom : reason;
    begin(
        jobs.prepare(
            Job.Kind.DESTROY,
            place,
            serves,
            job -> place.source.hooks.factory.destroyObject(object),
            job -> destroyed(job, object, reason)));
  }

  private void destroyed(Job<T> job, T object, DestroyReason reason) {
    Place<T> place = job.place;
    registry.remove(object);
    free(place);
    place.pooled().forgetObject();
    if (job.keepsPlace && job.serves.waiting == 0) {
      job.serves.spares.extra++;
    }
    events.destroyed(place.source.subject, reason);
    Throwable thrown = job.call().thrown();
    if (thrown != null) {
      events.destroyFailed(place.source.subject, thrown);
    }
  }

  private void begin(Job<T> job) {
    seating.unseat(job.place);
    job.place.setJob(job);
    jobs.start(job);
  }

  private void free(Place<T> place) {
    Source<T> source = place.source;
    source.places.remove(place);
    source.count(place, -1);
    place.job = null;
    worklist.review(source);
    worklist.sweepSoon(source);
  }

  void clearIdle(Source<T> source) {
    for (Place<T> place : source.places) {
      Slot<T> slot = place.slot();
      if (slot != null && slot.takeIfIdle()) {
        destroy(place, DestroyReason.RETIRED);
      }
    }
    clearShelf(source, DestroyReason.RETIRED);
  }

  private void clearShelf(Source<T> source, DestroyReason reason) {
    while (!source.shelf.isEmpty()) {
      destroy(source.shelf.remove(), reason);
    }
  }

  void retireAll(Source<T> source, DestroyReason reason) {
    source.places.forEach(place -> retire(place, reason));
    clearShelf(source, reason);
  }
}
