package dev.cistern.vector.internal.calls;

import static java.util.Objects.requireNonNullElse;

import dev.cistern.vector.internal.http.Failures;
import dev.cistern.vector.spi.BackendException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins calls that run on several shards at once. */
final class Fanout {
  private Fanout() {}

  /**
   * Completes when all have, with their results in order or the failure of the first that failed.
   */
  static <T extends @Nullable Object, R extends @Nullable Object> CompletableFuture<R> all(
      Stream<CompletableFuture<T>> calls, Function<List<T>, R> combine) {
    List<CompletableFuture<T>> started = calls.toList();
    return settled(started, () -> combine.apply(started.stream().map(Failures::await).toList()));
  }

  /** Like {@link #all} for calls with no result. */
  @SuppressWarnings("NullAway") // null is the only Void
  static CompletableFuture<Void> done(Stream<CompletableFuture<Void>> calls) {
    return all(calls, results -> null);
  }

  /** Works out a result once all have ended, however. Cancelling it cancels them. */
  static <R extends @Nullable Object> CompletableFuture<R> settled(
      Collection<? extends CompletableFuture<?>> calls, Supplier<R> outcome) {
    CompletableFuture<R> result =
        CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new))
            .handle((none, failure) -> outcome.get());
    var unused = result.whenComplete((value, failure) -> calls.forEach(call -> call.cancel(false)));
    return result;
  }

  /**
   * Starts a second step with the result of a first. Each has a deadline of its own, so the second
   * is cancelled when the whole has taken as long as one may.
   *
   * @param translate tells a failure that arises between the steps in the user's terms
   */
  static <A, R extends @Nullable Object> CompletableFuture<R> inTwoSteps(
      CompletableFuture<A> first,
      Function<A, CompletableFuture<R>> second,
      Duration timeout,
      Function<BackendException, RuntimeException> translate) {
    CompletableFuture<R> result = new CompletableFuture<>();
    Consumer<Throwable> fail =
        failure -> {
          Throwable cause =
              failure instanceof CompletionException
                  ? requireNonNullElse(failure.getCause(), failure)
                  : failure;
          result.completeExceptionally(
              cause instanceof BackendException own ? translate.apply(own) : cause);
        };
    if (!first.isDone()) {
      CompletableFuture<Boolean> timer =
          new CompletableFuture<Boolean>()
              .completeOnTimeout(true, timeout.toNanos(), TimeUnit.NANOSECONDS);
      // Not on the JDK's one timer thread, which would then run the user's callbacks.
      var unused =
          cancelWith(result, timer)
              .thenRunAsync(
                  () ->
                      fail.accept(
                          new BackendException(
                              BackendException.Kind.TIMEOUT,
                              "the call's deadline of " + timeout.toMillis() + " ms has passed")));
    }
    var unused =
        cancelWith(result, first)
            .thenCompose(value -> cancelWith(result, second.apply(value)))
            .whenComplete(
                (value, failure) -> {
                  if (failure == null) {
                    result.complete(value);
                  } else {
                    fail.accept(failure);
                  }
                });
    return result;
  }

  private static <T extends @Nullable Object> CompletableFuture<T> cancelWith(
      CompletableFuture<?> whole, CompletableFuture<T> step) {
    var unused = whole.whenComplete((value, failure) -> step.cancel(false));
    return step;
  }
}
