package dev.cistern.internal.lending;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.observe.Origin;
import dev.cistern.internal.observe.Recording;
import dev.cistern.internal.runtime.Clock;
import dev.cistern.pool.Lease;
import dev.cistern.pool.Lender;
import dev.cistern.pool.PoolException;
import dev.cistern.pool.PoolFunction;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** The borrowing methods of a pool, key or share. */
public abstract class LaneLender<T> extends FastPath<T> implements Lender<T> {
  final Loans<T> loans;
  private final long defaultWait;

  /** Replaced when a key is forgotten and used again. A stale value only costs a detour. */
  public Lane<T> lane;

  protected LaneLender(Lane<T> lane, int hintRows) {
    super(hintRows);
    this.loans = lane.loans;
    this.defaultWait = loans.settings.maxWait;
    this.lane = lane;
  }

  @Override
  public final Lease<T> borrow() throws InterruptedException {
    return lease(defaultWait);
  }

  @Override
  public final Lease<T> borrow(Duration maxWait) throws InterruptedException {
    return lease(waitNanos(maxWait));
  }

  @Override
  public final <R extends @Nullable Object, X extends Exception> R use(
      PoolFunction<? super T, R, X> work) throws X, InterruptedException {
    requireNonNull(work, "work");
    SlotLease<T> lease = lease(defaultWait);
    R result;
    try {
      result = work.apply(lease.get());
    } catch (Throwable failure) {
      lease.slot.endAfter(failure, lease.loan);
      throw failure;
    }
    lease.close();
    return result;
  }

  @Override
  final Slot<T> acquire(@Nullable Slot<T> hinted, Hooks.@Nullable Failure failure, long maxWait)
      throws InterruptedException {
    Slot<T> slot = lend(failure == null ? null : hinted, failure, maxWait);
    if (slot == null) {
      Thread.interrupted();
      throw new InterruptedException(lane.subject.describe() + ": interrupted while borrowing");
    }
    return slot;
  }

  @Override
  public final Optional<Lease<T>> tryBorrow() {
    // Every idle slot is on the free list, so if that is empty the hints need no look.
    if (loans.desk.wouldMissAgain(lane) && !lane.mayHaveIdle()) {
      return Optional.empty();
    }
    Slot<T> slot = lend(null, null, Waiter.POLL);
    if (slot == null) {
      return Optional.empty();
    }
    try {
      return Optional.of(new SlotLease<>(slot, slot.loan()));
    } catch (VirtualMachineError e) {
      slot.abandoned = true;
      loans.mishap.error = e;
      throw e;
    }
  }

  private @Nullable Slot<T> claim() {
    Lane<T> from = lane;
    return loans.settings.fifo && from.hasWaiters() ? null : claimIdle(from);
  }

  /**
   * Lends the claimed slot, another idle one, or one from the coordinator. Returns null if the
   * thread is interrupted or a poll misses. It is one method so that its {@code catch} always knows
   * which slot the thread has.
   */
  @SuppressWarnings("unchecked") // A waiter is only ever given a slot of its own lane.
  private @Nullable Slot<T> lend(
      @Nullable Slot<T> claimed, Hooks.@Nullable Failure known, long maxWait) {
    Slot<T> slot = claimed;
    BlockingWaiter<T> waiter = null;
    Recording.Span span = null;
    try {
      slot = slot == null ? claim() : slot;
      if (slot != null && slot.isReady()) {
        return slot;
      }
      Origin origin = loans.origin();
      Hooks.Failure failure = known != null && known.isFromHook() ? known : null;
      boolean checksFitness = true;
      while (true) {
        Slot<T> unusable = slot;
        if (slot != null) {
          if (failure == null) {
            boolean unfit = checksFitness && !loans.isFit(slot);
            // A granted object is turned down only once, or a short lifetime would serve nobody.
            checksFitness &= !unfit || waiter == null;
            failure = unfit ? Hooks.Failure.DOUBTFUL : loans.begin(slot, origin);
          }
          if (failure == null) {
            break;
          }
          boolean threadToBlame = loans.reject(slot, failure, true);
          slot = null;
          if (threadToBlame) {
            return giveUp(requireNonNull(unusable), failure);
          }
          failure = null;
        }
        span = span == null ? Recording.beginWait() : span;
        waiter = new BlockingWaiter<>(this, maxWait, waiter, unusable);
        Object answer = waiter.await();
        if (answer == null || answer == Waiter.MISS) {
          span.finish(lane.subject, false);
          return null;
        }
        if (!(answer instanceof Slot)) {
          throw Waiter.refusalOf(answer);
        }
        slot = (Slot<T>) answer;
      }
      if (span != null) {
        hintAt(slot);
        span.finish(lane.subject, true);
      }
      return slot;
    } catch (PoolException refusal) {
      requireNonNull(span).finish(lane.subject, false);
      throw refusal;
    } catch (Throwable e) {
      if (slot != null) {
        slot.abandoned = true;
      }
      if (waiter != null) {
        waiter.left = true;
      }
      loans.mishap.error = e;
      throw e;
    }
  }

