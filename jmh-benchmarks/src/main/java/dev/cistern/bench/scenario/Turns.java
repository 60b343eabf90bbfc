package dev.cistern.bench.scenario;

import dev.cistern.bench.strategy.Contender;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Two threads that take turns on a pool's one object, and count the loans in which it does not show
 * what the last holder wrote.
 *
 * <p>Only the pool may order their writes. So they signal in opaque mode, which orders nothing, and
 * a holder signals before it writes. The other thread is then already asking for the object when it
 * comes back, which is when a late write would show.
 */
final class Turns<H> {
  private static final int SPINS_BEFORE_YIELDING = 1_000;

  private final Contender<H> pool;
  private final LongPredicate goesOn;
  private final AtomicLong begun = new AtomicLong();
  private final AtomicBoolean over = new AtomicBoolean();

  /** What the threads saw. The first loan of all is not a hand-over. */
  record Tally(long handOvers, long stale) {
    double stalePerMillion() {
      return 1e6 * stale / handOvers;
    }
  }

  private Turns(Contender<H> pool, LongPredicate goesOn) {
    this.pool = pool;
    this.goesOn = goesOn;
  }

  /**
   * Takes turns on this thread and a new one.
   *
   * @param pool has one object, a {@link Counters}
   * @param goesOn says whether to take the turn of that number, from 0
   */
  static <H> Tally take(Contender<H> pool, LongPredicate goesOn) throws Exception {
    Turns<H> turns = new Turns<>(pool, goesOn);
    FutureTask<Long> odd = new FutureTask<>(() -> turns.countStale(1));
    new Thread(odd, "odd-turns").start();
    long stale = turns.countStale(0) + odd.get();
    return new Tally(turns.begun.get() - 1, stale);
  }

  private long countStale(long firstTurn) throws Exception {
    long stale = 0;
    try {
      for (long turn = firstTurn; awaitTurn(turn) && goesOn.test(turn); turn += 2) {
        H handle = borrowAtOnce();
        if (handle == null) {
          break;
        }
        begun.setOpaque(turn + 1);
        Counters counters = (Counters) pool.item(handle);
        if (!counters.allShow(turn) && turn > 0) {
          stale++;
        }
        counters.setAll(turn + 1);
        pool.release(handle);
      }
    } finally {
      over.setOpaque(true);
    }
    return stale;
  }

  private boolean awaitTurn(long turn) {
    for (int spins = 0; begun.getOpaque() != turn; spins++) {
      if (over.getOpaque()) {
        return false;
      }
      pause(spins);
    }
    return true;
  }

  /**
   * Polls where the pool can, because waking a parked thread orders memory and would hide a fault.
   * Returns null if the other thread failed while it held the object.
   */
  private @Nullable H borrowAtOnce() throws Exception {
    if (!(pool instanceof Contender.Polling<H> polling)) {
      return pool.borrow();
    }
    for (int spins = 0; !over.getOpaque(); spins++) {
      H handle = polling.tryBorrow();
      if (handle != null) {
        return handle;
      }
      pause(spins);
    }
    return null;
  }

  @SuppressWarnings("ThreadPriorityCheck") // Only speed depends on the scheduler.
  private static void pause(int spins) {
    if (spins < SPINS_BEFORE_YIELDING) {
      Thread.onSpinWait();
    } else {
      Thread.yield(); // The other thread may need this core.
    }
  }
}
