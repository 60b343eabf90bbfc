package dev.cistern.internal;

import dev.cistern.internal.pools.PlainPool;
import dev.cistern.internal.runtime.Background;
import dev.cistern.pool.Lease;
import dev.cistern.pool.PoolConfig;

/** A pool of one object that starts no threads, since jcstress makes millions of them. */
final class OneObject implements Background {
  /** Its fields are plain, so only the pool orders their reads and writes. */
  static final class Note {
    int first;
    int second;
  }

  private static final PoolConfig CONFIG =
      PoolConfig.builder().name("jcstress").maxTotal(1).ticker(() -> 0).build();

  final PlainPool<Note> pool =
      PlainPool.open(Note::new, CONFIG, (name, clock, mishap, onAlarm) -> this);

  /** Makes the object, and leaves it idle on the timed path or the one-CAS path. */
  OneObject(boolean timed) {
    // Heavy use is what takes a slot off the timed path.
    for (int loans = timed ? 1 : 130; loans > 0; loans--) {
      borrow().close();
    }
  }

  Lease<Note> borrow() {
    try {
      return pool.borrow();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  /** Returns a loan whose slot is on no free list, as after another borrower's miss. */
  Lease<Note> borrowUnlisted() {
    Lease<Note> lease = borrow();
    pool.lane.takeIdle(true);
    return lease;
  }

  @Override
  public void execute(Runnable task) {
    task.run();
  }

  @Override
  public void executeAfter(long nanos, Runnable task) {}

  @Override
  public void ringAt(long time) {}

  @Override
  public void setNeeded(boolean needed) {}

  @Override
  public void close() {}
}
