package dev.cistern.vector.internal.calls;

import dev.cistern.vector.internal.http.Failures;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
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
}
