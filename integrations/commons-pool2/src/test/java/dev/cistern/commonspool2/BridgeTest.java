package dev.cistern.commonspool2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.Cistern;
import dev.cistern.pool.Outage;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.Quota;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.commons.pool2.DestroyMode;
import org.apache.commons.pool2.PooledObject;
import org.apache.commons.pool2.PooledObjectState;
import org.apache.commons.pool2.impl.DefaultPooledObject;
import org.junit.jupiter.api.Test;

class BridgeTest {
  private static final PoolConfig TWO = PoolConfig.builder().maxTotal(2).build();

  private final ScriptedFactory factory = new ScriptedFactory();

  @Test
  void hooksGetAWrapperOfTheFactorysOwnClass() throws Exception {
    class Own extends DefaultPooledObject<List<String>> {
      Own() {
        super(new ArrayList<>());
      }
    }
    Own own = new Own();
    ScriptedFactory casting =
        new ScriptedFactory() {
          @Override
          public PooledObject<List<String>> makeObject() {
            return own;
          }

          @Override
          public void activateObject(PooledObject<List<String>> pooled) {
            assertThat(pooled).isSameAs(own);
          }
        };
    try (var pool = new CisternObjectPool<>(casting, TWO)) {
      List<String> object = pool.borrowObject();
      assertThat(own.getState()).isEqualTo(PooledObjectState.ALLOCATED);
      pool.returnObject(object);
      assertThat(own.getState()).isEqualTo(PooledObjectState.IDLE);
      assertThat(own.getBorrowedCount()).isEqualTo(1);
    }
    assertThat(own.getState()).isEqualTo(PooledObjectState.INVALID);
  }

  @Test
  void theStandInFindsTheOriginalInAFactorysSet() {
    PooledObject<List<String>> original = new DefaultPooledObject<>(List.of());
    Set<PooledObject<List<String>>> made = ConcurrentHashMap.newKeySet();
    made.add(original);

    assertThat(made.remove(new Tracked<>(original, factory, false).forHooks())).isTrue();
  }

