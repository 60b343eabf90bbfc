package dev.cistern.internal;

import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * What the JVM can do to any thread at any point: throw an error, fail to start a thread, stall it,
 * or pause the whole process. An engine loaded by {@link AccidentProneLoader} calls these methods.
 */
public final class Accidents {
  private static final long LONGEST_STALL_NANOS = 3_000_000;
  private static final long PAUSE_NANOS = 30_000_000;

  /** A thread that manages the pool has one error at most, inside a command. */
  private static final ThreadLocal<Boolean> MANAGING = ThreadLocal.withInitial(() -> false);

  private static final AtomicInteger ERRORS = new AtomicInteger();
  private static final AtomicInteger FAILED_STARTS = new AtomicInteger();
  private static volatile Random random;
  private static volatile int oneIn;
  private static volatile int errorsBeforeManaging;
  private static volatile boolean mayStall;
  private static volatile int allocationsToFail;
  private static volatile long pauseEndsAt = System.nanoTime();

  private Accidents() {}

  static void start(long seed, boolean withStalls) {
    random = new Random(seed);
    mayStall = withStalls;
    oneIn = 100 << random.nextInt(7);
  }

  static void stop() {
    oneIn = 0;
    allocationsToFail = 0;
  }

  static int errors() {
    return ERRORS.get();
  }

  static int failedStarts() {
    return FAILED_STARTS.get();
  }

  static void whileManaging(Runnable work) {
    errorsBeforeManaging = ERRORS.get();
    MANAGING.set(true);
    try {
      work.run();
    } finally {
      MANAGING.set(false);
    }
  }

  /** Called on entry to each method. A command must survive running out of stack at any. */
  public static void call() {
    if (strikes() && isIn("runCommands") && mayFail()) {
      throw plant(new StackOverflowError("planted"));
    }
  }

  /** Called at each allocation. The heap stays full for a few of them. */
  public static void allocation() {
    boolean managing = MANAGING.get();
    if (!managing && allocationsToFail > 0) {
      allocationsToFail = Math.max(0, allocationsToFail - 1);
      throw plant(new OutOfMemoryError("planted"));
    }
    if (strikes() && (!managing || isIn("runCommands")) && mayFail()) {
      allocationsToFail = managing ? 0 : random.nextInt(4);
      throw plant(new OutOfMemoryError("planted"));
    }
  }

  /** Repairs are hit too, but not so often that none ever ends. */
  private static boolean mayFail() {
    return MANAGING.get()
        ? ERRORS.get() == errorsBeforeManaging
        : !isIn("repair") || random.nextInt(20) == 0;
  }

  private static Error plant(Error error) {
    ERRORS.incrementAndGet();
    return error;
  }

  /** Called before a thread is started. */
  public static void threadStart() {
    if (oneIn > 0 && !MANAGING.get() && random.nextBoolean()) {
      FAILED_STARTS.incrementAndGet();
      throw new OutOfMemoryError("planted");
    }
  }

  private static boolean strikes() {
    int rate = oneIn;
    stallUntil(pauseEndsAt);
    if (rate == 0 || random.nextInt(rate) != 0) {
      return false;
    }
    int kind = mayStall ? random.nextInt(100) : 0;
    if (kind == 99) {
      pauseEndsAt = System.nanoTime() + PAUSE_NANOS;
    } else if (kind >= 70) {
      stallUntil(System.nanoTime() + random.nextLong(LONGEST_STALL_NANOS));
    }
    return kind < 70;
  }

  /** It does not park, which would use up a wake-up that was meant for the engine. */
  @SuppressWarnings("ThreadPriorityCheck")
  private static void stallUntil(long end) {
    while (mayStall && System.nanoTime() - end < 0) {
      Thread.yield();
    }
  }

  private static boolean isIn(String method) {
    return StackWalker.getInstance()
        .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals(method)));
  }
}
