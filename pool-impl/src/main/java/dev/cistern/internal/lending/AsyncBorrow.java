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
  /** The slot that would be lost if this thread died now. */
  @Nullable Slot<T> inHand;

  private boolean checksFitness = true;
  private boolean changedThread;
  private @Nullable Lease<T> lease;
  private @Nullable Throwable crash;

  AsyncBorrow(LaneLender<T> lender, long maxWait, @Nullable Origin origin) {
    super(lender.loans.userCode);
    this.lender = lender;
    this.loans = lender.loans;
    this.maxWait = maxWait;
    this.origin = origin;
  }

  /** Gives up a borrow, or its lease, without allocating. */
  static void abandon(CompletableFuture<? extends Lease<?>> borrow, OutOfMemoryError error) {
    if (borrow instanceof AsyncBorrow<?> pending && pending.completeEmpty()) {
      Waiter<?> latest = pending.request;
      if (latest != null) {
        latest.left = true;
      }
      pending.loans.mishap.error = error;
    } else if (!borrow.isCompletedExceptionally()) {
      borrow.join().close();
    }
  }

  /** From here on, a lease that is on its way gets closed. */
  @SuppressWarnings("NullAway") // Nobody sees the result, and a failure would have to be allocated.
  private boolean completeEmpty() {
    return super.complete(null);
  }

  /** Starts a borrow that has claimed no slot, or has an unusable one in hand. */
  void start(Hooks.@Nullable Failure failure) {
    Slot<T> claimed = inHand;
    if (claimed == null || conclude(claimed, failure, true) != null) {
      ask(claimed);
    }
  }

  /** Asks, and asks again for as long as unusable objects come at once, so using no more stack. */
  private void ask(@Nullable Slot<T> firstUnusable) {
    Slot<T> unusable = firstUnusable;
    do {
      Request next = new Request(request, unusable);
      request = next;
      try {
        next.left = isDone();
        next.asker = Thread.currentThread();
        loans.desk.join(next);
        next.asker = null;
        unusable = receive(next);
      } catch (Throwable e) {
        next.left = true;
        throw e;
      }
    } while (unusable != null);
  }

  /** Like {@link #ask}, as a callback: this thread is a hook's, or has been interrupted. */
  private void askElsewhere(Slot<T> unusable) {
    Request last = request;
    userCode.runCallback(() -> guarded(() -> askOnce(last, unusable)));
  }

  private void askOnce(@Nullable Request last, Slot<T> unusable) {
    if (request == last) {
      ask(unusable);
    }
  }

  /** Acts on an answer if there is one. Returns the slot to ask again with, if it was unusable. */
  private @Nullable Slot<T> receive(Request from) {
    Object given = from.left ? null : from.takeAnswer();
    if (given == null) {
      return null;
    }
    if (!(given instanceof Slot)) {
      fail(Waiter.refusalOf(given));
      return null;
    }
    @SuppressWarnings("unchecked") // A waiter is only ever given a slot of its own lane.
    Slot<T> slot = (Slot<T>) given;
    inHand = slot;
    // Only once, since an object may well be stale again by the time that a callback gets it.
    if (checksFitness && !loans.isFit(slot)) {
      checksFitness = false;
      return conclude(slot, Hooks.Failure.DOUBTFUL, true);
    }
    if (slot.hooks.validatesOnBorrow) {
      validateInBackground(from, slot);
      return null;
    }
    return conclude(slot, loans.begin(slot, origin), true);
  }

  /** Completes the future or hands the slot in. Returns the slot if the caller should ask again. */
  private @Nullable Slot<T> conclude(
      Slot<T> slot, Hooks.@Nullable Failure failure, boolean onCallbackThread) {
    if (failure == null) {
      lease = new SlotLease<>(slot, slot.loan());
      inHand = null;
      if (onCallbackThread) {
        finish();
      } else {
        userCode.runCallback(this::finish);
      }
      return null;
    }
    // If it happens on a fresh thread too, it is the hook that interrupts.
    boolean threadToBlame = loans.reject(slot, failure, !changedThread);
    inHand = null;
    changedThread |= threadToBlame;
    if (threadToBlame && failure.thrown() instanceof VirtualMachineError e) {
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
    inHand = null;
    try {
      userCode.runHook(call);
    } catch (Throwable e) {
      inHand = slot;
      throw e;
    }
  }

  private void validated(Request from, Slot<T> slot, Hooks.@Nullable Failure outcome) {
    inHand = slot;
    boolean aborted = requireNonNull(slot.pooled.validation).call().wasBrokenOff();
    Hooks.Failure failure = aborted ? Hooks.Failure.ABORTED : outcome;
    slot.pooled.validation = null;
    from.leave();
    if (failure == null) {
      loans.start(slot, origin);
    }
    Slot<T> unusable = conclude(slot, failure, userCode.sharesThreads());
    if (unusable != null) {
      ask(unusable);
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
      if (inHand != null) {
        inHand.abandoned = true;
      }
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

    Request(@Nullable Request last, @Nullable Slot<T> unusable) {
      super(AsyncBorrow.this.lender, AsyncBorrow.this.maxWait, last, unusable);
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
