package dev.cistern.internal;

import java.io.IOException;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/** Decides when a hook throws, dawdles, hangs or lies. */
final class Mischief {
  /** What hooks and work throw on purpose. */
  static final class Planted extends RuntimeException {
    private static final long serialVersionUID = 1;

    Planted() {
      super("planted", null, true, false);
    }
  }

  private final Random random;
  private final boolean mayBlock;
  private volatile int perThousand;
  private volatile CompletableFuture<Void> calm = CompletableFuture.completedFuture(null);

  Mischief(long seed, boolean mayBlock) {
    this.random = new Random(seed);
    this.mayBlock = mayBlock;
  }

  void start(int perThousand) {
    calm = new CompletableFuture<>();
    this.perThousand = perThousand;
  }

  /** Makes hooks behave, and lets the hung ones go. */
  void stop() {
    perThousand = 0;
    calm.complete(null);
  }

  static boolean isPlantedError(Throwable thrown) {
    return thrown instanceof VirtualMachineError && "planted".equals(thrown.getMessage());
  }

  boolean strikes() {
    int rate = perThousand;
    return rate > 0 && random.nextInt(1000) < rate;
  }

  void disturb() throws Exception {
    if (!strikes()) {
      return;
    }
    switch (random.nextInt(mayBlock ? 9 : 5)) {
      case 0 -> throw new IOException("planted");
      case 1 -> throw new Planted();
      case 2 -> throw new StackOverflowError("planted");
      case 3 -> throw new InterruptedException("planted");
      case 4 -> Thread.currentThread().interrupt();
      case 5 -> calm.get();
      case 6 -> calm.join(); // Deaf to interrupts.
      default -> LockSupport.parkNanos(random.nextInt(2_000_000));
    }
  }
}
