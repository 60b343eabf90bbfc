package dev.cistern.vector.internal.calls;

import static java.util.Objects.requireNonNullElse;

import dev.cistern.vector.StoreTimeoutException;
import dev.cistern.vector.VectorStoreException;
import dev.cistern.vector.internal.http.Failures;
import dev.cistern.vector.internal.http.Threads;
import dev.cistern.vector.spi.BackendException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins calls that run on several shards at once. */
final class Fanout {
  /** For the little that has to run apart from any one shard. */
  private static final Executor THREADS = Threads.onDemand("vector-shards");

  private Fanout() {}

  /**
   * Completes when all have, with their results in order or the failure of the first that failed.
   */
  static <T extends @Nullable Object, R extends @Nullable Object> CompletableFuture<R> all(
      Stream<CompletableFuture<T>> calls, Function<List<T>, R> combine) {
    List<CompletableFuture<T>> started = calls.toList();
    return settled(started, () -> combine.apply(started.stream().map(Failures::await).toList()));
  }

  /** Like {@link #all} for calls with no result. It fails with the {@linkplain #graver gravest}. */
  @SuppressWarnings("NullAway") // null is the only Void
  static CompletableFuture<Void> done(Stream<CompletableFuture<Void>> calls) {
    List<CompletableFuture<Void>> started = calls.toList();
    return settled(
        started,
        () -> {
          VectorStoreException gravest = null;
          for (CompletableFuture<Void> call : started) {
            try {
              Failures.await(call);
            } catch (VectorStoreException e) {
              gravest = graver(gravest, e);
            }
          }
          if (gravest != null) {
            throw gravest;
          }
          return null;
        });
  }

  /** Starts a blocking call on a thread of its own. Cancelling the result interrupts it. */
  static <T> CompletableFuture<T> start(Supplier<T> call) {
    CompletableFuture<T> result = new CompletableFuture<>();
    FutureTask<CompletableFuture<T>> task =
        new FutureTask<>(() -> result.completeAsync(call, Runnable::run));
    var unused =
        result.whenComplete(
            (value, failure) -> {
              if (result.isCancelled()) {
                task.cancel(true);
              }
            });
    THREADS.execute(task);
    return result;
  }

  /** A timeout outranks other failures, as only it warns that a write may still land. */
  static VectorStoreException graver(
      @Nullable VectorStoreException earlier, VectorStoreException later) {
    boolean timedOut =
        later instanceof StoreTimeoutException || later.getCause() instanceof StoreTimeoutException;
    return earlier == null || timedOut ? later : earlier;
  }

  /** Works out a result once all have ended, however. Cancelling it cancels them. */
  static <R extends @Nullable Object> CompletableFuture<R> settled(
      Collection<? extends CompletableFuture<?>> calls, Supplier<R> outcome) {
    Joined<R> result = new Joined<>(calls);
    var unused =
        CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new))
            .whenComplete(
                (none, failure) -> {
                  var unusedSelf = result.completeAsync(outcome, Runnable::run);
                });
    var unusedToo =
        result.whenComplete((value, failure) -> calls.forEach(call -> call.cancel(false)));
    return result;
  }

  /**
   * Starts a second step with the result of a first. Each has a deadline of its own, so when the
   * whole has taken as long as one may, the calls of the second that are still running are failed.
   * The second step then reports that like any other failure of some shards.
   *
   * @param translate tells a failure that arises between the steps in the user's terms
   */
  static <A, R extends @Nullable Object> CompletableFuture<R> inTwoSteps(
      CompletableFuture<A> first,
      Function<A, CompletableFuture<R>> second,
      boolean writes,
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
    CompletableFuture<Duration> timer = new CompletableFuture<>();
    if (!first.isDone()) {
      var unused =
          cancelWith(result, timer)
              .completeOnTimeout(timeout, timeout.toNanos(), TimeUnit.NANOSECONDS);
    }
    // Not on the JDK's one timer thread, which would then run the user's callbacks.
    CompletableFuture<BackendException> late = timer.thenApplyAsync(Fanout::passed, THREADS);
    var unusedEnd = late.thenAccept(first::completeExceptionally);
    var unused =
        cancelWith(result, first)
            .thenCompose(
                value -> {
                  CompletableFuture<R> step = cancelWith(result, second.apply(value));
                  var unusedExpiry =
                      late.thenApply(
                              why ->
                                  writes ? BackendException.outcomeUnknown(why.kind(), why) : why)
                          .thenAccept(why -> expire(step, translate.apply(why)));
                  return step;
                })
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

  private static BackendException passed(Duration timeout) {
    return new BackendException(
        BackendException.Kind.TIMEOUT,
        "the call's deadline of " + timeout.toMillis() + " ms has passed");
  }

  private static void expire(CompletableFuture<?> step, RuntimeException why) {
    if (step instanceof Joined<?> joined) {
      joined.calls.forEach(call -> expire(call, why));
    } else {
      step.completeExceptionally(why);
    }
  }

  private static <T extends @Nullable Object> CompletableFuture<T> cancelWith(
      CompletableFuture<?> whole, CompletableFuture<T> step) {
    var unused = whole.whenComplete((value, failure) -> step.cancel(false));
    return step;
  }

  /** The result of several calls. */
  private static final class Joined<R extends @Nullable Object> extends CompletableFuture<R> {
    final Collection<? extends CompletableFuture<?>> calls;

    Joined(Collection<? extends CompletableFuture<?>> calls) {
      this.calls = calls;
    }
  }
}
