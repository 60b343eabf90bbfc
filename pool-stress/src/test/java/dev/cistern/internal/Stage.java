package dev.cistern.internal;

import dev.cistern.internal.lending.Slots;
import dev.cistern.internal.pools.KeyedPool;
import dev.cistern.internal.pools.PlainPool;
import dev.cistern.pool.Fairness;
import dev.cistern.pool.Lease;
import dev.cistern.pool.Lender;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PooledObjectFactory;
import dev.cistern.pool.Quota;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jetbrains.lincheck.datastructures.Validate;

/**
 * The real engine with room for one object, set up for one run of the model checker. Time stands
 * still and background tasks run on the thread that starts them, so no timer can mend a mistake.
 * The public methods are those that Lincheck calls.
 */
public final class Stage {
  static final String TWO_HOLDERS = "An object has two holders";
  static final String OVER_THE_CAP = "More objects than maxTotal";
  static final String LOST_WAKE_UP = "A borrower waits beside an object that it may have";

  /** One thread's part. */
  interface Part {
    void play() throws InterruptedException;
  }

  private final AtomicInteger holders = new AtomicInteger();
  private final AtomicInteger live = new AtomicInteger();
  private final PoolConfig.Builder config = PoolConfig.builder().name("model").ticker(() -> 0);

  /** The first thing that went wrong. It is not thrown, as the pool would catch it. */
  private volatile String violation;

  private boolean timed;
  private Part[] parts;
  private Runnable overture = () -> {};
  private Runnable finale = () -> {};

  /** Lincheck does not trace a constructor, which makes this much the quickest place to set up. */
  public Stage() {
    ModelChecker.setUp(this);
  }

  void setUp(Race race, boolean timedSlot) {
    timed = timedSlot;
    guard(() -> race.prepare(this));
  }

  String violation() {
    return violation != null ? violation : "see Lincheck's trace";
  }

  /** Runs alone, on the thread that will play the first part. */
  public void begin() {
    overture.run();
  }

  public void play(int part) {
    guard(() -> parts[part].play());
  }

  @Validate
  public void verify() {
    if (violation == null) {
      finale.run();
    }
    if (violation != null) {
      throw new IllegalStateException(violation);
    }
  }

  /** Lincheck would take an exception for a result like any other. */
  private void guard(Part part) {
    try {
      part.play();
    } catch (InterruptedException | RuntimeException e) {
      require(false, "Unexpected " + e);
    }
  }

  void cast(Part... parts) {
    this.parts = parts;
  }

  /** Names what must be true once every part has been played. */
  void expect(BooleanSupplier outcome, String otherwise) {
    finale = () -> require(outcome.getAsBoolean(), otherwise);
  }

  PlainPool<Object> plain(Fairness fairness) {
    return PlainPool.open(
        new Counting(), config.maxTotal(1).fairness(fairness).build(), InlineBackground.FACTORY);
  }

  /** Returns a pool whose loans have hooks on both sides. */
  PlainPool<Object> hooked() {
    return PlainPool.open(new Hooked(), config.maxTotal(1).build(), InlineBackground.FACTORY);
  }

  KeyedPool<String, Object> keyed() {
    return KeyedPool.open(
        key -> new Counting(),
        config.maxTotal(1).build(),
        Quota.upTo(1),
        Map.of(),
        InlineBackground.FACTORY);
  }

  /** Leaves the object idle, timed or not, and where the first part's hint points. */
  void warm(Lender<Object> lender) throws InterruptedException {
    Lease<Object> lease = lender.borrow();
    overture = Slots.hintAt(lender, lease);
    Slots.close(lease, timed);
  }

  /** Returns a loan that was taken by hint, so that its slot is still on a free list. */
  Lease<Object> lend(Lender<Object> lender) throws InterruptedException {
    warm(lender);
    return lender.borrow();
  }

  /** Uses an object and returns it. */
  void use(Lease<Object> lease) {
    touch();
    lease.close();
  }

  private void touch() {
    require(holders.incrementAndGet() == 1, TWO_HOLDERS);
    holders.decrementAndGet();
  }

  int live() {
    return live.get();
  }

  void require(boolean holds, String otherwise) {
    if (!holds && violation == null) {
      violation = otherwise;
    }
  }

  private class Counting implements PooledObjectFactory<Object> {
    @Override
    public Object makeObject() {
      require(live.incrementAndGet() == 1, OVER_THE_CAP);
      return new Object();
    }

    @Override
    public void destroyObject(Object object) {
      touch();
      require(live.decrementAndGet() >= 0, "An object was destroyed twice");
    }
  }

  private final class Hooked extends Counting {
    @Override
    public void activateObject(Object object) {
      touch();
    }

    @Override
    public void passivateObject(Object object) {
      touch();
    }
  }
}