  @Test
  void refusesANullFactoryAsCommonsDoes() {
    assertThatIllegalArgumentException().isThrownBy(() -> new CisternObjectPool<>(null, TWO));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new CisternKeyedObjectPool<>(null, TWO, Quota.upTo(1)));
  }

  @Test
  void anInvalidatedObjectKeepsItsPlaceUntilItIsDestroyed() throws Exception {
    try (var pool = new CisternObjectPool<>(factory, TWO.toBuilder().maxTotal(1).build())) {
      List<String> object = pool.borrowObject();
      Gate destroying = new Gate();
      factory.duringDestroy = destroying;
      new Thread(() -> pool.invalidateObject(object)).start();
      destroying.awaitReached();

      assertThatIllegalStateException().isThrownBy(() -> pool.invalidateObject(object));
      assertThatThrownBy(() -> pool.borrowObject(Duration.ofMillis(20)))
          .isInstanceOf(NoSuchElementException.class);
      destroying.open();
      pool.borrowObject();
      assertThat(factory.calls).containsSubsequence("destroy INVALID", "make");
      assertThat(factory.destroyed).hasSize(1);
    }
  }

  @Test
  void invalidationPassesOnAFailureWhenHooksRunOnTheCallingThread() throws Exception {
    try (var pool =
        new CisternObjectPool<>(factory, TWO.toBuilder().hookExecutor(Runnable::run).build())) {
      List<String> object = pool.borrowObject();
      factory.destroyFailure = new IOException("stuck");

      assertThatThrownBy(() -> pool.invalidateObject(object)).isSameAs(factory.destroyFailure);
      assertThat(factory.destroyed).hasSize(1);
    }
  }

  @Test
  void anIdleObjectCannotBeInvalidated() throws Exception {
    try (var pool = new CisternObjectPool<>(factory, TWO)) {
      List<String> object = pool.borrowObject();
      pool.returnObject(object);

      assertThatIllegalStateException().isThrownBy(() -> pool.invalidateObject(object));
      assertThat(factory.destroyed).isEmpty();
    }
  }

  @Test
  void onlyOneCallerMayEndAKeyedLoan() throws Exception {
    try (var pool = Cistern.pool(Object::new);
        var lease = pool.borrow()) {
      LoanBook.Loan<Object> loan = new LoanBook.Loan<>("a", lease);

      assertThat(List.of(loan.claim(), loan.claim())).containsExactly(true, false);
    }
  }

  @Test
  void aZeroWaitGivesUpWhenAnotherBorrowerTakesTheLastPlace() throws Exception {
    try (var pool =
        new CisternObjectPool<>(
            factory, TWO.toBuilder().maxTotal(1).maxWait(Duration.ofDays(1)).build())) {
      Gate making = new Gate();
      factory.duringMake = making;
      var first = pool.cistern().borrowAsync();
      var second = Gate.startUntilParked(() -> pool.borrowObject(Duration.ZERO));
      making.open();

      assertThatThrownBy(second::get).hasCauseInstanceOf(NoSuchElementException.class);
      first.join().close();
      assertThat(pool.getNumIdle()).isOne();
    }
  }

  @Test
  void aZeroWaitDoesNotRideOutAnOutage() throws Exception {
    PoolConfig patient = TWO.toBuilder().outage(Outage.WAIT).maxWait(Duration.ofDays(1)).build();
    factory.makeFailure = new IOException("down");
    try (var pool = new CisternObjectPool<>(factory, patient)) {
      assertThatThrownBy(() -> pool.borrowObject(Duration.ZERO)).isSameAs(factory.makeFailure);
    }
  }

  @Test
  void anInterruptedZeroWaitLosesNoObject() throws Exception {
    try (var pool = new CisternObjectPool<>(factory, TWO.toBuilder().maxTotal(1).build())) {
      Gate making = new Gate();
      factory.duringMake = making;
      Thread.currentThread().interrupt();

      assertThatThrownBy(() -> pool.borrowObject(Duration.ZERO))
          .isInstanceOf(InterruptedException.class);
      making.open();
      assertThat(pool.borrowObject()).isNotNull();
    }
  }

  @Test
  void aReclaimedObjectIsAbandonedAndItsLateReturnIgnored() throws Exception {
    AtomicLong now = new AtomicLong();
    PoolConfig config =
        TWO.toBuilder().ticker(now::get).reclaimAfter(Duration.ofMillis(20)).build();
    try (var plain = new CisternObjectPool<>(factory, config);
        var keyed = new CisternKeyedObjectPool<>(factory, config, Quota.upTo(1))) {
      List<String> first = plain.borrowObject();
      List<String> second = keyed.borrowObject("a");
      now.set(Duration.ofMillis(500).toNanos());

      assertThat(factory.destroyed.take()).isEqualTo(DestroyMode.ABANDONED);
      assertThat(factory.destroyed.take()).isEqualTo(DestroyMode.ABANDONED);
      plain.returnObject(first);
      keyed.returnObject("a", second);
      assertThat(factory.calls).doesNotContain("passivate");
    }
  }

  @Test
  void anAddedObjectThatFailsPassivationIsDestroyed() {
    factory.passivateFailure = new IOException("dirty");
    try (var pool = new CisternObjectPool<>(factory, TWO)) {
      assertThatThrownBy(pool::addObject).isSameAs(factory.passivateFailure);
      assertThat(factory.destroyed).isNotEmpty();
    }
  }

  @Test
  void theWrongKeyIsRefusedAndTheLoanRunsOn() throws Exception {
    try (var adapted = new CisternKeyedObjectPool<>(factory, TWO, Quota.upTo(1));
        var wrapped =
            new CisternKeyedObjectPool<String, List<String>>(
                Cistern.keyedPool(key -> ArrayList::new, TWO, Quota.upTo(1)))) {
      for (var pool : List.of(adapted, wrapped)) {
        List<String> object = pool.borrowObject("a");
        pool.addObject("b");
        pool.addObject("c");

        assertThatIllegalStateException()
            .isThrownBy(() -> pool.returnObject("b", object))
            .withMessageContaining("another key");
        assertThatThrownBy(() -> pool.borrowObject("a", Duration.ZERO))
            .isInstanceOf(NoSuchElementException.class);
        assertThat(pool.getNumIdle("unknown")).isZero();
        assertThat(pool.getKeys()).containsExactlyInAnyOrder("a", "b");
        pool.returnObject("a", object);
        assertThatIllegalStateException().isThrownBy(() -> pool.returnObject("a", object));
        assertThat(pool.getNumIdle()).isEqualTo(2);
        pool.clear();
        assertThat(pool.getNumIdle()).isZero();
        assertThat(pool.getKeys()).isEmpty();
      }
    }
  }

  @Test
  void adaptedKeyedFactoriesServeCisternsOwnApi() throws Exception {
    try (var pool = Cistern.keyedPool(CommonsFactories.adaptKeyed(factory), TWO, Quota.upTo(1))) {
      pool.forKey("a").borrow().close();
    }
    assertThat(factory.calls)
        .containsExactly("make", "activate loan 1", "passivate", "destroy INVALID");
    assertThat(factory.keys).containsOnly("a");
  }
}
