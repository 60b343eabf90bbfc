package dev.cistern;

import static dev.cistern.Waits.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.pool.KeyedObjectPool;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.Quota;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A class that uses a pool while it is being initialised, with one of its own lambdas. */
@Timeout(value = 20, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StaticInitialiserTest {
  private static final PoolConfig ONE = PoolConfig.builder().maxTotal(1).initialSize(1).build();

  private static final class WarmsUp {
    static final ObjectPool<Object> POOL = Cistern.pool(() -> new AtomicInteger(1));

    static {
      POOL.warmUp(2).join();
    }
  }

  private static final class Borrows {
    static final ObjectPool<Object> POOL = Cistern.pool(() -> new AtomicInteger(1), ONE);
    static final String SEEN;

    static {
      try {
        SEEN = POOL.use(object -> object + "b");
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
      POOL.close();
    }
  }

  private static final class BorrowsAsync {
    static final KeyedObjectPool<String, String> POOL =
        Cistern.keyedPool(key -> () -> key + "b", ONE, Quota.upTo(1));
    static final String SEEN =
        POOL.forKey("a")
            .useAsync(CompletableFuture::completedFuture)
            .thenApply(s -> s + "c")
            .join();
  }

  private static final class DoesNotWait {
    static final ObjectPool<String> POOL = Cistern.pool(() -> DoesNotWait.SET_LATER + "b");
    static final CompletableFuture<Void> WARM = POOL.warmUp(1);
    static final StringBuilder SET_LATER = new StringBuilder("a");
  }

  @Test
  void canWaitForAWarmUp() {
    try (ObjectPool<Object> pool = WarmsUp.POOL) {
      assertThat(pool.stats().idle()).isEqualTo(2);
    }
  }

  @Test
  void canBorrowAndClose() {
    assertThat(Borrows.SEEN).isEqualTo("1b");
    assertThat(Borrows.POOL.stats().destroyed()).isEqualTo(1);
  }

  @Test
  void canWaitForAnAsynchronousBorrow() {
    assertThat(BorrowsAsync.SEEN).isEqualTo("abc");
    BorrowsAsync.POOL.close();
  }

  @Test
  void factoryRunsAfterAnInitialiserThatDoesNotWait() throws InterruptedException {
    try (ObjectPool<String> pool = DoesNotWait.POOL) {
      resultOf(DoesNotWait.WARM);
      assertThat(pool.use(String::toString)).isEqualTo("ab");
    }
  }

  private static final class HasAFactoryFromElsewhere {
    static final ScriptedFactory FACTORY = new ScriptedFactory();

    static {
      try (ObjectPool<Thing> pool = Cistern.pool(FACTORY.forKey(null))) {
        pool.warmUp(1).join();
      }
    }
  }

  @Test
  void factoryFromAnotherFileStaysInTheBackground() {
    assertThat(HasAFactoryFromElsewhere.FACTORY.lastThreadName(Hook.MAKE)).contains("-worker-");
  }
}
