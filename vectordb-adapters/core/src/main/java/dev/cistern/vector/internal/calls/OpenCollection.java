package dev.cistern.vector.internal.calls;

import dev.cistern.vector.CollectionInfo;
import dev.cistern.vector.internal.http.Deadline;
import dev.cistern.vector.internal.records.Findings;
import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Traits;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what was read about a collection up to date, for all views of it.
 *
 * <p>A name can come to mean another collection at any time: an alias is repointed, or the
 * collection is dropped and made again with another metric. Asking before every call would double
 * the requests. So the description is read again when it is a few seconds old, after the store has
 * itself done something that may change it, before a call that could do harm with an old one, and
 * after a failure that an old one would explain.
 */
final class OpenCollection {
  /** How long a call waits for a description that has merely aged. */
  static final Duration PATIENCE = Duration.ofSeconds(2);

  private static final int MOST_REPEATS = 4;
  private static final Set<Kind> SIGNS_OF_CHANGE =
      EnumSet.of(Kind.REJECTED, Kind.NOT_FOUND, Kind.BAD_RESPONSE);

  /**
   * The collection as it was at one time.
   *
   * @param askedAt when the request for it began
   */
  record Snapshot(BackendCollection<?> collection, Traits traits, Findings findings, long askedAt) {
    CollectionInfo info() {
      return findings.complete(collection.info());
    }

    Object description() {
      return List.of(identity(collection, traits), traits.description());
    }
  }

  private final BiFunction<Session, Traits, Optional<BackendCollection<?>>> opener;
  private final Examiner examiner;
  private final long intervalNanos;
  private final LongPredicate changedSince;
  private final LongSupplier nanoTime;
  private final ReentrantLock refreshing = new ReentrantLock();
  private volatile Snapshot latest;

  // When the latest description was asked for, or a later attempt met an outage.
  private volatile long triedAt;

  /**
   * Starts from a collection that was just opened.
   *
   * @param opener opens it again, given what is known of it
   * @param changedSince whether the store may itself have changed it since a time
   */
  OpenCollection(
      BackendCollection<?> opened,
      Findings findings,
      Examiner examiner,
      BiFunction<Session, Traits, Optional<BackendCollection<?>>> opener,
      Duration interval,
      LongPredicate changedSince,
      LongSupplier nanoTime) {
    this.opener = opener;
    this.examiner = examiner;
    this.intervalNanos = interval.toNanos();
    this.changedSince = changedSince;
    this.nanoTime = nanoTime;
    this.triedAt = nanoTime.getAsLong();
    this.latest = new Snapshot(opened, opened.traits(), findings, triedAt);
  }

  /** Returns whether opening failed because the collection cannot be used as it was asked for. */
  static boolean isUnusable(BackendException failure) {
    return failure.kind() == Kind.UNSUPPORTED || failure.kind() == Kind.INVALID;
  }

  /** Returns a value that stays equal for as long as a name means the same collection. */
  static Object identity(BackendCollection<?> collection, Traits traits) {
    return List.of(collection.info(), traits.identity());
  }

  static BackendException notFound() {
    return new BackendException(Kind.NOT_FOUND, "there is no such collection");
  }

  Snapshot latest() {
    return latest;
  }

  /**
   * Returns a recent snapshot, unless the server cannot give one. One caller asks for it. Others go
   * on meanwhile if theirs has only just aged, as under steady use, and otherwise wait for that
   * one.
   *
   * @param sessions gives a session with the deadline that it is asked for
   */
  Snapshot recent(Function<Duration, Session> sessions) {
    if (overdueNanos() < 0 || (!latest.traits().rereads() && latest.findings().isSettled())) {
      return latest;
    }
    Session session = sessions.apply(PATIENCE);
    if (!refreshing.tryLock() && (overdueNanos() < PATIENCE.toNanos() || !awaitTurn(session))) {
      return latest;
    }
    try {
      return overdueNanos() < 0 ? latest : reread(session);
    } catch (BackendException e) {
      if (!e.isOutage()) {
        throw e;
      }
      // A cluster without a leader may serve records although it describes nothing.
      noteAttempt(nanoTime.getAsLong());
      return latest;
    } finally {
      refreshing.unlock();
    }
  }

  /** Returns a snapshot taken now. */
  Snapshot reread(Session session) {
    return read(session, false);
  }

  /** Like {@link #reread}, but looks at the records again even if nothing says that they differ. */
  Snapshot reexamine(Session session) {
    return read(session, true);
  }

  private Snapshot read(Session session, boolean examine) {
    long askedAt = nanoTime.getAsLong();
    Snapshot known = latest;
    BackendCollection<?> opened =
        opener.apply(session, known.traits()).orElseThrow(OpenCollection::notFound);
    Traits traits = opened.traits();
    // The layout must not change under the user for the sake of which records a sample meets.
    boolean same =
        known.findings().isSettled()
            && identity(opened, traits).equals(identity(known.collection(), known.traits()))
            && !(examine && opened.info().dimension().isEmpty());
    Findings findings = same ? known.findings() : examiner.examine(session, opened, traits);
    return publish(new Snapshot(opened, traits, findings, askedAt));
  }

  /** Runs work, and again for as long as it fails because the collection is not what it was. */
  <T extends @Nullable Object> T run(Session session, Snapshot first, Function<Snapshot, T> work) {
    Snapshot known = first;
    for (int repeats = 0; ; repeats++) {
      try {
        return work.apply(known);
      } catch (BackendException failure) {
        if (!SIGNS_OF_CHANGE.contains(failure.kind()) || repeats == MOST_REPEATS) {
          throw failure;
        }
        Object description = known.description();
        try {
          known = reread(session);
        } catch (BackendException second) {
          throw isUnusable(second) ? second : failure;
        }
        if (known.description().equals(description)) {
          throw failure;
        }
      }
    }
  }

  private long overdueNanos() {
    long tried = triedAt;
    return changedSince.test(tried) ? Long.MAX_VALUE : nanoTime.getAsLong() - tried - intervalNanos;
  }

  private boolean awaitTurn(Session session) {
    try {
      return refreshing.tryLock(session.remaining().toNanos(), TimeUnit.NANOSECONDS);
    } catch (InterruptedException e) {
      throw Deadline.interrupted();
    }
  }

  private synchronized void noteAttempt(long time) {
    if (time - triedAt > 0) {
      triedAt = time;
    }
  }

  /** A slow reply never replaces that to a later request. */
  private synchronized Snapshot publish(Snapshot snapshot) {
    if (snapshot.askedAt() - latest.askedAt() >= 0) {
      latest = snapshot;
      noteAttempt(snapshot.askedAt());
    }
    return snapshot;
  }
}
