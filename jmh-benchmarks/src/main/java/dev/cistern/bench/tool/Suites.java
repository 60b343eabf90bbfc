package dev.cistern.bench.tool;

import static dev.cistern.bench.strategy.Strategy.BLOCKING_QUEUE;
import static dev.cistern.bench.strategy.Strategy.CISTERN;
import static dev.cistern.bench.strategy.Strategy.COMMONS_POOL2;
import static dev.cistern.bench.strategy.Strategy.COMMONS_POOL2_FAIR;
import static dev.cistern.bench.strategy.Strategy.COMMONS_POOL2_TUNED;
import static dev.cistern.bench.strategy.Strategy.FAIR_SEMAPHORE;
import static dev.cistern.bench.strategy.Strategy.HIKARI_BAG;
import static dev.cistern.bench.strategy.Strategy.NO_POOL;
import static dev.cistern.bench.strategy.Strategy.REACTOR_POOL;
import static dev.cistern.bench.strategy.Strategy.STORMPOT_TUNED;

import dev.cistern.bench.report.Names;
import dev.cistern.bench.scenario.Bursts;
import dev.cistern.bench.scenario.Callbacks;
import dev.cistern.bench.scenario.Cycles;
import dev.cistern.bench.scenario.Exhaustion;
import dev.cistern.bench.scenario.HandOver;
import dev.cistern.bench.scenario.IdlePools;
import dev.cistern.bench.scenario.Idleness;
import dev.cistern.bench.scenario.Jdbc;
import dev.cistern.bench.scenario.Keys;
import dev.cistern.bench.scenario.Latency;
import dev.cistern.bench.scenario.ManyPools;
import dev.cistern.bench.scenario.MassTimeout;
import dev.cistern.bench.scenario.Sizing;
import dev.cistern.bench.scenario.SlowCallback;
import dev.cistern.bench.scenario.Staleness;
import dev.cistern.bench.scenario.VirtualThreads;
import dev.cistern.bench.strategy.AsyncStrategy;
import dev.cistern.bench.strategy.Cost;
import dev.cistern.bench.strategy.JdbcStrategy;
import dev.cistern.bench.strategy.Option;
import dev.cistern.bench.strategy.Strategy;
import dev.cistern.bench.strategy.Style;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Every scenario that the command knows. The first part of a scenario's name is its suite. */
final class Suites {
  static final String DEFAULT = "core";

  /** Cistern, then the rivals from the fastest in an uncontended cycle to the slowest. */
  private static final Strategy[] BY_SPEED = {
    CISTERN, STORMPOT_TUNED, HIKARI_BAG, BLOCKING_QUEUE, COMMONS_POOL2_TUNED, REACTOR_POOL
  };

  private Suites() {}

  static List<Scenario> all() {
    List<Scenario> sources =
        Stream.of(core(), features(), adaptive(), options(), sizes(), threads(), jvm(), jdbc())
            .flatMap(List::stream)
            .toList();
    return Stream.concat(sources.stream(), Targets.from(sources).stream()).toList();
  }

  /** Returns the user's own load, measured for throughput and for waits. */
  static List<Scenario> custom(int threads, int size, Cost hold, Cost creation) {
    return Stream.of(
            Scenario.of("custom/throughput", "Your load", Cycles.class, "starved", threads),
            Scenario.of("custom/wait", "The wait under your load", Latency.class, "tail", 1)
                .with("borrowers", threads))
        .map(scenario -> scenario.with("size", size).with("hold", hold).with("create", creation))
        .toList();
  }

  private static List<Scenario> core() {
    return List.of(
        Scenario.of("core/solo", "One thread borrows and returns", Cycles.class, "solo", 1),
        Scenario.of("core/pair", "Two threads borrow and return", Cycles.class, "pair", 2),
        Scenario.of("core/starved", "More threads than objects", Cycles.class, "starved", 16),
        Scenario.of("core/nested", "Each thread holds four objects", Cycles.class, "nested", 2),
        bursts("core/large"),
        Scenario.of(
            "core/handoff", "One thread borrows, another returns", HandOver.class, "handoff", 1),
        Scenario.of(
            "core/virtual", "A new virtual thread per borrow", VirtualThreads.class, "virtual", 1),
        Scenario.of("core/tail", "The wait when objects are scarce", Latency.class, "tail", 1),
        Scenario.of(
                "core/stale", "Two threads take turns on one object", Staleness.class, "stale", 1)
            .without(NO_POOL));
  }

