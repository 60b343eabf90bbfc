package dev.cistern.internal.observe;

import dev.cistern.internal.runtime.Mailbox;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One pool's log. It is written in the background, and a fault that repeats cannot flood it: after
 * the first few records of a kind come only the 10th, the 100th and so on, and one a minute.
 */
final class Log {
  /** Records that are counted together. */
  enum Topic {
    LEAK(10),
    MAKE(3),
    HOOK(3),
    DESTROY(3),
    ABORT(3),
    LISTENER(3),
    INTERNAL(3);

    private final int shownInFull;

    Topic(int shownInFull) {
      this.shownInFull = shownInFull;
    }
  }

  private static final System.Logger LOGGER = System.getLogger("dev.cistern");
  private static final long MINUTE_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** Records of one topic with less than a minute between them. */
  private record Run(long count, long latestAt, long shownAt, boolean latestIsShown) {}

  private final Mailbox mailbox;
  private final Map<Topic, Run> runs = new ConcurrentHashMap<>(0);

  Log(Executor background) {
    this.mailbox = new Mailbox(background, fromLogging -> {});
  }

  void debug(Supplier<String> message, @Nullable Throwable thrown) {
    mailbox.post(() -> LOGGER.log(Level.DEBUG, message, thrown));
  }

  void warn(Topic topic, Supplier<String> message, @Nullable Throwable thrown) {
    long now = System.nanoTime();
    Run run = runs.compute(topic, (unused, before) -> extend(before, topic, now));
    if (run.latestIsShown) {
      Level level = topic == Topic.INTERNAL ? Level.ERROR : Level.WARNING;
      String count =
          run.count < topic.shownInFull
              ? ""
              : " (" + run.count + " like this so far; not all are logged)";
      mailbox.post(() -> LOGGER.log(level, () -> message.get() + count, thrown));
    }
  }

  private static Run extend(@Nullable Run run, Topic topic, long now) {
    if (run == null || now - run.latestAt > MINUTE_NANOS) {
      return new Run(1, now, now, true);
    }
    long count = run.count + 1;
    boolean shown =
        count <= topic.shownInFull
            || Math.log10((double) count) % 1 == 0
            || now - run.shownAt > MINUTE_NANOS;
    return new Run(count, now, shown ? now : run.shownAt, shown);
  }
}
