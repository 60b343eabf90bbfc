package dev.cistern.vector.internal;

import dev.cistern.vector.spi.BackendCollection;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import dev.cistern.vector.spi.Session;
import dev.cistern.vector.spi.Traits;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what was read about a collection up to date, for all views of it.
 *
 * <p>A name can come to mean another collection at any time: an alias is repointed, or the
 * collection is dropped and made again with another metric. Asking before every call would double
 * the requests. So the description is read again when it is a few seconds old, before a call that
 * could do harm with an old one, and after a failure that an old one would explain.
 */
final class OpenCollection {
  /** From this age one caller reads the description again, while the others go on. */
  static final long REREAD_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** From this age nobody goes on without reading it again. */
  static final long EXPIRY_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final Duration PATIENCE = Duration.ofSeconds(2);
  private static final Set<Kind> SIGNS_OF_CHANGE =
      EnumSet.of(Kind.REJECTED, Kind.NOT_FOUND, Kind.BAD_RESPONSE);
  private static final Set<Kind> OUTAGES =
      EnumSet.of(Kind.THROTTLED, Kind.UNAVAILABLE, Kind.SERVER_ERROR, Kind.TIMEOUT, Kind.BUSY);

  /**
   * The collection as it was at one time.
   *
   * @param askedAt when the request for it began
   */
  record Snapshot(BackendCollection collection, Traits traits, long askedAt) {}

  private final Function<Session, Optional<BackendCollection>> opener;
  private final LongSupplier nanoTime;
  private final AtomicBoolean rereading = new AtomicBoolean();
  private volatile Snapshot latest;

  OpenCollection(
      BackendCollection opened,
      Function<Session, Optional<BackendCollection>> opener,
      LongSupplier nanoTime) {
    this.opener = opener;
    this.nanoTime = nanoTime;
    this.latest = new Snapshot(opened, opened.traits(), nanoTime.getAsLong());
  }

  static BackendException notFound() {
    return new BackendException(Kind.NOT_FOUND, "there is no such collection");
  }

  Snapshot latest() {
    return latest;
  }

  /**
   * Returns a snapshot that is a few seconds old at most, unless the server cannot give one.
   *
   * @param session gives a session with the deadline that it is asked for
   */
  Snapshot recent(Function<Duration, Session> session) {
    Snapshot known = latest;
    long age = nanoTime.getAsLong() - known.askedAt();
    if (age < REREAD_NANOS || !known.traits().rereads()) {
      return known;
    }
    if (!rereading.compareAndSet(false, true)) {
      return age < EXPIRY_NANOS ? known : rereadOrKeep(session);
    }
    try {
      return rereadOrKeep(session);
    } finally {
      rereading.set(false);
    }
  }

  /** Returns a snapshot taken now. */
  Snapshot reread(Session session) {
    long askedAt = nanoTime.getAsLong();
    BackendCollection opened = opener.apply(session).orElseThrow(OpenCollection::notFound);
    return publish(new Snapshot(opened, opened.traits(), askedAt));
  }

  /** Runs work, and once more if it failed because the collection is not what it was. */
  <T extends @Nullable Object> T run(Session session, Snapshot known, Function<Snapshot, T> work) {
    try {
      return work.apply(known);
    } catch (BackendException failure) {
      if (!SIGNS_OF_CHANGE.contains(failure.kind())) {
        throw failure;
      }
      Snapshot now;
      try {
        now = reread(session);
      } catch (BackendException second) {
        boolean unusable = second.kind() == Kind.UNSUPPORTED || second.kind() == Kind.INVALID;
        throw unusable ? second : failure;
      }
      if (now.collection().description().equals(known.collection().description())) {
        throw failure;
      }
      return work.apply(now);
    }
  }

  /** A cluster without a leader may serve records although it describes nothing. */
  private Snapshot rereadOrKeep(Function<Duration, Session> session) {
    try {
      return reread(session.apply(PATIENCE));
    } catch (BackendException e) {
      if (!OUTAGES.contains(e.kind())) {
        throw e;
      }
      return keepLatest();
    }
  }

  private synchronized Snapshot keepLatest() {
    return publish(new Snapshot(latest.collection(), latest.traits(), nanoTime.getAsLong()));
  }

  /** A slow reply never replaces that to a later request. */
  private synchronized Snapshot publish(Snapshot snapshot) {
    if (snapshot.askedAt() - latest.askedAt() >= 0) {
      latest = snapshot;
    }
    return snapshot;
  }
}
