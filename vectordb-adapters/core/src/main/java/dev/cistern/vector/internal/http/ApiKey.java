package dev.cistern.vector.internal.http;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a store's key comes from. */
public interface ApiKey {
  /** Returns the key, or null if there is none, within the deadline. */
  @Nullable String get(Deadline deadline);

  static ApiKey fixed(@Nullable String key) {
    String tidied = tidy(key);
    return deadline -> tidied;
  }

  static ApiKey from(Supplier<? extends @Nullable String> supplier) {
    return new Supplied(supplier);
  }

  /** Keys read from files and variables often end in a newline, or are set but empty. */
  private static @Nullable String tidy(@Nullable String key) {
    return key == null || key.isBlank() ? null : key.strip();
  }

  /**
   * Asks the user's supplier. Most only read a field, so it is asked on the calling thread, which
   * is interrupted if the call ends first. Once it has been slow it is always asked on another
   * thread, which also frees calls from a supplier that ignores interrupts.
   */
  final class Supplied implements ApiKey {
    private static final long SLOW_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    private final Supplier<? extends @Nullable String> supplier;
    private final Detour detour = new Detour("the key's supplier");
    private volatile boolean slow;

    private Supplied(Supplier<? extends @Nullable String> supplier) {
      this.supplier = supplier;
    }

    @Override
    public @Nullable String get(Deadline deadline) {
      return tidy(slow ? askElsewhere(deadline) : askHere(deadline));
    }

    private @Nullable String askElsewhere(Deadline deadline) {
      try {
        return detour.<@Nullable String>run(supplier::get, deadline, Long.MAX_VALUE);
      } catch (ExecutionException e) {
        throw failed(e.getCause());
      }
    }

    private @Nullable String askHere(Deadline deadline) {
      long remaining = deadline.check();
      Question question = new Question(deadline);
      String key = null;
      RuntimeException failure = null;
      try {
        Watchdog.add(question, remaining);
        key = supplier.get();
      } catch (RuntimeException e) {
        failure = e;
      } finally {
        question.end();
      }
      if (deadline.isCancelled()) {
        throw Deadline.cancellation();
      }
      if (deadline.remainingNanos() <= 0) {
        throw detour.timeout(deadline);
      }
      if (failure != null) {
        throw failed(failure);
      }
      return key;
    }

    private static BackendException failed(@Nullable Throwable cause) {
      return new BackendException(Kind.AUTHENTICATION, "the key's supplier failed", 0, cause);
    }

    /** One call of the supplier on the calling thread. */
    private final class Question implements Watchdog.Watch {
      private final Thread asker = Thread.currentThread();
      private final long start = System.nanoTime();
      private final Deadline deadline;
      private boolean ended;
      private boolean interrupted;

      Question(Deadline deadline) {
        this.deadline = deadline;
      }

      @Override
      public synchronized long look() {
        if (ended || interrupted) {
          return Long.MAX_VALUE;
        }
        long remaining = deadline.remainingNanos();
        if (remaining <= 0 || System.nanoTime() - start > SLOW_NANOS) {
          slow = true;
        }
        if (remaining > 0 && !deadline.isCancelled()) {
          return remaining;
        }
        if (!asker.isInterrupted()) { // somebody else's interrupt must stay set
          interrupted = true;
          asker.interrupt();
        }
        return Long.MAX_VALUE;
      }

      /** Takes back the interrupt, if there was one. None can follow. */
      synchronized void end() {
        ended = true;
        if (interrupted) {
          Thread.interrupted();
        }
        Watchdog.remove(this);
      }
    }
  }
}
