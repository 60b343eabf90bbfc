package dev.cistern.internal.lending;

import static java.util.Objects.requireNonNull;

import dev.cistern.internal.observe.Origin;
import dev.cistern.internal.observe.Recording;
import dev.cistern.internal.runtime.Clock;
import dev.cistern.internal.runtime.InterruptibleCall;
import dev.cistern.internal.runtime.PoolFuture;
import dev.cistern.pool.Lease;
import dev.cistern.pool.PoolException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The future of a borrow that found no object ready. It is completed by the borrower's own thread
 * if the answer comes at once, and otherwise as a callback, never by a thread that returns an
 * object.
 */
final class AsyncBorrow<T> extends PoolFuture<Lease<T>> {
  private final LaneLender<T> lender;
  private final Loans<T> loans;
  private final long maxWait;
  private final @Nullable Origin origin;
  private final Recording.Span span = Recording.beginWait();
  private volatile @Nullable Request request;

  // Written by whichever thread has taken the latest answer.
  private boolean checksFitness = true;
  private @Nullable Lease<T> lease;
  private @Nullable Throwable crash;

  private AsyncBorrow(LaneLender<T> lender, long maxWait, @Nullable Origin origin) {
    super(lender.loans.userCode);
    this.lender = lender;
    this.loans = lender.loans;
    this.maxWait = maxWait;
    this.origin = origin;
  }

  /** Starts a borrow that has claimed no slot, or one that was unusable. */
  static <T> AsyncBorrow<T> start(
      LaneLender<T> lender,
      long maxWait,
      @Nullable Origin origin,
      @Nullable Slot<T> claimed,
      Hooks.@Nullable Failure failure) {
    Slot<T> inHand = claimed;
    try {
      AsyncBorrow<T> borrow = new AsyncBorrow<>(lender, maxWait, origin);
      inHand = null;
      if (claimed == null || borrow.conclude(claimed, failure, true) != null) {
        borrow.ask(claimed);
      }
      return borrow;
    } catch (Throwable e) {
      if (inHand != null) {
        inHand.abandoned = true;
      }
      lender.loans.mishap.error = e;
      throw e;
    }
  }

  /** Gives up a borrow, or its lease, without allocating. */
  static void abandon(CompletableFuture<? extends Lease<?>> borrow, OutOfMemoryError error) {
    if (borrow instanceof AsyncBorrow<?> pending && !borrow.isDone()) {
      pending.obtrudeValue(null); // From here on a lease that is on its way gets closed.
      Waiter<?> latest = pending.request;
      if (latest != null) {
        latest.left = true;
      }
      pending.loans.mishap.error = error;
    } else if (!borrow.isCompletedExceptionally()) {
      borrow.join().close();
    }
  }

  /** Asks, and asks again for as long as unusable objects come at once, so using no more stack. */
  private void ask(@Nullable Slot<T> firstRejected) {
    Slot<T> rejected = firstRejected;
    do {
      Request next = new Request(request, rejected);
      request = next;
      try {
        next.left = isDone();
        next.asker = Thread.currentThread();
        loans.desk.join(next);
        next.asker = null;
        rejected = receive(next);
      } catch (Throwable e) {
        next.left = true;
        loans.mishap.error = e;
        throw e;
      }
    } while (rejected != null);
  }

  /** Like {@link #ask}, as a callback: this thread is a hook's, or has been interrupted. */
  private void askElsewhere(Slot<T> rejected) {
    loans.desk.collect(rejected);
    Request last = request;
    userCode.runCallback(() -> guarded(() -> askOnce(last)));
  }

  private void askOnce(@Nullable Request last) {
    if (request == last) {
      ask(null);
    }
  }

  /** Acts on an answer if there is one. Returns the slot to ask again with, if it was unusable. */
  private @Nullable Slot<T> receive(Request from) {
    Object given = from.left ? null : from.takeAnswer();
    if (given == null) {
      return null;
    }
    Slot<T> slot = Waiter.slotOf(given);
    if (slot == null) {
      fail(Waiter.refusalOf(given));
      return null;
    }
    Slot<T> inHand = slot;
    try {
      // Only once, since an object may well be stale again by the time that a callback gets it.
      boolean unfit = checksFitness && !loans.isFit(slot);
      checksFitness &= !unfit;
      if (!unfit && slot.hooks.validatesOnBorrow) {
        validateInBackground(from, slot);
        return null;
      }
      Hooks.Failure failure = unfit ? Hooks.Failure.DOUBTFUL : loans.begin(slot, origin);
      inHand = null;
      return conclude(slot, failure, true);
    } catch (Throwable e) {
      if (inHand != null) {
        inHand.abandoned = true;
        loans.mishap.error = e;
      }
      throw e;
    }
  }

