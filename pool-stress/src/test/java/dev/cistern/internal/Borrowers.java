package dev.cistern.internal;

import dev.cistern.internal.Ledger.Item;
import dev.cistern.internal.lending.Slots;
import dev.cistern.pool.Lease;
import dev.cistern.pool.Lender;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolClosedException;
import dev.cistern.pool.PoolException;
import dev.cistern.pool.PoolExhaustedException;
import java.time.Duration;
import java.util.Deque;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Borrows and returns at random in every style. Any thread may end any loan or cancel any wait. */
@SuppressWarnings("FutureReturnValueIgnored") // Callbacks report to the ledger.
final class Borrowers {
  /** Enough loans in a row for a slot to stop being timed. */
  private static final int BURST = 200;

  /** How long the calling thread may wait. */
  enum Blocking {
    FREELY,
    BRIEFLY,
    NEVER
  }

  /** Ends a loan, by invalidating it if told that the object is broken. */
  private interface Ending extends Consumer<Boolean> {}

  private final Scene scene;
  private final Ledger ledger;
  private final Blocking blocking;
  private final Deque<Ending> loans = new ConcurrentLinkedDeque<>();
  private final Deque<CompletableFuture<?>> futures = new ConcurrentLinkedDeque<>();
  private volatile Lease<Item> endedLease;

  Borrowers(Scene scene, Blocking blocking) {
    this.scene = scene;
    this.ledger = scene.ledger;
    this.blocking = blocking;
  }

  void act(Random random) {
    Party party = scene.anyParty(random);
    try {
      act(party, party.lender.get(), random);
    } catch (VirtualMachineError e) {
      judge(party, e);
    }
  }

  private void act(Party party, Lender<Item> lender, Random random) {
    boolean mayBlock = blocking == Blocking.FREELY;
    Duration wait = drawWait(random);
    Duration block = mayBlock ? wait : Duration.ZERO;
    int action = random.nextInt(20);
    boolean blocks = action <= 3 || action == 8 || action == 9;
    switch (blocks && blocking == Blocking.NEVER ? 4 : action) {
      case 0, 1, 2 -> ask(party, () -> keep(party, lender.borrow(block)));
      case 3 -> ask(party, () -> lender.tryBorrow().ifPresent(lease -> keep(party, lease)));
      case 4, 5, 6 -> borrowAsync(party, lender, wait);
      case 7 -> useAsync(party, lender);
      case 8 -> ask(party, () -> borrowClassic(party, lender, block));
      case 9 -> ask(party, () -> burst(party, lender, block, random.nextInt(4) == 0 ? BURST : 3));
      case 10 -> cancel(random.nextBoolean() ? futures.pollFirst() : futures.pollLast());
      case 11 -> misuse(endedLease);
      case 12 -> {
        if (mayBlock) {
          ask(party, () -> use(party, lender, random.nextInt(4) == 0));
        }
      }
      default -> endOne(random);
    }
  }

  private static Duration drawWait(Random random) {
    return switch (random.nextInt(4)) {
      case 0 -> Duration.ZERO;
      case 1 -> Duration.ofNanos(random.nextInt(5_000_000));
      default -> Duration.ofHours(1);
    };
  }

  void endOne(Random random) {
    Ending loan = random.nextBoolean() ? loans.pollFirst() : loans.pollLast();
    if (loan != null) {
      loan.accept(random.nextInt(12) == 0);
    }
  }

  /** Cancels every asynchronous wait and ends every loan. */
  void finish() {
    while (!futures.isEmpty()) {
      cancel(futures.poll());
    }
    for (Ending loan = loans.poll(); loan != null; loan = loans.poll()) {
      loan.accept(false);
    }
  }

  private interface Request {
    void run() throws InterruptedException;
  }

  private void ask(Party party, Request request) {
    party.waiting.incrementAndGet();
    try {
      request.run();
    } catch (InterruptedException | RuntimeException | VirtualMachineError e) {
      judge(party, e);
    } finally {
      party.waiting.decrementAndGet();
    }
  }

  private void judge(Party party, Throwable failure) {
    boolean expected;
    if (failure instanceof PoolClosedException) {
      expected = scene.closing || party.closed;
    } else if (failure instanceof PoolExhaustedException) {
      expected = scene.config.maxWaiters().isPresent();
    } else if (failure instanceof CancellationException) {
      expected = true;
    } else if (failure instanceof IllegalStateException) {
      expected = ledger.maySeize && failure.getMessage().contains("destroyed the object");
    } else {
      expected =
          failure instanceof PoolException
              || failure instanceof InterruptedException
              || failure instanceof Mischief.Planted
              || Mischief.isPlantedError(failure);
    }
    if (!expected) {
      ledger.unexpected(failure);
    }
  }