  private @Nullable Slot<T> giveUp(Slot<T> unusable, Hooks.Failure failure) {
    loans.desk.collect(unusable);
    if (failure.thrown() instanceof VirtualMachineError error) {
      throw error;
    }
    return null;
  }

  @Override
  public final CompletableFuture<Lease<T>> borrowAsync() {
    return leaseAsync(defaultWait);
  }

  @Override
  public final CompletableFuture<Lease<T>> borrowAsync(Duration maxWait) {
    return leaseAsync(waitNanos(maxWait));
  }

  @Override
  public final <R extends @Nullable Object> CompletableFuture<R> useAsync(
      PoolFunction<? super T, ? extends CompletionStage<R>, ?> work) {
    requireNonNull(work, "work");
    return AsyncUse.start(leaseAsync(defaultWait), work);
  }

  private CompletableFuture<Lease<T>> leaseAsync(long maxWait) {
    Slot<T> slot = hints[hintRow()];
    long loan;
    if (slot == null || slot.hooks.workBeforeLoan || (loan = slot.tryLend()) == 0) {
      return acquireAsync(maxWait);
    }
    try {
      return CompletableFuture.completedFuture(new SlotLease<>(slot, loan));
    } catch (VirtualMachineError e) {
      slot.abandoned = true;
      loans.mishap.error = e;
      throw e;
    }
  }

  private CompletableFuture<Lease<T>> acquireAsync(long maxWait) {
    Slot<T> slot = null;
    AsyncBorrow<T> borrow = null;
    try {
      Origin origin = loans.origin();
      // Validation must not run on this thread, so it always goes by way of a waiter. And there is
      // no use in looking while every return goes straight to the queue.
      slot = lane.hooks.validatesOnBorrow || lane.handOverFrom == 0 ? null : claim();
      Hooks.Failure failure =
          slot != null && loans.isFit(slot) ? loans.begin(slot, origin) : Hooks.Failure.DOUBTFUL;
      if (slot != null && failure == null) {
        return CompletableFuture.completedFuture(new SlotLease<>(slot, slot.loan()));
      }
      borrow = new AsyncBorrow<>(this, maxWait, origin);
      borrow.inHand = slot;
      borrow.start(failure);
      return borrow;
    } catch (Throwable e) {
      Slot<T> inHand = borrow == null ? slot : borrow.inHand;
      if (inHand != null) {
        inHand.abandoned = true;
      }
      loans.mishap.error = e;
      throw e;
    }
  }

  private static long waitNanos(Duration maxWait) {
    if (maxWait.isNegative()) {
      throw negative(maxWait);
    }
    return Clock.nanos(maxWait);
  }

  /** Apart, so that the method above stays small enough to inline. */
  private static IllegalArgumentException negative(Duration maxWait) {
    return new IllegalArgumentException("maxWait must not be negative, but is " + maxWait);
  }
}
