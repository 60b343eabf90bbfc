package dev.cistern.internal.observe;

import dev.cistern.pool.Leak;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a loan was asked for, kept for a leak report. */
public final class Origin {
  private final String threadName = Thread.currentThread().getName();
  // A Throwable records the stack cheaply and decodes it only if asked.
  private final Throwable trace = new Throwable();

  static Leak describe(@Nullable Origin origin, long heldNanos) {
    Duration held = Duration.ofNanos(heldNanos);
    if (origin == null) {
      return new Leak(held, "unknown", List.of());
    }
    // The report starts at the caller's own frame, not at the pool's.
    List<StackTraceElement> stack = Arrays.asList(origin.trace.getStackTrace());
    int start = 0;
    while (start < stack.size()
        && stack.get(start).getClassName().startsWith("dev.cistern.internal.")) {
      start++;
    }
    return new Leak(held, origin.threadName, stack.subList(start, stack.size()));
  }
}
