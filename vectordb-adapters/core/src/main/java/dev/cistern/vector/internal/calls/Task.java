package dev.cistern.vector.internal.calls;

import dev.cistern.vector.Operation;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One call of the user's, which can be run on their thread or in the background. */
record Task<T extends @Nullable Object>(
    Operation operation, @Nullable String collection, Function<Call, T> work) {

  /** Returns a task with no result. */
  @SuppressWarnings("NullAway") // null is the only Void
  static Task<Void> of(Operation operation, @Nullable String collection, Consumer<Call> work) {
    return new Task<>(
        operation,
        collection,
        call -> {
          work.accept(call);
          return null;
        });
  }
}