  private void take(Party party, Item item) {
    ledger.lent(item);
    party.items.add(item);
    ledger.require(
        ledger.maySeize || party.items.size() <= party.quota.max(), "More loans than the quota");
    ledger.require(
        scene.kind != Scene.Kind.KEYED || item.key.equals(party.name), "Another key's object");
  }

  private void drop(Party party, Item item, boolean broken) {
    party.items.remove(item);
    ledger.returning(item, broken);
  }

  private void keep(Party party, Item item, Ending ending) {
    take(party, item);
    loans.add(
        broken -> {
          drop(party, item, broken);
          try {
            ending.accept(broken);
          } catch (VirtualMachineError e) {
            judge(party, e);
          }
        });
  }

  private void keep(Party party, Lease<Item> lease) {
    keep(
        party,
        lease.get(),
        broken -> {
          if (broken) {
            lease.invalidate();
          }
          lease.close();
          endedLease = lease;
        });
  }

  private void borrowClassic(Party party, Lender<Item> lender, Duration wait)
      throws InterruptedException {
    if (lender instanceof ObjectPool<Item> pool) {
      Item item = pool.borrowObject(wait);
      keep(
          party,
          item,
          broken -> {
            if (broken) {
              pool.invalidateObject(item);
            } else {
              pool.returnObject(item);
            }
          });
    }
  }

  private void burst(Party party, Lender<Item> lender, Duration wait, int count)
      throws InterruptedException {
    for (int i = 0; i < count; i++) {
      try (Lease<Item> lease = lender.borrow(wait)) {
        scene.sawUntimedLoan |= !Slots.isTimed(lease);
        Item item = lease.get();
        take(party, item);
        drop(party, item, false);
      }
    }
  }

  private void use(Party party, Lender<Item> lender, boolean fails) throws InterruptedException {
    lender.use(
        item -> {
          take(party, item);
          drop(party, item, fails);
          if (fails) {
            throw new Mischief.Planted();
          }
          return item;
        });
  }

  private void borrowAsync(Party party, Lender<Item> lender, Duration wait) {
    party.waiting.incrementAndGet();
    CompletableFuture<Lease<Item>> future = orFailed(() -> lender.borrowAsync(wait));
    futures.add(future);
    future.whenComplete(
        (lease, failure) -> {
          if (failure == null) {
            ask(party, () -> keep(party, lease));
          } else {
            judge(party, failure);
          }
          party.waiting.decrementAndGet();
        });
  }

  private void useAsync(Party party, Lender<Item> lender) {
    party.waiting.incrementAndGet();
    CompletableFuture<Void> waitIsOver = new CompletableFuture<>();
    waitIsOver.thenRun(party.waiting::decrementAndGet);
    CompletableFuture<Item> result =
        orFailed(
            () ->
                lender.useAsync(
                    item -> {
                      CompletableFuture<Item> work = new CompletableFuture<>();
                      keep(
                          party,
                          item,
                          broken -> {
                            if (broken) {
                              work.completeExceptionally(new Mischief.Planted());
                            } else {
                              work.complete(item);
                            }
                          });
                      waitIsOver.complete(null);
                      return work;
                    }));
    futures.add(result);
    result.whenComplete(
        (item, failure) -> {
          if (failure != null) {
            judge(party, failure);
          }
          waitIsOver.complete(null);
        });
  }

  private static <R> CompletableFuture<R> orFailed(Supplier<CompletableFuture<R>> request) {
    try {
      return request.get();
    } catch (VirtualMachineError e) {
      return CompletableFuture.failedFuture(e);
    }
  }

  private static void cancel(CompletableFuture<?> future) {
    if (future != null) {
      future.cancel(false);
    }
  }

  /** A lease that has ended must not reach whoever has its object now. */
  private void misuse(Lease<Item> lease) {
    if (lease == null) {
      return;
    }
    lease.close();
    lease.invalidate();
    try {
      lease.get();
      ledger.require(false, "An ended lease gave its object");
    } catch (IllegalStateException expected) {
      // As promised.
    }
  }
}
