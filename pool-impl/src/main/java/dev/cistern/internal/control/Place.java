package dev.cistern.internal.control;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.lending.Pooled;
import dev.cistern.internal.lending.Slot;
import dev.cistern.internal.runtime.Chain;
import org.jspecify.annotations.Nullable;

/**
 * One place under {@code maxTotal}, from when its object starts being made until it has been
 * destroyed. The object is in one of three situations: a {@link Job} is working on it, it has a
 * slot in a lane, or it is on its source's shelf.
 */
final class Place<T> extends Chain.Link<Place<T>> {
  final Source<T> source;
  @Nullable Job<T> job;

  /** Null until the object has been made. */
  @Nullable Pooled<T> pooled;

  /** Whether the object has been idle, and so may have gone bad through no fault of the factory. */
  boolean rested;

  /** Whether the slot is BUSY although no waiter has it, so that it must be taken back. */
  boolean unclaimed;

  /** The latest waiter that was granted the object, which may yet fail to take it. */
  @Nullable Ticket<T> grantedTo;

  // What housekeeping saw and did last.
  long seenStamp;
  long seenAt = -1;
  long countedLoans;
  long countedNanos;
  long countedAt;
  long leakReportedFor;

  Place(Source<T> source) {
    this.source = source;
  }

  @SuppressWarnings("unchecked") // Every record is made with its place.
  static <T> Place<T> of(Slot<T> slot) {
    return (Place<T>) slot.pooled.place;
  }

  Pooled<T> pooled() {
    return requireNonNull(pooled);
  }

  @Nullable Slot<T> slot() {
    return pooled == null ? null : pooled.slot;
  }

  /** Sets the times that untimed loans have not kept up, given when the last of them ended. */
  void usedUntil(long atTheLatest) {
    pooled().since = atTheLatest;
    if (!source.hooks.perishable) {
      pooled().trustedAt = atTheLatest; // Any other's is kept up by its borrowers.
    }
  }

  void setJob(@Nullable Job<T> newJob) {
    source.count(this, -1);
    job = newJob;
    source.count(this, 1);
  }
}
