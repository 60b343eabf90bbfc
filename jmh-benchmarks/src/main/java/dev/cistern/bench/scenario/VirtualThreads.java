package dev.cistern.bench.scenario;

import static dev.cistern.bench.scenario.Fixture.HOLD;
import static dev.cistern.bench.scenario.Fixture.POOL;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.infra.Blackhole;

/** Borrowers that are virtual threads. */
public class VirtualThreads extends Defaults {
  /** Why these benchmarks cannot run on an older JDK. */
  public static final String REQUIREMENT = "virtual threads need JDK 21 or newer";

  private static final int BATCH = 1_000;
  private static final int LOANS_EACH = 50;
  private static final int SWARM = 100_000;

  /** Returns whether this JDK has virtual threads. */
  public static boolean available() {
    return Runtime.version().feature() >= 21;
  }

  private interface Task {
    void run() throws Exception;
  }

  /** The pool, and the source of the threads. */
  public static class Carriers extends AnyPool {
    @Param("16")
    public int size;

    private ThreadFactory threads;

    @Setup
    public void open() throws Exception {
      if (!available()) {
        throw new UnsupportedOperationException("Skipped: " + REQUIREMENT);
      }
      // By reflection, because the project compiles for Java 17.
      Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
      threads =
          (ThreadFactory)
              Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder);
      install(spec(size).forVirtualThreads(), "0");
    }

    private void runAll(int count, Task task, Task onceStarted) throws Exception {
      CountDownLatch done = new CountDownLatch(count);
      AtomicReference<Exception> failure = new AtomicReference<>();
      Runnable guarded =
          () -> {
            try {
              task.run();
            } catch (Exception e) {
              failure.set(e);
            } finally {
              done.countDown();
            }
          };
      for (int i = 0; i < count; i++) {
        threads.newThread(guarded).start();
      }
      onceStarted.run();
      done.await();
      Exception thrown = failure.get();
      if (thrown != null) {
        throw thrown;
      }
    }
  }

  /** A new thread for every borrow. */
  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void virtual(Carriers pool, Blackhole sink) throws Exception {
    pool.runAll(BATCH, () -> POOL.cycle(HOLD, sink), () -> {});
  }

  /** Each thread gives up its carrier during a loan, as for I/O, so most of them are waiting. */
  @Benchmark
  @OperationsPerInvocation(BATCH * LOANS_EACH)
  @SuppressWarnings("ThreadPriorityCheck") // Yielding is the load.
  public void yielding(Carriers pool, Blackhole sink) throws Exception {
    Task borrower =
        () -> {
          for (int i = 0; i < LOANS_EACH; i++) {
            Object handle = POOL.borrow();
            sink.consume(POOL.item(handle));
            Thread.yield();
            POOL.release(handle);
          }
        };
    pool.runAll(BATCH, borrower, () -> {});
  }

  /** Every object is out until the last thread has started, so they all wait at the same time. */
  @Benchmark
  @OperationsPerInvocation(SWARM)
  public void swarm(Carriers pool, Blackhole sink) throws Exception {
    AllLent lent = new AllLent(pool.size);
    pool.runAll(SWARM, () -> POOL.cycle(HOLD, sink), lent::release);
  }
}