  private static List<Scenario> features() {
    Strategy[] commons = {CISTERN, COMMONS_POOL2, COMMONS_POOL2_TUNED};
    List<Scenario> all = new ArrayList<>();
    for (int threads = 1; threads <= 2; threads++) {
      String load = threads == 1 ? "/solo" : "/pair";
      for (Style style : List.of(Style.LEASE, Style.USE, Style.ASYNC, Style.SHARED)) {
        all.add(
            cycle("features/" + Names.of(style) + load, threads, style, Option.NONE)
                .preferring(2, BY_SPEED));
      }
      for (Style style : List.of(Style.CLASSIC, Style.BRIDGE)) {
        all.add(
            cycle("features/" + Names.of(style) + load, threads, style, Option.NONE)
                .preferring(3, commons));
      }
    }
    all.addAll(hooks());
    all.addAll(slowPaths());
    for (int keys : List.of(10, 10_000)) {
      all.add(keyed("features/keyed/" + keys, keys, Option.NONE).preferring(3, commons));
    }
    return all;
  }

  private static List<Scenario> hooks() {
    return Stream.of(
            cycle("features/hooks/all", 1, Style.LEASE, Option.TEST_ON_BORROW),
            cycle("features/hooks/validator", 1, Style.LEASE, Option.VALIDATOR),
            cycle("features/hooks/lifetime", 1, Style.LEASE, Option.LIFETIME))
        .map(scenario -> scenario.preferring(3, BY_SPEED))
        .toList();
  }

  private static List<Scenario> slowPaths() {
    Scenario queued =
        async("features/async/queued", "1,000 borrows queue", Callbacks.class, "queued");
    return List.of(
        queued,
        queued.named("features/async/one-object").with("size", 1),
        async(
            "features/async/slow-callback",
            "The first callback blocks",
            SlowCallback.class,
            "delay"),
        Scenario.of(
                "features/try/full", "Refusals while all is lent", Exhaustion.class, "refused", 2)
            .without(NO_POOL, REACTOR_POOL, COMMONS_POOL2, COMMONS_POOL2_FAIR, COMMONS_POOL2_TUNED)
            .preferring(2, CISTERN, BLOCKING_QUEUE),
        Scenario.of(
                "features/shared/timeouts",
                "Tenants time out together after 1 s",
                MassTimeout.class,
                "timeOut",
                1)
            .between(MassTimeout.WithTenants.values()));
  }

  private static List<Scenario> adaptive() {
    return Stream.of(
            Scenario.of("adaptive/ramp", "A rising load of 50 ms jobs", Sizing.class, "ramp", 1),
            Scenario.of("adaptive/burst", "Fifty 2 ms jobs at once", Sizing.class, "burst", 1)
                .with("windowMillis", 1_000))
        .map(scenario -> scenario.between(Sizing.Growth.values()))
        .toList();
  }

  private static List<Scenario> options() {
    List<Scenario> all = new ArrayList<>();
    for (Style style : Style.values()) {
      for (Option option : Option.values()) {
        String name = "options/" + Names.of(style) + "/" + Names.of(option);
        Scenario scenario =
            style == Style.KEYED ? keyed(name, 10, option) : cycle(name, 2, style, option);
        // Under FIFO the order of the rivals is not known beforehand, so they all run.
        all.add(scenario.preferring(option == Option.FIFO ? BY_SPEED.length : 2, BY_SPEED));
      }
    }
    return all;
  }

