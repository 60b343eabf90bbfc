package dev.cistern.commonspool2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.KeyedObjectPool;
import org.apache.commons.pool2.ObjectPool;
import org.apache.commons.pool2.impl.BaseObjectPoolConfig;
import org.apache.commons.pool2.impl.GenericKeyedObjectPool;
import org.apache.commons.pool2.impl.GenericKeyedObjectPoolConfig;
import org.apache.commons.pool2.impl.GenericObjectPool;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs on commons-pool2's own pools too, which shows that the expectations are really theirs. */
@ParameterizedClass
@EnumSource(SameAsCommonsTest.Kind.class)
class SameAsCommonsTest {
  enum Kind {
    COMMONS,
    CISTERN,
    COMMONS_KEYED,
    CISTERN_KEYED
  }

  private final Kind kind;
  private final ScriptedFactory factory = new ScriptedFactory();
  private ObjectPool<List<String>> pool;

  SameAsCommonsTest(Kind kind) {
    this.kind = kind;
  }

  private void open(int max, Consumer<BaseObjectPoolConfig<?>> edit) {
    GenericObjectPoolConfig<List<String>> plain = new GenericObjectPoolConfig<>();
    GenericKeyedObjectPoolConfig<List<String>> keyed = new GenericKeyedObjectPoolConfig<>();
    plain.setMaxTotal(max);
    keyed.setMaxTotalPerKey(max);
    for (BaseObjectPoolConfig<?> config : List.of(plain, keyed)) {
      config.setJmxEnabled(false);
      edit.accept(config);
    }
    pool =
        switch (kind) {
          case COMMONS -> new GenericObjectPool<>(factory, plain);
          case CISTERN -> new CisternObjectPool<>(factory, plain);
          case COMMONS_KEYED -> new OneKey<>(new GenericKeyedObjectPool<>(factory, keyed));
          case CISTERN_KEYED -> new OneKey<>(new CisternKeyedObjectPool<>(factory, keyed));
        };
  }

  private void open(int max) {
    open(max, config -> {});
  }

  private List<String> borrow(Duration maxWait) throws Exception {
    if (pool instanceof OneKey<List<String>> one) {
      return one.pool() instanceof CisternKeyedObjectPool<String, List<String>> bridge
          ? bridge.borrowObject(OneKey.KEY, maxWait)
          : ((GenericKeyedObjectPool<String, List<String>>) one.pool())
              .borrowObject(OneKey.KEY, maxWait);
    }
    return pool instanceof CisternObjectPool<List<String>> bridge
        ? bridge.borrowObject(maxWait)
        : ((GenericObjectPool<List<String>>) pool).borrowObject(maxWait);
  }

  @AfterEach
  void close() {
    pool.close();
    assertThat(factory.keys).isSubsetOf(OneKey.KEY);
  }

  @Test
  void runsTheHooksInOrder() throws Exception {
    open(
        1,
        config -> {
          config.setTestOnBorrow(true);
          config.setTestOnReturn(true);
        });
    pool.returnObject(pool.borrowObject());
    pool.returnObject(pool.borrowObject());
    pool.close();

    assertThat(String.join(", ", factory.calls))
        .isEqualTo(
            "make, activate loan 1, validate loan 1, validate loan 1, passivate, "
                + "activate loan 2, validate loan 2, validate loan 2, passivate, destroy INVALID");
  }

  @Test
  void tellsEqualAndChangingObjectsApart() throws Exception {
    open(2);
    List<String> first = pool.borrowObject();
    List<String> second = pool.borrowObject();
    first.add("changed");
    pool.returnObject(first);

    assertThat(second).isNotSameAs(first);
    assertThat(pool.getNumActive()).isEqualTo(1);
    assertThat(pool.getNumIdle()).isEqualTo(1);
    assertThat(pool.borrowObject()).isSameAs(first);
  }

