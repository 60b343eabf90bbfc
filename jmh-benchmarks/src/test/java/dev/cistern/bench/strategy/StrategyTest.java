package dev.cistern.bench.strategy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.pool.PooledObjectFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.openjdk.jmh.infra.Blackhole;

/** A comparison is fair only if every strategy does the same work. */
class StrategyTest {
  private static final int SIZE = 4;
  private static final Blackhole SINK =
      new Blackhole(
          "Today's password is swordfish. I understand instantiating Blackholes directly is"
              + " dangerous.");

  private static final class Recorder implements PooledObjectFactory<Item> {
    final AtomicInteger made = new AtomicInteger();
    final Queue<String> hooks = new ConcurrentLinkedQueue<>();

    @Override
    public Item makeObject() {
      made.incrementAndGet();
      return new Item();
    }

    @Override
    public void activateObject(Item item) {
      hooks.add("activate");
    }

    @Override
    public boolean validateObject(Item item) {
      return hooks.add("validate");
    }

    @Override
    public void passivateObject(Item item) {
      hooks.add("passivate");
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NO_POOL")
  void startsFullAndReusesItsObjectsInEveryStyleWithEveryOption(Strategy strategy)
      throws Exception {
    for (Style style : Style.values()) {
      for (Option option : Option.values()) {
        if (strategy.supports(style, option)) {
          Recorder factory = new Recorder();
          Contender<?> pool = strategy.open(PoolSpec.of(SIZE, style, option).withFactory(factory));
          assertThat(factory.made).as("%s %s at the start", style, option).hasValue(SIZE);
          assertThat(holdAll(pool)).as("%s %s", style, option).doesNotHaveDuplicates();
          for (int i = 0; i <= SIZE; i++) {
            pool.cycle(Cost.NONE, SINK);
          }
          assertThat(factory.made).as("%s %s at the end", style, option).hasValue(SIZE);
          pool.close();
        }
      }
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NO_POOL")
  void runsTheSameHooksAsEveryOther(Strategy strategy) throws Exception {
    for (Style style : Style.values()) {
      if (strategy.supports(style, Option.TEST_ON_BORROW)) {
        Recorder factory = new Recorder();
        Contender<?> pool =
            strategy.open(PoolSpec.of(1, style, Option.TEST_ON_BORROW).withFactory(factory));
        factory.hooks.clear();
        pool.cycle(Cost.NONE, SINK);
        assertThat(factory.hooks)
            .as("%s", style)
            .containsExactly("activate", "validate", "passivate");
        pool.close();
      }
    }
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "NO_POOL|REACTOR_POOL|COMMONS.*")
  void pollingFindsNothingWhileAllIsLent(Strategy strategy) throws Exception {
    Contender.Polling<?> pool =
        (Contender.Polling<?>) strategy.open(PoolSpec.of(1, Style.LEASE, Option.NONE));
    pool.borrow();

    assertThat(pool.tryBorrow()).isNull();
  }

  @Test
  void refusesWhatAPoolCannotDo() {
    assertThatThrownBy(() -> Strategy.STORMPOT.open(PoolSpec.of(1, Style.ASYNC, Option.NONE)))
        .hasMessage("STORMPOT has no style ASYNC with option NONE");
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0",
    "0ms, 0",
    "short, short",
    "200ns, 200ns",
    "50 µs, 50us",
    "1.5MS, 1500us",
    "sleep:2ms, sleep:2ms",
    "1s, 1000ms"
  })
  void readsTimesAsPeopleTypeThem(String typed, String canonical) {
    assertThat(Cost.parse(typed)).hasToString(canonical).isEqualTo(Cost.parse(canonical));
  }

  private static <H> List<Item> holdAll(Contender<H> pool) throws Exception {
    List<H> handles = new ArrayList<>();
    for (int i = 0; i < SIZE; i++) {
      handles.add(pool.borrow());
    }
    List<Item> items = handles.stream().map(pool::item).toList();
    for (H handle : handles) {
      pool.release(handle);
    }
    return items;
  }
}
