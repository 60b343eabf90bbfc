package dev.cistern.bench.strategy;

import static dev.cistern.bench.strategy.Option.FIFO;
import static dev.cistern.bench.strategy.Option.LEAKS;
import static dev.cistern.bench.strategy.Option.LIFETIME;
import static dev.cistern.bench.strategy.Option.METRICS;
import static dev.cistern.bench.strategy.Option.VALIDATOR;
import static dev.cistern.bench.strategy.Style.ASYNC;
import static dev.cistern.bench.strategy.Style.BRIDGE;
import static dev.cistern.bench.strategy.Style.CLASSIC;
import static dev.cistern.bench.strategy.Style.KEYED;

import java.util.Set;

/**
 * A pool with its settings. Each constant lists the styles and options that it has beyond those
 * that a caller can add to any pool: leases, functions, a tenant's limit, hooks and validation.
 */
@SuppressWarnings("ImmutableEnumChecker") // The openers are stateless and the sets unmodifiable.
public enum Strategy {
  CISTERN(
      CisternPools::bounded,
      CLASSIC,
      ASYNC,
      KEYED,
      BRIDGE,
      VALIDATOR,
      FIFO,
      LIFETIME,
      LEAKS,
      METRICS),
  CISTERN_FIFO(
      CisternPools::fifo, CLASSIC, ASYNC, KEYED, BRIDGE, VALIDATOR, FIFO, LIFETIME, LEAKS, METRICS),
  COMMONS_POOL2(CommonsPools::standard, CLASSIC, KEYED, BRIDGE, FIFO, LEAKS, METRICS),
  COMMONS_POOL2_FAIR(CommonsPools::fair, CLASSIC, KEYED, BRIDGE, FIFO, LEAKS, METRICS),
  COMMONS_POOL2_TUNED(CommonsPools::tuned, CLASSIC, KEYED, BRIDGE, FIFO, LEAKS, METRICS),
  STORMPOT(StormpotPool::standard, LIFETIME, METRICS),
  STORMPOT_TUNED(StormpotPool::tuned, VALIDATOR, LIFETIME, METRICS),
  HIKARI_BAG(HikariBag::open, VALIDATOR, METRICS),
  REACTOR_POOL(ReactorPool::open, ASYNC, FIFO, LIFETIME, METRICS),
  BLOCKING_QUEUE(QueuePool::open, CLASSIC, FIFO, METRICS),
  FAIR_SEMAPHORE(SemaphorePool::open, CLASSIC, FIFO, METRICS),
  NO_POOL(NoPool::open);

  private static final Set<Enum<?>> ANY_POOL =
      Set.of(
          Style.LEASE, Style.USE, Style.SHARED, Option.NONE, Option.HOOKS, Option.TEST_ON_BORROW);

  private interface Opener {
    Contender<?> open(PoolSpec spec) throws Exception;
  }

  private final Opener opener;
  private final Set<Enum<?>> abilities;

  Strategy(Opener opener, Enum<?>... abilities) {
    this.opener = opener;
    this.abilities = Set.of(abilities);
  }

  /** Returns whether this strategy can be called in that style with that option on. */
  public boolean supports(Style style, Option option) {
    return this == NO_POOL
        ? style == Style.LEASE && option == Option.NONE
        : has(style) && has(option);
  }

  /** Opens the pool and fills it. */
  public Contender<?> open(PoolSpec spec) throws Exception {
    if (!supports(spec.style(), spec.option())) {
      throw new UnsupportedOperationException(
          this + " has no style " + spec.style() + " with option " + spec.option());
    }
    Contender<?> pool = opener.open(spec);
    boolean hasTenants = this == CISTERN || this == CISTERN_FIFO;
    return spec.style() == Style.SHARED && !hasTenants ? TenantLimit.around(pool, spec) : pool;
  }

  private boolean has(Enum<?> ability) {
    return ANY_POOL.contains(ability) || abilities.contains(ability);
  }
}