  @Test
  void refusesSecondAndForeignReturns() throws Exception {
    open(2);
    List<String> object = pool.borrowObject();
    pool.returnObject(object);

    assertThatIllegalStateException().isThrownBy(() -> pool.returnObject(object));
    assertThatIllegalStateException().isThrownBy(() -> pool.returnObject(new ArrayList<>()));
    assertThatIllegalStateException().isThrownBy(() -> pool.invalidateObject(new ArrayList<>()));
    assertThat(pool.getNumIdle()).isEqualTo(1);
  }

  @Test
  void failsAtOnceWhenToldNotToBlockYetStillMakesObjects() throws Exception {
    open(1, config -> config.setBlockWhenExhausted(false));
    assertThat(pool.borrowObject()).isNotNull();
    assertThatThrownBy(pool::borrowObject).isInstanceOf(NoSuchElementException.class);
  }

  @Test
  void aZeroWaitStillMakesObjects() throws Exception {
    open(1, config -> config.setMaxWait(Duration.ZERO));
    assertThat(pool.borrowObject()).isNotNull();
    assertThatThrownBy(pool::borrowObject).isInstanceOf(NoSuchElementException.class);
  }

  @Test
  void aBorrowWithAZeroWaitOfItsOwnMakesObjectsButDoesNotQueue() throws Exception {
    open(2);

    List<String> first = borrow(Duration.ZERO);
    assertThat(borrow(Duration.ZERO)).isNotSameAs(first);
    assertThatThrownBy(() -> borrow(Duration.ZERO)).isInstanceOf(NoSuchElementException.class);
    pool.returnObject(first);
    assertThat(borrow(Duration.ZERO)).isSameAs(first);
  }

  @Test
  void aBorrowWithAZeroWaitOfItsOwnIsToldWhyMakingFailed() throws Exception {
    open(2);
    pool.borrowObject();
    factory.makeFailure = new IOException("down");

    assertThatThrownBy(() -> borrow(Duration.ZERO)).isSameAs(factory.makeFailure);
  }

  @Test
  void aBorrowsOwnWaitOverridesAZeroSetting() throws Exception {
    open(1, config -> config.setMaxWait(Duration.ZERO));
    List<String> held = pool.borrowObject();
    assertThatThrownBy(() -> borrow(Duration.ofMillis(1)))
        .isInstanceOf(NoSuchElementException.class);

    FutureTask<List<String>> waiter = Gate.startUntilParked(() -> borrow(Duration.ofMinutes(1)));
    pool.returnObject(held);

    assertThat(waiter.get()).isSameAs(held);
  }

  @Test
  void timesOut() throws Exception {
    open(1, config -> config.setMaxWait(Duration.ofMillis(20)));
    pool.addObject();
    pool.borrowObject();
    assertThatThrownBy(pool::borrowObject).isInstanceOf(NoSuchElementException.class);
  }

  @Test
  void anInterruptEndsAWait() throws Exception {
    open(1);
    pool.borrowObject();
    Thread.currentThread().interrupt();
    assertThatThrownBy(pool::borrowObject).isInstanceOf(InterruptedException.class);
  }

  @Test
  void aWaiterGetsTheReturnedObject() throws Exception {
    open(1);
    List<String> held = pool.borrowObject();
    FutureTask<List<String>> waiter = new FutureTask<>(pool::borrowObject);
    new Thread(waiter).start();
    pool.returnObject(held);
    assertThat(waiter.get()).isSameAs(held);
  }

  @Test
  void passesOnWhatMakeObjectThrows() {
    open(1);
    factory.makeFailure = new IOException("down");
    assertThatThrownBy(pool::borrowObject).isSameAs(factory.makeFailure);
    assertThatThrownBy(pool::addObject).isSameAs(factory.makeFailure);
  }

  @Test
  void aNewObjectThatFailsActivationIsNoSuchElement() throws Exception {
    open(1);
    factory.activateFailure = new IOException("broken");
    assertThatThrownBy(pool::borrowObject)
        .isInstanceOf(NoSuchElementException.class)
        .hasCause(factory.activateFailure);
    assertThat(factory.destroyed.take()).isEqualTo(DestroyMode.NORMAL);
  }

