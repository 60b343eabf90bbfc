package dev.cistern.bench.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.bench.strategy.Contender;
import dev.cistern.bench.strategy.Item;
import dev.cistern.bench.strategy.Option;
import dev.cistern.bench.strategy.PoolSpec;
import dev.cistern.bench.strategy.Strategy;
import dev.cistern.bench.strategy.Style;
import java.util.concurrent.Semaphore;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TurnsTest {
  /** A pool of one object that can tamper with it after each loan, given that loan's number. */
  private static final class Faulty implements Contender.Polling<Counters> {
    private final Semaphore free = new Semaphore(1);
    private final Counters counters = new Counters();
    private final ObjLongConsumer<Counters> afterLoan;
    private long loans;

    Faulty(ObjLongConsumer<Counters> afterLoan) {
      this.afterLoan = afterLoan;
    }

    @Override
    public Counters borrow() throws InterruptedException {
      free.acquire();
      return counters;
    }

    @Override
    public @Nullable Counters tryBorrow() {
      return free.tryAcquire() ? counters : null;
    }

    @Override
    public Item item(Counters handle) {
      return handle;
    }

    @Override
    public void release(Counters handle) {
      afterLoan.accept(handle, ++loans);
      free.release();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, Counters.COUNT - 1})
  void countsEachLoanThatMissesOneWriteOfTheLastHolder(int counter) throws Exception {
    // Every fifth, so that both threads get some.
    Faulty pool =
        new Faulty(
            (counters, loan) -> {
              if (loan % 5 == 0) {
                counters.set(counter, loan - 1);
              }
            });

    Turns.Tally tally = Turns.take(pool, turn -> turn <= 100);

    assertThat(tally).isEqualTo(new Turns.Tally(100, 20));
    assertThat(tally.stalePerMillion()).isEqualTo(200_000);
  }

  @ParameterizedTest
  @EnumSource(names = {"CISTERN", "COMMONS_POOL2"})
  void countsNoneInASoundPoolWindowAfterWindow(Strategy strategy) throws Exception {
    Contender<?> pool =
        strategy.open(PoolSpec.of(1, Style.LEASE, Option.NONE).withFactory(Counters::new));

    assertThat(Turns.take(pool, turn -> turn <= 50)).isEqualTo(new Turns.Tally(50, 0));
    assertThat(Turns.take(pool, turn -> turn <= 51)).isEqualTo(new Turns.Tally(51, 0));
    pool.close();
  }

  @Test
  void endsWhenTheOtherThreadFailsHoldingTheObject() {
    Faulty pool =
        new Faulty(
            (counters, loan) -> {
              if (loan == 2) {
                throw new IllegalStateException("broken");
              }
            });

    assertThatThrownBy(() -> Turns.take(pool, turn -> true)).hasRootCauseMessage("broken");
  }
}
