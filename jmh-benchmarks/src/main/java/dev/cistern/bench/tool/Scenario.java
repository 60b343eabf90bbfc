package dev.cistern.bench.tool;

import dev.cistern.bench.strategy.Option;
import dev.cistern.bench.strategy.Strategy;
import dev.cistern.bench.strategy.Style;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * A benchmark method with its parameters.
 *
 * @param name a path such as {@code options/lease/hooks}, by which it is selected and reported
 * @param threads how many threads JMH runs the method on
 * @param strategies those that run unless the user names others
 * @param able all those that can run it
 */
record Scenario(
    String name,
    String about,
    Class<?> owner,
    String method,
    int threads,
    Map<String, String> params,
    List<Enum<?>> strategies,
    List<Enum<?>> able) {

  /** Returns a scenario that every strategy runs. */
  static Scenario of(String name, String about, Class<?> owner, String method, int threads) {
    List<Enum<?>> all = List.of(Strategy.values());
    return new Scenario(name, about, owner, method, threads, Map.of(), all, all);
  }

  Scenario named(String other) {
    return new Scenario(other, about, owner, method, threads, params, strategies, able);
  }

  Scenario with(String param, Object value) {
    Map<String, String> more = new HashMap<>(params);
    more.put(param, value.toString());
    return new Scenario(name, about, owner, method, threads, Map.copyOf(more), strategies, able);
  }

  /** Leaves out the strategies that lack the style or the option. */
  Scenario needing(Style style, Option option) {
    return keeping(other -> other instanceof Strategy pool && pool.supports(style, option));
  }

  /** Leaves out these strategies, which cannot run it. */
  Scenario without(Strategy... unable) {
    return keeping(other -> !List.<Enum<?>>of(unable).contains(other));
  }

  /** Runs at most so many of the candidates, the first that are able, unless others are named. */
  Scenario preferring(int most, Enum<?>... candidates) {
    List<Enum<?>> chosen =
        Arrays.<Enum<?>>stream(candidates).filter(able::contains).limit(most).toList();
    return new Scenario(name, about, owner, method, threads, params, chosen, able);
  }

  /** Compares the values of a benchmark's own {@code strategy} parameter. */
  Scenario between(Enum<?>[] values) {
    List<Enum<?>> all = List.of(values);
    return new Scenario(name, about, owner, method, threads, params, all, all);
  }

  /** Returns whether the selector is this name or a start of it; {@code *} is any one part. */
  boolean matches(String selector) {
    String[] wanted = selector.split("/", -1);
    String[] parts = name.split("/", -1);
    for (int i = 0; i < wanted.length; i++) {
      if (i == parts.length || !(wanted[i].equals("*") || wanted[i].equals(parts[i]))) {
        return false;
      }
    }
    return true;
  }

  private Scenario keeping(Predicate<Enum<?>> test) {
    return new Scenario(
        name,
        about,
        owner,
        method,
        threads,
        params,
        strategies.stream().filter(test).toList(),
        able.stream().filter(test).toList());
  }
}
