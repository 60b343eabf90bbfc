package dev.cistern.vector.internal.http;

import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.BackendException.Kind;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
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

  static ApiKey in(AtomicReference<String> holder) {
    return deadline -> tidy(holder.get());
  }

  /** Nothing can end a supplier that ignores interrupts, so it is asked on another thread. */
  static ApiKey from(Supplier<? extends @Nullable String> supplier) {
    Detour detour = new Detour("the key's supplier");
    return deadline -> {
      try {
        return tidy(detour.<@Nullable String>run(supplier::get, deadline, Long.MAX_VALUE));
      } catch (ExecutionException e) {
        throw new BackendException(
            Kind.AUTHENTICATION, "the key's supplier failed", 0, e.getCause());
      }
    };
  }

  /** Keys read from files and variables often end in a newline, or are set but empty. */
  private static @Nullable String tidy(@Nullable String key) {
    return key == null || key.isBlank() ? null : key.strip();
  }
}
