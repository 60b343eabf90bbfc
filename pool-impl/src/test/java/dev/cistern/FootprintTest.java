package dev.cistern;

import static dev.cistern.Waits.collectGarbageUntil;
import static dev.cistern.Waits.eventually;
import static dev.cistern.Waits.resultOf;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.pool.Lease;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PoolTimeoutException;
import dev.cistern.pool.PooledObjectFactory;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a pool keeps alive, and what it lets go. */
class FootprintTest extends PoolFixture {
  /** Returns the heap in use after a collection. */
  static long liveBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }

  @Test
  void memoryFollowsUseNotTheCap() {
    config.maxTotal(Integer.MAX_VALUE);
    long before = liveBytes();
    cycle(openPool(), 3);
    assertThat(liveBytes() - before).isLessThan(4 << 20);
  }

  @Test
  void memoryStaysFlatWhenOneThreadBorrowsAndAnotherReturns() {
    int batch = 1000;
    config.maxTotal(batch);
    try (ObjectPool<Object> pool = Cistern.pool(Object::new, config.build())) {
      resultOf(pool.warmUp(batch));
      long before = liveBytes();
      ExecutorService returner = Executors.newSingleThreadExecutor();
      try {
        for (int round = 0; round < 1000; round++) {
          List<Lease<Object>> leases =
              Stream.generate(() -> pool.tryBorrow().orElseThrow()).limit(batch).toList();
          resultOf(returner.submit(() -> leases.forEach(Lease::close)));
        }
        assertThat(liveBytes() - before).isLessThan(4 << 20);
      } finally {
        returner.shutdown();
      }
      assertThat(pool.stats().loans()).isEqualTo(1_000_000);
    }
  }

  @Test
  void destroyedObjectIsNotKeptAliveByThePoolOrAnOldLease() {
    try (ObjectPool<Object> pool = Cistern.pool(Object::new, config.build())) {
      Lease<Object> lease = resultOf(pool.borrowAsync());
      WeakReference<Object> object = new WeakReference<>(lease.get());
      lease.invalidate();
      collectGarbageUntil(() -> assertThat(object.refersTo(null)).isTrue());
      lease.close();
    }
  }

  @Test
  void closedPoolLetsItsClassLoaderGo() throws Exception {
    WeakReference<ClassLoader> loader = runInThrowawayLoader();
    collectGarbageUntil(() -> assertThat(loader.refersTo(null)).isTrue());
  }

  private static WeakReference<ClassLoader> runInThrowawayLoader() throws Exception {
    URL[] path =
        Stream.of(Cistern.class, Lease.class, Application.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    try (URLClassLoader loader = new URLClassLoader(path, ClassLoader.getPlatformClassLoader())) {
      Class<?> application = loader.loadClass(Application.class.getName());
      assertThat(application).isNotSameAs(Application.class);
      application.getMethod("main", String[].class).invoke(null, (Object) new String[] {"close"});
      // The pool's threads load classes as they wind down, which a closed loader would refuse.
      eventually(
          () ->
              assertThat(Thread.getAllStackTraces().keySet())
                  .noneMatch(
                      thread ->
                          thread.getContextClassLoader() == loader
                              || thread.getName().startsWith(Application.POOL_NAME)));
      return new WeakReference<>(loader);
    }
  }

  @Test
  void unclosedPoolDoesNotKeepTheJvmAlive() throws Exception {
    assertThat(Jvm.run(Application.class)).isEmpty();
  }

  /** Uses a pool on the calling thread, and closes it only if given an argument. */
  public static final class Application {
    static final String POOL_NAME = "application";

    private Application() {}

    public static void main(String[] args) throws InterruptedException {
      boolean closes = args.length > 0;
      ObjectPool<Object> pool =
          Cistern.pool(
              Object::new, PoolConfig.builder().name(POOL_NAME).minIdle(1).jmx(closes).build());
      for (int i = 0; i < 500; i++) {
        pool.borrow().close();
      }
      if (closes) {
        pool.close();
      }
    }
  }

  @Test
  void idlePoolsShareAFewThreadsThatEndWithTheLastPool() throws Exception {
    assertThat(Jvm.run(ManyPools.class)).isEmpty();
  }

  @Test
  void unreachablePoolIsCollectedUnlessSomebodyIsWaiting() {
    CompletableFuture<Throwable> failure = new CompletableFuture<>();
    WeakReference<?> factoryOfPool = abandonPoolWithAWaiter(failure);
    System.gc();
    ticker.jump(ofSeconds(30));
    assertThat(resultOf(failure)).isInstanceOf(PoolTimeoutException.class);
    collectGarbageUntil(() -> assertThat(factoryOfPool.refersTo(null)).isTrue());
  }

  private WeakReference<?> abandonPoolWithAWaiter(CompletableFuture<Throwable> failure) {
    PooledObjectFactory<Thing> own = new ScriptedFactory().forKey(null);
    ObjectPool<Thing> pool = Cistern.pool(own, config.maxTotal(1).build());
    resultOf(pool.borrowAsync());
    var unused = pool.borrowAsync().handle((lease, thrown) -> failure.complete(thrown));
    return new WeakReference<>(own);
  }

  /** Prints whatever is wrong. */
  public static final class ManyPools {
    private ManyPools() {}

    public static void main(String[] args) throws InterruptedException {
      List<ObjectPool<Object>> pools = new ArrayList<>();
      for (int i = 0; i < 1000; i++) {
        pools.add(Cistern.pool(Object::new));
        pools.get(i).borrow().close();
      }
      eventually(() -> assertThat(Waits.threadsOf("cistern")).isNotEmpty().hasSizeLessThan(10));
      assertThat(Waits.threadsOf("cistern")).allMatch(Thread::isDaemon);
      pools.forEach(ObjectPool::close);
      eventually(() -> assertThat(Waits.threadsOf("cistern")).isEmpty());
    }
  }
}
