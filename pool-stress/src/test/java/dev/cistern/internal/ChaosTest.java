package dev.cistern.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.internal.lending.LaneLender;
import dev.cistern.internal.runtime.SharedBackground;
import dev.cistern.pool.PoolConfig;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Random operations on real threads and the real clock, in rounds. When a round ends, borrowers
 * keep what they hold and go on waiting, hooks behave, and the pool must come to rest. A seed fixes
 * the settings and the choices, but not the schedule.
 */
@Timeout(value = 365, unit = TimeUnit.DAYS) // Each seed has its own.
class ChaosTest {
  private static final int ROUNDS = 4;
  private static final int ACTIONS_PER_ROUND = 200;

  /** Only a failing test waits for this long. */
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final AtomicInteger roundsWithUntimedSlots = new AtomicInteger();

  @ParameterizedTest
  @EnumSource
  void guaranteesHold(Scene.Kind kind) {
    Seeds.run(12, seed -> play(kind, seed, false));
    assertThat(roundsWithUntimedSlots).hasPositiveValue();
  }

  void play(Scene.Kind kind, long seed, boolean withAccidents) {
    Accidents.stop();
    Random random = new Random(new SplittableRandom(seed).nextLong());
    String name = "chaos-" + kind + "-" + seed;
    PoolConfig config = RandomConfig.draw(random).name(name).build();
    Scene scene = new Scene(kind, random, config, SharedBackground::new, withAccidents);
    Borrowers borrowers = new Borrowers(scene, Borrowers.Blocking.FREELY);
    List<Thread> threads = new ArrayList<>();
    for (int round = 1; round <= ROUNDS; round++) {
      if (withAccidents) {
        Accidents.start(random.nextLong(), true);
      }
      playRound(scene, borrowers, threads, random, round == ROUNDS);
      await(scene, scene::unrest);
    }
    CompletableFuture<Void> done = scene.shutdown();
    await(
        scene,
        () -> {
          borrowers.finish();
          return done.isDone() ? scene.unrest() : Optional.of("The shutdown does not end");
        });
    assertThat(scene.ledger.places()).isZero();
    await(
        scene,
        () ->
            Thread.getAllStackTraces().keySet().stream()
                .filter(
                    thread -> threads.contains(thread) || thread.getName().startsWith(name + "-"))
                .map(thread -> thread + " is still running")
                .findFirst());
  }

  private void playRound(
      Scene scene, Borrowers borrowers, List<Thread> threads, Random random, boolean shutsDown) {
    scene.mischief.start(random.nextBoolean() ? 0 : 1 << random.nextInt(8));
    AtomicBoolean over = new AtomicBoolean();
    AtomicInteger actions = new AtomicInteger();
    for (int i = 2 + random.nextInt(4); i > 0; i--) {
      Random own = new Random(random.nextLong());
      start(
          scene,
          threads,
          () -> {
            while (!over.get() && actions.incrementAndGet() < 10 * ACTIONS_PER_ROUND) {
              borrowers.act(own);
            }
          });
    }
    // This thread runs no hooks, which might hang, and keeps the others from all waiting for ever.
    int steps = 10 + random.nextInt(30);
    int shutdownAt = shutsDown ? random.nextInt(2 * steps) : -1;
    for (int step = 0; step < steps; step++) {
      LockSupport.parkNanos(random.nextInt(400_000));
      Random own = new Random(random.nextLong());
      switch (random.nextInt(4)) {
        case 0 -> scene.manage();
        case 1 -> start(scene, threads, () -> borrowers.endOne(own));
        default -> threads.get(random.nextInt(threads.size())).interrupt();
      }
      if (step == shutdownAt) {
        assertThat(scene.shutdown()).isNotCompletedExceptionally();
      }
    }
    over.set(true);
    scene.mischief.stop();
    Accidents.stop();
    roundsWithUntimedSlots.addAndGet(scene.sawUntimedLoan ? 1 : 0);
    await(
        scene,
        () ->
            threads.stream()
                .filter(thread -> thread.isAlive() && !isWaitingToBorrow(thread))
                .map(thread -> thread + " neither ends nor waits for an object")
                .findFirst());
    threads.removeIf(thread -> !thread.isAlive());
  }

  private static boolean isWaitingToBorrow(Thread thread) {
    return LockSupport.getBlocker(thread) instanceof LaneLender;
  }

  private static void start(Scene scene, List<Thread> threads, Runnable work) {
    Thread thread = new Thread(work);
    thread.setDaemon(true);
    thread.setUncaughtExceptionHandler((unused, thrown) -> scene.ledger.unexpected(thrown));
    threads.add(thread);
    thread.start();
  }

  private static void await(Scene scene, Supplier<Optional<String>> complaint) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Optional<String> last = complaint.get();
    while (last.isPresent() && System.nanoTime() - deadline < 0) {
      scene.ledger.assertClean();
      LockSupport.parkNanos(500_000);
      last = complaint.get();
    }
    scene.ledger.assertClean();
    assertThat(last).isEmpty();
  }
}
