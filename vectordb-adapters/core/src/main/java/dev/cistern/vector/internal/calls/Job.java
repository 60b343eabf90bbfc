package dev.cistern.vector.internal.calls;

import dev.cistern.vector.internal.http.Failures;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One call of the user's that has not begun: it can run on their thread, or in the background. */
interface Job<T extends @Nullable Object> {
  /** Starts it in the background. Every failure goes to the future. */
  CompletableFuture<T> start();

  /** Runs it to its end. */
  default T run() {
    return Failures.await(start());
  }

  /** Returns the job of a task on one store. */
  static <T extends @Nullable Object> Job<T> of(Client client, Task<T> task) {
    return new Job<>() {
      @Override
      public CompletableFuture<T> start() {
        return client.submit(task);
      }

      @Override
      public T run() {
        return client.run(task);
      }
    };
  }
}
