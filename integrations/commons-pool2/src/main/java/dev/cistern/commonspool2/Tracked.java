package dev.cistern.commonspool2;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.PooledObjectFactory;
import org.apache.commons.pool2.PooledObjectState;
import org.apache.commons.pool2.TrackedUse;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.jspecify.annotations.Nullable;

/**
 * The state, loan count and times of one object, as a commons-pool2 hook expects to find them.
 *
 * <p>{@link DefaultPooledObject} takes a monitor on each borrow and each return, so hooks get this
 * stand-in for it. Its fields are plain, because the pool orders the hooks of one object.
 *
 * <p>A wrapper of the factory's own class may hold anything, so hooks get that very wrapper, kept
 * up to date through its own methods.
 */
final class Tracked<T> extends DefaultPooledObject<T> {
  final Destruction destruction;

  private final PooledObject<T> original;
  private final boolean standsIn;
  private boolean lent;
  private boolean destroyed;
  private long loans;

  // Nanoseconds since the epoch. Storing an Instant would allocate on every loan.
  private long borrowedAt;
  private long returnedAt;

  private @Nullable DestroyMode destroyMode;

  /** The latest loan, when it was made through the keyed interface. */
  LoanBook.@Nullable Loan<T> loan;

  Tracked(PooledObject<T> original, PooledObjectFactory<T> factory, boolean poolEndsLoans) {
    super(original.getObject());
    this.original = original;
    this.standsIn = original.getClass() == DefaultPooledObject.class;
    this.destruction =
        new Destruction(() -> factory.destroyObject(forHooks(), beginDestroy(poolEndsLoans)));
    this.borrowedAt = nanosOf(original.getCreateInstant());
    this.returnedAt = borrowedAt;
  }

  PooledObject<T> forHooks() {
    return standsIn ? this : original;
  }

  boolean isLent() {
    return lent;
  }

  void beginLoan() {
    lent = true;
    loans++;
    if (!standsIn) {
      original.allocate();
    } else {
      borrowedAt = nanosOf(Instant.now());
    }
  }

  void endLoan() {
    lent = false;
    if (!standsIn) {
      original.deallocate();
    } else {
      returnedAt = nanosOf(Instant.now());
    }
  }

  private static long nanosOf(Instant time) {
    return TimeUnit.SECONDS.toNanos(time.getEpochSecond()) + time.getNano();
  }

  /** Notes that the object is about to be destroyed with its holder's knowledge. */
  void condemn(DestroyMode mode) {
    destroyMode = mode;
  }

  /** Marks the object invalid and returns the mode to destroy it in. */
  private DestroyMode beginDestroy(boolean poolEndsLoans) {
    destroyed = true;
    original.invalidate();
    if (destroyMode != null) {
      return destroyMode;
    }
    return lent && poolEndsLoans ? DestroyMode.ABANDONED : DestroyMode.NORMAL;
  }

  @Override
  @SuppressWarnings("UnsynchronizedOverridesSynchronized") // See the class comment.
  public PooledObjectState getState() {
    if (destroyed) {
      return PooledObjectState.INVALID;
    }
    return lent ? PooledObjectState.ALLOCATED : PooledObjectState.IDLE;
  }

  @Override
  public long getBorrowedCount() {
    return loans;
  }

  @Override
  public Instant getCreateInstant() {
    return original.getCreateInstant();
  }

  @Override
  public Instant getLastBorrowInstant() {
    return Instant.EPOCH.plusNanos(borrowedAt);
  }

  @Override
  public Instant getLastReturnInstant() {
    return Instant.EPOCH.plusNanos(returnedAt);
  }

  @Override
  public Instant getLastUsedInstant() {
    Instant borrowed = getLastBorrowInstant();
    Instant used = getObject() instanceof TrackedUse use ? use.getLastUsedInstant() : borrowed;
    return used.isAfter(borrowed) ? used : borrowed;
  }

  @Override
  public Duration getIdleDuration() {
    Duration idle = Duration.between(getLastReturnInstant(), Instant.now());
    return idle.isNegative() ? Duration.ZERO : idle;
  }

  @Override
  @SuppressWarnings("deprecation") // Old factories still call it.
  public long getLastBorrowTime() {
    return getLastBorrowInstant().toEpochMilli();
  }

  @Override
  @SuppressWarnings("deprecation") // Old factories still call it.
  public long getLastReturnTime() {
    return getLastReturnInstant().toEpochMilli();
  }

  /** Equals the wrapper that the factory made, which it may have put in a map or set. */
  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return other == this || other == original;
  }

  @Override
  public int hashCode() {
    return original.hashCode();
  }

  @Override
  public String toString() {
    return "Object: " + getObject() + ", State: " + getState();
  }
}
