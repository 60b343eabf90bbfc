package dev.cistern;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolConfig;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Borrowers that really run out of stack or heap, in a JVM of their own. */
class ExhaustionTest {
  @ParameterizedTest
  @CsvSource({"stack, -Xint", "stack, -Xmixed", "heap, -Xmx16m"})
  void othersAreServedAndNoMoreThanOneLoanIsLost(String what, String option) throws Exception {
    assertThat(Jvm.run(Victim.class, option, "-XX:+UseSerialGC", "-Dexhaust=" + what)).isEmpty();
  }

  /** Prints whatever is wrong. */
  public static final class Victim {
    private static final Logger LOG = Logger.getLogger("dev.cistern");
    private static final boolean STACK = "stack".equals(System.getProperty("exhaust"));
    private static int errors;
    private static Object[] ballast;

    private Victim() {}

    public static void main(String[] args) throws Exception {
      LOG.setLevel(Level.OFF);
      for (int room = 0; room < (STACK ? 60 : 4); room++) {
        check(room);
      }
      if (errors == 0) {
        System.out.println("No borrower failed, so nothing was tested");
      }
    }

    private static void check(int room) throws Exception {
      PoolConfig.Builder config = PoolConfig.builder().maxTotal(2).shutdownGrace(Duration.ZERO);
      ObjectPool<Object> pool =
          Cistern.pool(Object::new, config.destroyLentOnShutdown(true).build());
      work(pool);
      pool.warmUp(1).get(10, TimeUnit.SECONDS);
      Runnable accident =
          STACK ? () -> nearTheEndOfTheStack(pool, room) : () -> onAFullHeap(pool, room);
      Thread victim = new Thread(null, accident, "victim", 1 << 18);
      victim.start();
      victim.join();
      pool.borrowAsync().get(10, TimeUnit.SECONDS).close();
      // This ends only if every object that was not given back is seen as a leak.
      pool.shutdown().get(10, TimeUnit.SECONDS);
      if (pool.stats().leaks() > (STACK ? 1 : 0)) {
        System.out.println("Lost loans: " + pool.stats().leaks());
      }
    }

    private static void work(ObjectPool<Object> pool) {
      try {
        pool.borrow().invalidate();
        pool.borrow().close();
      } catch (VirtualMachineError | InterruptedException e) {
        errors++;
      }
    }

    /** Returns how many more frames should unwind before the work is done. */
    @SuppressWarnings("InfiniteRecursion")
    private static int nearTheEndOfTheStack(ObjectPool<Object> pool, int frames) {
      int left;
      try {
        left = nearTheEndOfTheStack(pool, frames);
      } catch (StackOverflowError e) {
        left = frames;
      }
      try {
        if (left == 0) {
          work(pool);
        }
      } catch (StackOverflowError e) {
        errors++;
      }
      return left - 1;
    }

    private static void onAFullHeap(ObjectPool<Object> pool, int room) {
      for (int size = 1 << 16; size > 0; size /= 16) {
        try {
          while (true) {
            Object[] more = new Object[size];
            more[0] = ballast;
            ballast = more;
          }
        } catch (OutOfMemoryError full) {
          // Smaller pieces may still fit.
        }
      }
      for (int i = 0; i < 3 * room; i++) {
        ballast = (Object[]) ballast[0];
      }
      try {
        pool.tryBorrow().orElseThrow().invalidate();
        pool.borrow(Duration.ZERO).close();
      } catch (Throwable e) {
        errors++;
      } finally {
        ballast = null;
      }
    }
  }
}
