package dev.cistern;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.cistern.pool.Lease;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PooledObjectFactory;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Test;

/** A lease that stays in one method costs no memory, once the compiler has seen it. */
class AllocationTest {
  @Test
  void leasesAreNotAllocated() throws Exception {
    assertThat(Jvm.run(Loops.class, "-Xbatch", "-XX:+UseSerialGC").lines())
        .contains("plain: 0", "use: 0", "hooked: 0")
        // JDK 17 sometimes removes only one of two nested leases.
        .containsAnyOf("nested: 0", Runtime.version().feature() < 21 ? "nested: 24" : "nested: 0");
  }

  /** Prints the fewest bytes for each loan that each loop reached. */
  public static final class Loops {
    private static final int LOANS = 20_000;
    private static final int MOST_ROUNDS = 200;

    private Loops() {}

    private interface Loop {
      void once() throws Exception;
    }

    public static void main(String[] args) throws Exception {
      ObjectPool<int[]> plain = Cistern.pool(() -> new int[1]);
      // The slow paths run first, as they do in a real program, and must not spoil the fast one.
      plain.resize(0, 1);
      for (int i = 0; i < 5_000; i++) {
        Lease<int[]> only = plain.borrow();
        plain.tryBorrow().ifPresent(Lease::close);
        only.close();
      }
      plain.resize(0, 2);
      measure("plain", () -> cycle(plain));
      measure("nested", () -> nest(plain));
      measure("use", () -> plain.use(counter -> counter));
      ObjectPool<int[]> hooked = Cistern.pool(new Hooked());
      measure("hooked", () -> cycle(hooked));
    }

    private static void cycle(ObjectPool<int[]> pool) throws InterruptedException {
      try (Lease<int[]> lease = pool.borrow()) {
        lease.get()[0]++;
      }
    }

    private static void nest(ObjectPool<int[]> pool) throws InterruptedException {
      try (Lease<int[]> outer = pool.borrow();
          Lease<int[]> inner = pool.borrow()) {
        outer.get()[0] += inner.get()[0];
      }
    }

    private static void measure(String name, Loop loop) throws Exception {
      ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
      long fewest = Long.MAX_VALUE;
      for (int round = 0; round < MOST_ROUNDS && fewest > 0; round++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int i = 0; i < LOANS; i++) {
          loop.once();
        }
        fewest = Math.min(fewest, (threads.getCurrentThreadAllocatedBytes() - before) / LOANS);
      }
      System.out.println(name + ": " + fewest);
    }

    private static final class Hooked implements PooledObjectFactory<int[]> {
      @Override
      public int[] makeObject() {
        return new int[1];
      }

      @Override
      public void activateObject(int[] counter) {
        counter[0] = 1;
      }

      @Override
      public boolean validateObject(int[] counter) {
        return counter[0] > 0;
      }

      @Override
      public void passivateObject(int[] counter) {
        counter[0] = 0;
      }
    }
  }
}