  @Test
  void aNewObjectThatFailsValidationIsNoSuchElement() {
    open(1, config -> config.setTestOnBorrow(true));
    factory.valid = false;
    assertThatThrownBy(pool::borrowObject).isInstanceOf(NoSuchElementException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aBorrowerGetsTheFailureOfItsNewObjectWhileAnotherIsLent(boolean blocks) throws Exception {
    open(
        2,
        config -> {
          config.setTestOnBorrow(true);
          config.setBlockWhenExhausted(blocks);
        });
    pool.borrowObject();

    factory.valid = false;
    assertThatThrownBy(pool::borrowObject).isExactlyInstanceOf(NoSuchElementException.class);
    factory.activateFailure = new IOException("broken");
    assertThatThrownBy(pool::borrowObject).hasCause(factory.activateFailure);
    factory.makeFailure = new IOException("down");
    assertThatThrownBy(pool::borrowObject).isSameAs(factory.makeFailure);

    factory.valid = true;
    factory.activateFailure = null;
    factory.makeFailure = null;
    assertThat(pool.borrowObject()).isNotNull();
  }

  @Test
  void addedObjectsThatHaveGoneBadCostTheBorrowerNothing() throws Exception {
    open(3, config -> config.setTestOnBorrow(true));
    pool.addObjects(3);
    factory.valid = false;
    factory.duringMake = () -> factory.valid = true;

    assertThat(pool.borrowObject()).isNotNull();
    assertThat(factory.calls).filteredOn("make"::equals).hasSizeGreaterThan(3);
  }

  @Test
  void addsNothingThatFailsValidationOnCreation() throws Exception {
    open(1, config -> config.setTestOnCreate(true));
    factory.valid = false;

    pool.addObject();

    assertThat(factory.calls).contains("make");
    assertThat(pool.getNumIdle()).isZero();
  }

  @Test
  void invalidationDestroysOnTheCallersThreadAndPassesOnAFailure() throws Exception {
    open(1);
    List<String> object = pool.borrowObject();
    List<Thread> destroyers = new CopyOnWriteArrayList<>();
    factory.duringDestroy = () -> destroyers.add(Thread.currentThread());
    factory.destroyFailure = new IOException("stuck");

    assertThatThrownBy(() -> pool.invalidateObject(object)).isSameAs(factory.destroyFailure);

    assertThat(pool.borrowObject()).isNotSameAs(object);
    assertThat(destroyers).containsExactly(Thread.currentThread());
  }

  @Test
  void aHookThatFirstAsksAfterManyLoansGetsTheLatestTimes() throws Exception {
    open(1);
    for (int i = 0; i < 1_100; i++) {
      pool.returnObject(pool.borrowObject());
    }
    List<String> object = pool.borrowObject();
    Instant before = Instant.now();
    pool.returnObject(object);
    List<Instant> times = new CopyOnWriteArrayList<>();
    factory.duringActivation =
        pooled ->
            times.addAll(List.of(pooled.getLastReturnInstant(), pooled.getLastBorrowInstant()));

    pool.borrowObject();

    assertThat(times).hasSize(2).isSorted().allMatch(time -> !time.isBefore(before));
  }

  @Test
  void neitherAddingNorClosingWaitsForAnotherThreadsMake() throws Exception {
    open(1);
    Gate making = new Gate();
    factory.duringMake = making;
    new Thread(new FutureTask<>(pool::borrowObject)).start();
    making.awaitReached();

    FutureTask<Boolean> others =
        Gate.startUntilParked(
            () -> {
              if (kind != Kind.COMMONS_KEYED) { // That one does wait.
                pool.addObject();
              }
              pool.clear();
              pool.close();
              return true;
            });

    // Only a guard against a hang, below the ten seconds for which clear and close would wait.
    assertThat(others).succeedsWithin(Duration.ofSeconds(9));
    making.open();
  }

  @Test
  void aFailedPassivationDestroysTheObjectQuietly() throws Exception {
    open(1);
    List<String> object = pool.borrowObject();
    factory.passivateFailure = new IOException("dirty");
    pool.returnObject(object);

    assertThat(factory.destroyed.take()).isEqualTo(DestroyMode.NORMAL);
    assertThat(pool.borrowObject()).isNotSameAs(object);
  }

  @Test
  void invalidationPassesItsModeAndFreesThePlace() throws Exception {
    open(1);
    List<String> object = pool.borrowObject();
    pool.invalidateObject(object, DestroyMode.ABANDONED);

    assertThat(factory.destroyed.take()).isEqualTo(DestroyMode.ABANDONED);
    assertThat(pool.getNumActive()).isZero();
    assertThat(pool.borrowObject()).isNotSameAs(object);
  }

  @Test
  void addsPassivatedObjectsUpToTheCap() throws Exception {
    open(3);
    pool.addObjects(2);
    assertThat(factory.calls).containsExactly("make", "passivate", "make", "passivate");

    pool.borrowObject();
    pool.addObjects(5);
    assertThat(pool.getNumIdle()).isEqualTo(2);
  }

  @Test
  void onlyAPlainPoolStopsAddingAtMaxIdle() throws Exception {
    open(
        5,
        config -> {
          if (config instanceof GenericObjectPoolConfig<?> plain) {
            plain.setMaxIdle(2);
          } else {
            ((GenericKeyedObjectPoolConfig<?>) config).setMaxIdlePerKey(2);
          }
        });

    pool.addObjects(4);

    assertThat(factory.calls).filteredOn("make"::equals).hasSize(pool instanceof OneKey ? 4 : 2);
  }

  @Test
  void clearHasDestroyedTheIdleObjectsWhenItReturns() throws Exception {
    open(3);
    pool.addObjects(3);
    pool.borrowObject();
    pool.clear();

    assertThat(factory.destroyed).hasSize(2);
    assertThat(pool.getNumIdle()).isZero();
    assertThat(pool.getNumActive()).isEqualTo(1);
  }

  @Test
  void closeDestroysIdleObjectsAndTakesLentOnesLater() throws Exception {
    open(2);
    pool.addObjects(2);
    List<String> lent = pool.borrowObject();
    pool.close();

    assertThat(factory.destroyed.poll()).isNotNull();
    assertThat(factory.destroyed).isEmpty();
    assertThatIllegalStateException().isThrownBy(pool::borrowObject);
    assertThatIllegalStateException().isThrownBy(pool::addObject);
    pool.returnObject(lent);
    assertThat(factory.destroyed.take()).isEqualTo(DestroyMode.NORMAL);
  }

  @Test
  void lendsEachObjectToOneThreadAtATime() throws Exception {
    open(2);
    List<FutureTask<Void>> threads = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      threads.add(new FutureTask<>(this::borrowRepeatedly));
      new Thread(threads.get(i)).start();
    }
    for (FutureTask<Void> thread : threads) {
      thread.get();
    }
    assertThat(pool.getNumActive()).isZero();
    assertThat(pool.getNumIdle()).isBetween(1, 2);
  }

  private Void borrowRepeatedly() throws Exception {
    for (int i = 0; i < 200; i++) {
      List<String> object = pool.borrowObject();
      object.add("mine");
      assertThat(object).hasSize(1);
      object.clear();
      pool.returnObject(object);
    }
    return null;
  }

  /** One key of a keyed pool, so that the same tests fit it. */
  private record OneKey<T>(KeyedObjectPool<String, T> pool) implements ObjectPool<T> {
    static final String KEY = "key";

    @Override
    public void addObject() throws Exception {
      pool.addObject(KEY);
    }

    @Override
    public T borrowObject() throws Exception {
      return pool.borrowObject(KEY);
    }

    @Override
    public void clear() throws Exception {
      pool.clear(KEY);
    }

    @Override
    public void close() {
      pool.close();
    }

    @Override
    public int getNumActive() {
      return pool.getNumActive(KEY);
    }

    @Override
    public int getNumIdle() {
      return pool.getNumIdle(KEY);
    }

    @Override
    public void invalidateObject(T object) throws Exception {
      pool.invalidateObject(KEY, object);
    }

    @Override
    public void invalidateObject(T object, DestroyMode mode) throws Exception {
      pool.invalidateObject(KEY, object, mode);
    }

    @Override
    public void returnObject(T object) throws Exception {
      pool.returnObject(KEY, object);
    }
  }
}
