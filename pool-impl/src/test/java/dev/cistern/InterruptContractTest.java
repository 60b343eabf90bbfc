package dev.cistern;

import static dev.cistern.Waits.failureOf;
import static dev.cistern.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.pool.Lease;
import dev.cistern.pool.ObjectCreationException;
import dev.cistern.pool.PoolStats;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A borrower whose own thread makes the hooks fail must not spoil one object after another. */
class InterruptContractTest extends Contract {
  private void openWithInterruptibleActivation() {
    factory.hasLoanHooks = true;
    open(10);
    factory.always(
        Hook.ACTIVATE,
        () -> {
          if (Thread.currentThread().isInterrupted()) {
            throw new IOException("closed by interrupt");
          }
        });
    Thread.currentThread().interrupt();
  }

  @Test
  void interruptCostsOneObject() {
    openWithInterruptibleActivation();
    if (style == Style.BLOCKING) {
      assertThatThrownBy(lender::borrow).isInstanceOf(InterruptedException.class);
      assertThat(Thread.interrupted()).isFalse();
    } else {
      CompletableFuture<Lease<Thing>> borrow = lender.borrowAsync();
      assertThat(Thread.interrupted()).isTrue();
      watch(resultOf(borrow));
    }
    assertThat(settle()).returns(9, PoolStats::total).returns(0L, PoolStats::creationFailures);
  }

  @Test
  void interruptedPollMissesAndStaysInterrupted() {
    openWithInterruptibleActivation();
    assertThat(lender.tryBorrow()).isEmpty();
    assertThat(Thread.interrupted()).isTrue();
    assertThat(settle().total()).isEqualTo(9);
  }

  @Test
  void runningOutOfStackInAHookCostsOneObject() {
    factory.hasLoanHooks = true;
    open(10);
    factory.failAlways(Hook.ACTIVATE, new StackOverflowError());
    assertThatThrownBy(style == Style.BLOCKING ? lender::borrow : lender::borrowAsync)
        .isInstanceOf(StackOverflowError.class);
    assertThat(settle().total()).isEqualTo(9);
    log.forgive(StackOverflowError.class);
  }

  @Test
  void hookThatInterruptsEveryThreadIsTheFactorysFailure() {
    factory.hasLoanHooks = true;
    openEmpty(1);
    factory.failAlways(Hook.ACTIVATE, new InterruptedException());
    CompletableFuture<Lease<Thing>> borrow = lender.borrowAsync();
    Thread.interrupted(); // Set if the object came while this thread was still asking.
    assertThat(failureOf(borrow)).isInstanceOf(ObjectCreationException.class);
    assertThat(factory.calls(Hook.MAKE)).isEqualTo(2);
  }
}