  /** Completes the future or hands the slot in. Returns the slot if the caller should ask again. */
  private @Nullable Slot<T> conclude(
      Slot<T> slot, Hooks.@Nullable Failure failure, boolean onCallbackThread) {
    boolean threadToBlame = false;
    try {
      if (failure == null) {
        lease = new SlotLease<>(slot, slot.loan());
      } else {
        threadToBlame = loans.reject(slot, failure);
      }
    } catch (Throwable e) {
      slot.abandoned = true;
      loans.mishap.error = e;
      throw e;
    }
    if (failure == null && onCallbackThread) {
      finish();
    } else if (failure == null) {
      userCode.runCallback(this::finish);
    } else if (threadToBlame && failure.thrown() instanceof VirtualMachineError e) {
      loans.desk.collect(slot);
      throw e;
    } else if (threadToBlame || !onCallbackThread) {
      askElsewhere(slot);
    } else {
      return slot;
    }
    return null;
  }

  private void validateInBackground(Request from, Slot<T> slot) {
    Hooks.Failure[] outcome = {Hooks.Failure.ABORTED};
    Pooled<T> pooled = slot.pooled;
    InterruptibleCall call =
        new InterruptibleCall(
            () -> outcome[0] = slot.hooks.beforeLoan(pooled.object()),
            () -> guarded(() -> validated(from, slot, outcome[0])));
    long abortAt = Clock.plus(loans.clock.now(), loans.settings.validationTimeout);
    pooled.validation = new Pooled.Validation(call, abortAt);
    loans.requestSweep(slot.lane);
    userCode.runHook(call);
  }

  private void validated(Request from, Slot<T> slot, Hooks.@Nullable Failure outcome) {
    Hooks.Failure failure;
    try {
      failure =
          requireNonNull(slot.pooled.validation).call().wasBrokenOff()
              ? Hooks.Failure.ABORTED
              : outcome;
      slot.pooled.validation = null;
      from.leave();
      if (failure == null) {
        loans.start(slot, origin);
      }
    } catch (Throwable e) {
      slot.abandoned = true;
      throw e;
    }
    Slot<T> rejected = conclude(slot, failure, userCode.sharesThreads());
    if (rejected != null) {
      ask(rejected);
    }
  }

  /** Runs a step in the background. If it dies, the borrow fails rather than hangs. */
  private void guarded(Runnable step) {
    try {
      if (crash == null) {
        step.run();
        return;
      }
    } catch (Throwable e) {
      crash = e;
      loans.mishap.error = e;
    }
    finish();
  }

  /** Completes the future with what is at hand. It is safe to repeat. */
  private void finish() {
    Lease<T> ready = lease;
    if (ready == null) {
      fail(requireNonNull(crash));
    } else if (super.complete(ready)) {
      span.finish(lender.lane.subject, true);
    } else if (isCompletedExceptionally() || getNow(ready) != ready) {
      ready.close();
    }
  }

  private void fail(Throwable failure) {
    if (super.completeExceptionally(failure)) {
      span.finish(lender.lane.subject, false);
    }
  }

  // However the user completes this future, the wait is given up.

  @Override
  public boolean cancel(boolean mayInterruptIfRunning) {
    return givenUp(super.cancel(mayInterruptIfRunning));
  }

  @Override
  public boolean complete(Lease<T> value) {
    return givenUp(super.complete(value));
  }

  @Override
  public boolean completeExceptionally(Throwable failure) {
    return givenUp(super.completeExceptionally(failure));
  }

  private boolean givenUp(boolean completed) {
    Request latest = request;
    if (completed && latest != null && !latest.left) {
      latest.leave();
      span.finish(lender.lane.subject, false);
    }
    return completed;
  }

  private final class Request extends Waiter<T> implements Runnable {
    /** The thread that is asking, which will look for the answer itself. */
    @Nullable Thread asker;

    Request(@Nullable Request last, @Nullable Slot<T> rejected) {
      super(AsyncBorrow.this.lender, AsyncBorrow.this.maxWait, last, rejected);
    }

    @Override
    public long handOverFrom() {
      return 0; // No thread is asleep, so overtaking would gain nothing.
    }

    @Override
    public void wake() {
      if (asker != Thread.currentThread()) {
        userCode.runCallback(this);
      }
    }

    @Override
    public void run() {
      guarded(this::receiveOrAskAgain);
    }

    private void receiveOrAskAgain() {
      Slot<T> unusable = receive(this);
      if (unusable != null) {
        ask(unusable);
      }
    }

    @Override
    public boolean keepsDeadline() {
      return lender.lane.hooks.validatesOnBorrow;
    }

    @Override
    public void failLate(Supplier<PoolException> timeout) {
      userCode.runCallback(() -> fail(timeout.get()));
    }
  }
}