  private static List<Scenario> sizes() {
    List<Scenario> all = new ArrayList<>();
    for (int size : List.of(1, 10, 100, 1_000, 10_000, 100_000)) {
      all.add(
          cycle("sizes/cycle/" + size, 1, Style.LEASE, Option.NONE)
              .with("size", size)
              .preferring(2, BY_SPEED));
    }
    for (int size : List.of(1_000, 10_000, 100_000)) {
      // HikariCP's bag scans from the start on every miss, and takes minutes to lend 100,000.
      all.add(
          bursts("sizes/bursts/" + size)
              .with("size", size)
              .preferring(3, CISTERN, STORMPOT_TUNED, BLOCKING_QUEUE));
    }
    return all;
  }

  private static List<Scenario> threads() {
    Stream<Scenario> platform =
        IntStream.of(1, 2, 4, 16, 64, 256)
            .mapToObj(
                threads ->
                    Scenario.of(
                            "threads/" + threads,
                            "Platform threads",
                            Cycles.class,
                            "starved",
                            threads)
                        .with("size", 16));
    Scenario virtual =
        Scenario.of(
            "threads/virtual",
            "100,000 virtual threads wait together",
            VirtualThreads.class,
            "swarm",
            1);
    Scenario yielding =
        Scenario.of(
                "threads/yielding",
                "1,000 virtual threads yield in each loan",
                VirtualThreads.class,
                "yielding",
                1)
            .preferring(3, CISTERN, BLOCKING_QUEUE, FAIR_SEMAPHORE);
    return Stream.concat(
            Stream.concat(platform, Stream.of(virtual)).map(one -> one.preferring(4, BY_SPEED)),
            Stream.of(yielding))
        .toList();
  }

  private static List<Scenario> jvm() {
    return List.of(
        Scenario.of("jvm/mixed", "Four pools with different factories", ManyPools.class, "mixed", 2)
            .needing(Style.LEASE, Option.HOOKS)
            .preferring(3, BY_SPEED),
        Scenario.of("jvm/escaping", "A lease that escapes", Cycles.class, "escaping", 2)
            .preferring(3, BY_SPEED),
        Scenario.of("jvm/idle", "A pool that nobody uses", Idleness.class, "idle", 1)
            .preferring(3, CISTERN, STORMPOT_TUNED, NO_POOL),
        Scenario.of(
                "jvm/idle-pools", "Many pools that nobody uses", IdlePools.class, "footprint", 1)
            .preferring(4, CISTERN, COMMONS_POOL2_TUNED, REACTOR_POOL, NO_POOL));
  }

  private static List<Scenario> jdbc() {
    return Stream.of(
            Scenario.of("jdbc/connection", "Get and close a connection", Jdbc.class, "connect", 2),
            Scenario.of("jdbc/query", "Run a prepared SELECT 1", Jdbc.class, "query", 2),
            Scenario.of(
                    "jdbc/starved",
                    "That query, with too few connections",
                    Jdbc.class,
                    "compete",
                    16)
                .with("size", 4))
        .map(scenario -> scenario.between(JdbcStrategy.values()))
        .toList();
  }

  private static Scenario cycle(String name, int threads, Style style, Option option) {
    return Scenario.of(
            name, "Borrow and return", Cycles.class, threads == 1 ? "solo" : "pair", threads)
        .with("style", style)
        .with("option", option)
        .needing(style, option);
  }

  private static Scenario async(String name, String about, Class<?> owner, String method) {
    return Scenario.of(name, about, owner, method, 1)
        .between(AsyncStrategy.values())
        .preferring(
            3,
            AsyncStrategy.CISTERN,
            AsyncStrategy.REACTOR_POOL,
            AsyncStrategy.REACTOR_POOL_ELASTIC);
  }

  private static Scenario keyed(String name, int keys, Option option) {
    return Scenario.of(name, "A random key for each borrow", Keys.class, "keyed", 2)
        .with("keys", keys)
        .with("option", option)
        .needing(Style.KEYED, option);
  }

  private static Scenario bursts(String name) {
    return Scenario.of(name, "Most objects lent, returned in bursts", Bursts.class, "large", 2);
  }
}
