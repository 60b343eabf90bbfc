package dev.cistern.internal;

import static dev.cistern.pool.Fairness.BOUNDED;
import static dev.cistern.pool.Fairness.FIFO;

import dev.cistern.internal.pools.KeyedPool;
import dev.cistern.internal.pools.PlainPool;
import dev.cistern.pool.Lease;
import dev.cistern.pool.Lender;
import dev.cistern.pool.Quota;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** Small races for Lincheck's model checker. A borrower that stays parked fails as a hang. */
@SuppressWarnings("FutureReturnValueIgnored") // The stage hears of every outcome that matters.
enum Race {
  TWO_BORROWERS {
    @Override
    void prepare(Stage stage) throws InterruptedException {
      Lender<Object> pool = stage.plain(BOUNDED);
      stage.warm(pool);
      Stage.Part borrow = () -> pool.tryBorrow().ifPresent(stage::use);
      stage.cast(borrow, borrow);
    }
  },
  TWO_BLOCKING_BORROWERS_WITH_HOOKS {
    @Override
    void prepare(Stage stage) throws InterruptedException {
      Lender<Object> pool = stage.hooked();
      stage.warm(pool);
      Stage.Part borrow = () -> stage.use(pool.borrow());
      stage.cast(borrow, borrow);
    }
  },
  CLOSE_AGAINST_INVALIDATE_AND_A_BORROWER {
    @Override
    int threads() {
      return 3;
    }

    @Override
    void prepare(Stage stage) throws InterruptedException {
      Lender<Object> pool = stage.plain(BOUNDED);
      Lease<Object> lease = stage.lend(pool);
      stage.cast(lease::close, lease::invalidate, () -> stage.use(pool.borrow()));
    }
  },
  INVALIDATE_AGAINST_ASYNC_WAIT {
    @Override
    void prepare(Stage stage) throws InterruptedException {
      Lender<Object> pool = stage.plain(BOUNDED);
      expectServed(stage, pool, stage.lend(pool)::invalidate);
    }
  },
  RETURN_AGAINST_ASYNC_WAIT {
    @Override
    void prepare(Stage stage) throws InterruptedException {
      Lender<Object> pool = stage.plain(BOUNDED);
      expectServed(stage, pool, stage.lend(pool)::close);
    }
  },
  UNLISTED_RETURN_AGAINST_WAIT {
    @Override
    void prepare(Stage stage) throws InterruptedException {
      PlainPool<Object> pool = stage.plain(BOUNDED);
      Lease<Object> lease = stage.lend(pool);
      stage.require(pool.lane.takeIdle(true) == null, Stage.TWO_HOLDERS); // As any miss does.
      expectServed(stage, pool, lease::close);
    }
  },
  RETURN_AND_OVERTAKE_AGAINST_BLOCKING_WAIT {
    @Override
    void prepare(Stage stage) throws InterruptedException {
      Lender<Object> pool = stage.plain(BOUNDED);
      Lease<Object> lease = stage.lend(pool);
      stage.cast(
          () -> {
            lease.close();
            stage.use(pool.borrow());
          },
          () -> stage.use(pool.borrow()));
    }
  },
  RETURN_AGAINST_FIFO_WAIT {
    @Override
    void prepare(Stage stage) throws InterruptedException {
      Lender<Object> pool = stage.plain(FIFO);
      stage.cast(stage.lend(pool)::close, () -> stage.use(pool.borrow()));
    }
  },
  RETURN_AGAINST_ANOTHER_KEYS_WAIT {
    @Override
    void prepare(Stage stage) throws InterruptedException {
      KeyedPool<String, Object> pool = stage.keyed();
      expectServed(stage, pool.forKey("b"), stage.lend(pool.forKey("a"))::close);
    }
  },
  RETURN_AGAINST_ANOTHER_TENANTS_WAIT {
    @Override
    void prepare(Stage stage) throws InterruptedException {
      PlainPool<Object> pool = stage.plain(BOUNDED);
      expectServed(stage, pool.share("tenant", Quota.upTo(1)), stage.lend(pool)::close);
    }
  },
  RETURN_AGAINST_CANCEL {
    @Override
    void prepare(Stage stage) throws InterruptedException {
      Lender<Object> pool = stage.plain(BOUNDED);
      Lease<Object> lease = stage.lend(pool);
      CompletableFuture<Lease<Object>> first = pool.borrowAsync();
      first.thenAccept(stage::use);
      CompletableFuture<Void> second = pool.borrowAsync().thenAccept(stage::use);
      stage.cast(lease::close, () -> first.cancel(false));
      stage.expect(second::isDone, Stage.LOST_WAKE_UP);
    }
  },
  RETURN_AGAINST_SHUTDOWN {
    @Override
    void prepare(Stage stage) throws InterruptedException {
      PlainPool<Object> pool = stage.plain(BOUNDED);
      stage.cast(stage.lend(pool)::close, pool::shutdown);
      stage.expect(() -> stage.live() == 0, "An object outlived the shutdown");
    }
  };

  abstract void prepare(Stage stage) throws InterruptedException;

  int threads() {
    return 2;
  }

  private static void expectServed(Stage stage, Lender<Object> lender, Stage.Part release) {
    AtomicBoolean served = new AtomicBoolean();
    stage.cast(
        release, () -> lender.borrowAsync().thenAccept(stage::use).thenRun(() -> served.set(true)));
    stage.expect(served::get, Stage.LOST_WAKE_UP);
  }
}
