package dev.cistern.internal.lending;

import static java.util.Objects.requireNonNull;

import dev.cistern.pool.Lease;
import dev.cistern.pool.PoolFunction;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Ties a loan to the stage that some asynchronous work returns. */
@SuppressWarnings("FutureReturnValueIgnored") // Every outcome goes into the result.
final class AsyncUse {
  private AsyncUse() {}

  static <T, R extends @Nullable Object> CompletableFuture<R> start(
      CompletableFuture<Lease<T>> borrow,
      PoolFunction<? super T, ? extends CompletionStage<R>, ?> work) {
    try {
      return whenLent(borrow, work);
    } catch (OutOfMemoryError e) {
      AsyncBorrow.abandon(borrow, e);
      throw e;
    }
  }

  private static <T, R extends @Nullable Object> CompletableFuture<R> whenLent(
      CompletableFuture<Lease<T>> borrow,
      PoolFunction<? super T, ? extends CompletionStage<R>, ?> work) {
    CompletableFuture<R> result = borrow.newIncompleteFuture();
    if (!borrow.isDone()) {
      result.exceptionally(
          givenUp -> {
            borrow.cancel(false);
            return null;
          });
    }
    borrow.whenComplete(
        (lease, failure) -> {
          if (failure != null) {
            result.completeExceptionally(failure);
          } else if (result.isDone()) {
            lease.close();
          } else {
            run((SlotLease<T>) lease, work, result);
          }
        });
    return result;
  }

  private static <T, R extends @Nullable Object> void run(
      SlotLease<T> lease,
      PoolFunction<? super T, ? extends CompletionStage<R>, ?> work,
      CompletableFuture<R> result) {
    try {
      BiConsumer<R, @Nullable Throwable> end =
          (value, failure) -> {
            if (failure != null) {
              fail(lease, failure, result);
            } else {
              try {
                lease.close();
              } finally {
                result.complete(value);
              }
            }
          };
      requireNonNull(work.apply(lease.get()), "The work returned null instead of a stage")
          .whenComplete(end);
    } catch (Throwable failure) {
      fail(lease, failure, result);
    }
  }

  private static <T> void fail(SlotLease<T> lease, Throwable failure, CompletableFuture<?> result) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
    Throwable real = cause == null ? failure : cause;
    try {
      lease.slot.endAfter(real, lease.loan);
    } finally {
      result.completeExceptionally(real);
    }
  }
}
