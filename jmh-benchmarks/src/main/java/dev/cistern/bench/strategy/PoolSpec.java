package dev.cistern.bench.strategy;

import dev.cistern.pool.PooledObjectFactory;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The pool that a scenario asks a strategy for.
 *
 * @param size the number of objects, for each key in a keyed pool; all are made before timing
 * @param keys the keys of a keyed pool
 * @param creation what making an object costs a strategy that does so while it is timed
 * @param virtualThreads whether the borrowers are virtual threads
 */
public record PoolSpec(
    int size,
    Style style,
    Option option,
    PooledObjectFactory<Item> factory,
    List<String> keys,
    Cost creation,
    boolean virtualThreads) {
  static final Duration MAX_WAIT = Duration.ofSeconds(30);
  static final Duration VALIDATE_AFTER_IDLE = Duration.ofSeconds(1);
  static final Duration LIFETIME = Duration.ofMinutes(30);
  static final Duration LEAK_THRESHOLD = Duration.ofMinutes(1);

  /** Returns a pool for platform threads, with one key and objects that cost nothing to make. */
  public static PoolSpec of(int size, Style style, Option option) {
    PooledObjectFactory<Item> factory =
        option.runsHooks() ? new Hooks() : option == Option.VALIDATOR ? new Validator() : Item::new;
    return new PoolSpec(size, style, option, factory, keys(1), Cost.NONE, false);
  }

  public PoolSpec withFactory(PooledObjectFactory<Item> other) {
    return new PoolSpec(size, style, option, other, keys, creation, virtualThreads);
  }

  public PoolSpec withKeys(int count) {
    return new PoolSpec(size, style, option, factory, keys(count), creation, virtualThreads);
  }

  public PoolSpec withCreation(Cost cost) {
    return new PoolSpec(size, style, option, factory, keys, cost, virtualThreads);
  }

  public PoolSpec forVirtualThreads() {
    return new PoolSpec(size, style, option, factory, keys, creation, true);
  }

  private static List<String> keys(int count) {
    return IntStream.range(0, count).mapToObj(i -> "tenant-" + i).toList();
  }
}
