package dev.cistern.bench.strategy;

/** A pool that lends to callbacks, with its settings. */
public enum AsyncStrategy {
  CISTERN,
  CISTERN_FIFO,
  /** Runs each callback on the thread that returned the object, which is its fastest way. */
  REACTOR_POOL,
  /** Passes callbacks to other threads, which is its way to bear a slow one. */
  REACTOR_POOL_ELASTIC;

  /** Opens a full pool of {@code size} objects, as a {@link Contender.Async}. */
  public Contender<?> open(int size) {
    PoolSpec spec = PoolSpec.of(size, Style.ASYNC, Option.NONE);
    return switch (this) {
      case CISTERN -> CisternPools.bounded(spec);
      case CISTERN_FIFO -> CisternPools.fifo(spec);
      case REACTOR_POOL -> ReactorPool.open(spec);
      case REACTOR_POOL_ELASTIC -> ReactorPool.elastic(spec);
    };
  }
}
