package dev.cistern.internal.lending;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.observe.Origin;
import dev.cistern.internal.runtime.InterruptibleCall;
import dev.cistern.pool.DestroyReason;
import org.jspecify.annotations.Nullable;

/**
 * A pooled object and its history, which stay the same when it moves to another slot. The plain
 * fields are written by whoever has the object.
 */
public final class Pooled<T> {
  /** The coordinator's own record of the object, of a type that this package cannot see. */
  public final Object place;

  public final long expiresAt;
  final Hooks<T> hooks;
  private @Nullable T object;

  /** Null while the object is in no lane. */
  public volatile @Nullable Slot<T> slot;

  /** Why the object must be destroyed when the coordinator next has it. */
  public volatile @Nullable DestroyReason doom;

  /** The hook that it failed, which also dooms it. */
  public Hooks.@Nullable Failure failure;

  /** When the current loan or idle spell began, at the latest. Not kept up by untimed loans. */
  public long since;

  /** When the object was last known to work, at the earliest. */
  public long trustedAt;

  /** Whether it has yet to pass a hook. */
  public boolean untried = true;

  /** The length of its finished timed loans, added up. */
  public long heldNanos;

  public @Nullable Origin origin;

  /** The validation that is running for an asynchronous borrower, if any. */
  public volatile @Nullable Validation validation;

  /** A validation in the background, and when it should be aborted. */
  public record Validation(InterruptibleCall call, long deadline) {}

  public Pooled(Object place, Hooks<T> hooks, T object, long now, long expiresAt) {
    this.place = place;
    this.hooks = hooks;
    this.object = object;
    this.expiresAt = expiresAt;
    this.since = now;
    this.trustedAt = now;
  }

  public T object() {
    return requireNonNull(object);
  }

  /** Lets go of a destroyed object, since an old lease may keep this record alive. */
  public void forgetObject() {
    object = null;
    origin = null;
  }

  /** Returns whether the object has been idle for too long to be lent without validation. */
  public boolean isStale(long now) {
    return now - trustedAt > hooks.validateAfterIdle;
  }
}
