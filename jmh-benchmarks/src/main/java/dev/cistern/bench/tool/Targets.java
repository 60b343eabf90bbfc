package dev.cistern.bench.tool;

import static dev.cistern.bench.strategy.Strategy.BLOCKING_QUEUE;
import static dev.cistern.bench.strategy.Strategy.CISTERN;
import static dev.cistern.bench.strategy.Strategy.COMMONS_POOL2_TUNED;
import static dev.cistern.bench.strategy.Strategy.FAIR_SEMAPHORE;
import static dev.cistern.bench.strategy.Strategy.HIKARI_BAG;
import static dev.cistern.bench.strategy.Strategy.REACTOR_POOL;
import static dev.cistern.bench.strategy.Strategy.STORMPOT_TUNED;

import dev.cistern.bench.strategy.Strategy;
import java.util.List;

/**
 * The suite to run after changing the engine: the scenarios of the other suites in which Cistern
 * has a speed to keep, each with only the rivals that come close.
 */
final class Targets {
  private final List<Scenario> sources;

  private Targets(List<Scenario> sources) {
    this.sources = sources;
  }

  static List<Scenario> from(List<Scenario> sources) {
    return new Targets(sources).all();
  }

  private List<Scenario> all() {
    return List.of(
        target("solo", "core/solo", STORMPOT_TUNED, HIKARI_BAG, BLOCKING_QUEUE),
        target("pair", "core/pair", STORMPOT_TUNED, HIKARI_BAG),
        target("starved", "core/starved", STORMPOT_TUNED, HIKARI_BAG, BLOCKING_QUEUE),
        target("nested", "core/nested", STORMPOT_TUNED, HIKARI_BAG),
        target("large", "core/large", STORMPOT_TUNED, BLOCKING_QUEUE, FAIR_SEMAPHORE),
        target(
            "handoff",
            "core/handoff",
            STORMPOT_TUNED,
            HIKARI_BAG,
            BLOCKING_QUEUE,
            FAIR_SEMAPHORE,
            COMMONS_POOL2_TUNED),
        target("hooks", "features/hooks/all", STORMPOT_TUNED, HIKARI_BAG),
        target("validator", "features/hooks/validator", STORMPOT_TUNED, HIKARI_BAG),
        target("lifetime", "features/hooks/lifetime", STORMPOT_TUNED, REACTOR_POOL),
        target("try-full", "features/try/full"),
        target("async/queued", "features/async/queued"),
        target("async/one-object", "features/async/one-object"),
        target("async/slow-callback", "features/async/slow-callback"),
        target("virtual/short", "core/virtual", BLOCKING_QUEUE, FAIR_SEMAPHORE),
        target("virtual/yielding", "threads/yielding"),
        target("keys", "features/keyed/10000", COMMONS_POOL2_TUNED),
        target("timeouts", "features/shared/timeouts"),
        target("idle-pools", "jvm/idle-pools", COMMONS_POOL2_TUNED));
  }

  private Scenario target(String name, String source) {
    return sources.stream()
        .filter(scenario -> scenario.name().equals(source))
        .findAny()
        .orElseThrow()
        .named("targets/" + name);
  }

  private Scenario target(String name, String source, Strategy... rivals) {
    Strategy[] strategies = new Strategy[1 + rivals.length];
    strategies[0] = CISTERN;
    System.arraycopy(rivals, 0, strategies, 1, rivals.length);
    return target(name, source).preferring(strategies.length, strategies);
  }
}
