package dev.cistern.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.internal.pools.KeyedPool;
import dev.cistern.pool.PoolConfig;
import java.time.Duration;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Random operations on one thread, with background tasks delayed and reordered and a clock that
 * jumps. A seed repeats exactly, but for the jitter of lifetimes. As time stands still while the
 * pool is checked, no sweep can rescue a waiter that the engine has overlooked.
 */
@Timeout(value = 365, unit = TimeUnit.DAYS) // Each seed has its own.
class SimulationTest {
  private static final int ROUNDS = 25;
  private static final Duration LONGEST_BACK_OFF = Duration.ofMillis(100);

  private final AtomicInteger roundsWithUntimedSlots = new AtomicInteger();

  @ParameterizedTest
  @EnumSource
  void guaranteesHold(Scene.Kind kind) {
    Seeds.run(150, seed -> simulate(kind, seed, false));
    assertThat(roundsWithUntimedSlots).hasPositiveValue();
  }

  void simulate(Scene.Kind kind, long seed, boolean withAccidents) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    Accidents.stop();
    ManualBackground background = new ManualBackground();
    PoolConfig config = RandomConfig.draw(random).ticker(background::now).build();
    Scene scene = new Scene(kind, random, config, background, withAccidents);
    Borrowers borrowers =
        new Borrowers(scene, withAccidents ? Borrowers.Blocking.NEVER : Borrowers.Blocking.BRIEFLY);
    int lastRound = random.nextInt(2 * ROUNDS);
    for (int round = 0; round <= Math.min(lastRound, ROUNDS); round++) {
      scene.mischief.start(random.nextBoolean() ? 0 : random.nextInt(300));
      if (withAccidents) {
        Accidents.start(random.nextLong(), false);
      }
      int steps = random.nextInt(60);
      int shutdownAt = round == lastRound ? random.nextInt(steps + 1) : -1;
      for (int step = 0; step < steps; step++) {
        if (step == shutdownAt) {
          assertThat(scene.shutdown()).isNotCompletedExceptionally();
        }
        step(scene, borrowers, background, random);
        Thread.interrupted(); // Left by a hook that threw InterruptedException.
        if (!withAccidents) {
          background.repairIfNeeded(); // A borrow that does not wait would wait for that.
        }
        scene.ledger.assertClean();
      }
      scene.mischief.stop();
      Accidents.stop();
      assertAtRest(scene, background);
      roundsWithUntimedSlots.addAndGet(scene.sawUntimedLoan ? 1 : 0);
    }
    borrowers.finish();
    assertAtRest(scene, background);
    if (!scene.closing && config.minIdle() == 0 && !config.adaptive()) {
      assertIdlesOut(scene, background);
    }
    CompletableFuture<Void> done = scene.shutdown();
    assertAtRest(scene, background);
    assertThat(done).isCompleted();
    assertThat(scene.ledger.places()).isZero();
  }

  private static void step(
      Scene scene, Borrowers borrowers, ManualBackground background, Random random) {
    int choice = random.nextInt(100);
    if (choice < 55) {
      borrowers.act(random);
    } else if (choice < 88) {
      background.runOne(random);
    } else if (choice < 96) {
      background.jump(random.nextInt(random.nextInt(8) == 0 ? 1_500_000_000 : 6_000_000));
    } else {
      scene.manage();
    }
  }

  private static void assertAtRest(Scene scene, ManualBackground background) {
    background.runAll();
    if (scene.unrest().isPresent() && scene.pool.stats().creationFailures() > 0) {
      background.pass(LONGEST_BACK_OFF);
    }
    scene.ledger.assertClean();
    assertThat(scene.unrest()).isEmpty();
  }

  /** Left alone, a pool must shed every object and forget every key without a reservation. */
  private static void assertIdlesOut(Scene scene, ManualBackground background) {
    background.pass(Duration.ofSeconds(20));
    assertAtRest(scene, background);
    assertThat(scene.ledger.places()).as("objects left: %s", scene.pool.stats()).isZero();
    if (scene.pool instanceof KeyedPool<?, ?> keyed) {
      assertThat(keyed.statsByKey())
          .as("keys left")
          .hasSize((int) scene.parties.stream().filter(party -> party.reserved() > 0).count());
    }
  }
}
