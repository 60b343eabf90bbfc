package dev.cistern;

import static dev.cistern.Waits.eventually;
import static dev.cistern.Waits.failureOf;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.pool.DestroyReason;
import dev.cistern.pool.KeyedObjectPool;
import dev.cistern.pool.Lease;
import dev.cistern.pool.Lender;
import dev.cistern.pool.ObjectCreationException;
import dev.cistern.pool.ObjectPool;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.PoolExhaustedException;
import dev.cistern.pool.PoolListener;
import dev.cistern.pool.PoolMXBean;
import dev.cistern.pool.PoolStats;
import dev.cistern.pool.PoolTimeoutException;
import dev.cistern.pool.Quota;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.JMX;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Statistics, listeners, the log, JMX and Flight Recorder. */
class ObservabilityTest extends PoolFixture {
  /** Has one of everything happen to a lender in a pool of one. */
  private void playEverything(Lender<Thing> lender) {
    factory.failOnce(Hook.MAKE, boom);
    assertThat(failureOf(lender.borrowAsync())).isInstanceOf(ObjectCreationException.class);
    Gate make = factory.gateOnce(Hook.MAKE);
    Borrow slow = queue(lender);
    make.awaitArrival();
    advance(ofMillis(30));
    make.open();
    Lease<Thing> held = slow.lease();

    Borrow late = queue(lender, Style.BLOCKING, ofSeconds(2));
    assertThat(failureOf(lender.borrowAsync())).isInstanceOf(PoolExhaustedException.class);
    advance(ofSeconds(2));
    assertThat(late.failure()).isInstanceOf(PoolTimeoutException.class);
    advance(ofSeconds(3));
    eventually(() -> assertThat(lender.stats().leaks()).isEqualTo(1));
    held.get().broken = true;
    held.close();
    settle();
  }

  @BeforeEach
  void configure() {
    config.maxTotal(1).maxWaiters(1).testOnReturn(true).leakThreshold(ofSeconds(5));
  }

  @ParameterizedTest
  @EnumSource
  void statsAndListenersTellTheSameStory(Contract.Kind kind) {
    Lender<Thing> lender =
        switch (kind) {
          case POOL -> openPool();
          case KEY -> openKeyed(Quota.upTo(1)).forKey("a");
          case SHARE -> share(openPool(), "a", Quota.upTo(1));
        };
    RecordedEvents events = listen();
    playEverything(lender);

    assertThat(List.of(lender.stats(), stats()))
        .allSatisfy(
            stats ->
                assertThat(stats)
                    .returns(1L, PoolStats::loans)
                    .returns(3L, PoolStats::waits)
                    .returns(ofMillis(2030), PoolStats::waitTime)
                    .returns(1L, PoolStats::created)
                    .returns(ofMillis(30), PoolStats::creationTime)
                    .returns(1L, PoolStats::creationFailures)
                    .returns(1L, PoolStats::destroyed)
                    .returns(1L, each -> each.destroyed(DestroyReason.VALIDATION_FAILED))
                    .returns(1L, PoolStats::validationFailures)
                    .returns(1L, PoolStats::timeouts)
                    .returns(1L, PoolStats::rejections)
                    .returns(1L, PoolStats::leaks));
    managed.close();
    String borrower = kind == Contract.Kind.POOL ? "" : " a";
    String owner = kind == Contract.Kind.KEY ? " a" : "";
    eventually(
        () ->
            assertThat(events.all())
                .containsExactly(
                    "creationFailed" + owner + ": boom",
                    "waited" + borrower + ": 0",
                    "created" + owner + ": 30",
                    "waited" + borrower + ": 30",
                    "rejected" + borrower,
                    "timeout" + borrower,
                    "waited" + borrower + ": 2000",
                    "leak" + borrower,
                    "validationFailed" + owner,
                    "destroyed" + owner + ": VALIDATION_FAILED",
                    "closed"));
  }

  @Test
  void snapshotDoesNotChange() {
    ObjectPool<Thing> pool = openPool();
    PoolStats snapshot = pool.stats();
    take(pool);
    assertThat(snapshot).returns(0L, PoolStats::created).returns(0, PoolStats::active);
  }

  @Test
  void loanEventsGoOnlyToListenersThatWantThemEvenInHeavyUse() {
    factory.hasLoanHooks = false;
    config.leakThreshold(null).testOnReturn(false);
    ObjectPool<Thing> pool = openPool();
    IntStream.range(0, 200).forEach(i -> cycle(pool, 1));
    RecordedEvents indifferent = listen();
    RecordedEvents keen =
        new RecordedEvents() {
          @Override
          public boolean wantsLoanEvents() {
            return true;
          }
        };
    pool.addListener(keen);
    IntStream.range(0, 200).forEach(i -> cycle(pool, 1));
    pool.removeListener(keen);
    take(pool).invalidate();

    eventually(() -> assertThat(indifferent.all()).containsExactly("destroyed: INVALIDATED"));
    eventually(
        () ->
            assertThat(keen.all())
                .hasSize(400)
                .startsWith("borrowed", "returned")
                .endsWith("returned"));
  }

  @Test
  void listenerMayCallThePool() {
    ObjectPool<Thing> pool = openPool();
    pool.addListener(
        new PoolListener() {
          @Override
          public void onTimeout(Object key) {
            resize(0, pool.stats().maxTotal() + 1);
          }
        });
    take(pool);
    assertThatThrownBy(() -> pool.borrow(Duration.ZERO)).isInstanceOf(PoolTimeoutException.class);
    assertThat(take(pool).get()).isNotNull();
  }

  @Test
  void logWarnsOfFailuresAndLeaksButNotOfRoutineValidation() {
    factory.failOnce(Hook.DESTROY, boom);
    playEverything(openPool());
    eventually(
        () ->
            assertThat(log.warnings())
                .satisfiesExactly(
                    warning -> assertThat(warning).endsWith("could not make an object"),
                    warning ->
                        assertThat(warning)
                            .contains(
                                "on loan for 5000 ms",
                                Thread.currentThread().getName(),
                                "playEverything"),
                    warning -> assertThat(warning).endsWith("destroyObject threw")));
    assertThat(log.at(Level.WARNING).get(0).getThrown()).isSameAs(boom);
    assertThat(log.at(Level.FINE))
        .extracting(LogRecord::getMessage)
        .singleElement()
        .asString()
        .endsWith("failed validation");
  }

  @Test
  void jmxBeanReadsResizesAndRetiresUntilThePoolCloses() throws Exception {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    ObjectName beanName = new ObjectName("dev.cistern:type=Pool,name=\"" + name + "\"");
    config.maxTotal(3).jmx(true);
    ObjectPool<Thing> pool = openPool();
    cycle(pool, 3);
    take(pool);
    PoolMXBean bean = JMX.newMXBeanProxy(server, beanName, PoolMXBean.class);
    assertThat(
            List.of(
                bean.getActive(),
                bean.getIdle(),
                bean.getTotal(),
                bean.getWaiting(),
                bean.getMaxTotal()))
        .containsExactly(1, 2, 3, 0, 3);

    bean.retireAll();
    bean.resize(0, 2);
    settle();
    assertThat(bean.getStats())
        .containsEntry("maxTotal", 2L)
        .containsEntry("loans", 4L)
        .containsEntry("destroyed.RETIRED", 2L);
    assertThat(bean.getStats())
        .containsKeys(
            Stream.of(PoolStats.class.getMethods()).map(Method::getName).toArray(String[]::new));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Cistern.pool(Object::new, config.build()))
        .withMessageContaining("is taken");

    assertThat(pool.shutdown()).isNotDone();
    assertThat(server.isRegistered(beanName)).isFalse();
  }

  @Test
  void jmxIsOffByDefaultAndTakesAnyName() throws Exception {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    openPool();
    try (KeyedObjectPool<String, Object> odd =
        Cistern.keyedPool(
            key -> Object::new,
            PoolConfig.builder().name("a,b=\"c*\":d").jmx(true).build(),
            Quota.upTo(1))) {
      assertThat(server.queryNames(new ObjectName("dev.cistern:*"), null))
          .extracting(bean -> ObjectName.unquote(bean.getKeyProperty("name")))
          .containsExactly(odd.name());
    }
  }

  @Test
  void generatedNamesDiffer() {
    try (ObjectPool<Object> one = Cistern.pool(Object::new);
        ObjectPool<Object> other = Cistern.pool(Object::new)) {
      assertThat(one.name()).startsWith("cistern-").isNotEqualTo(other.name());
    }
  }

  @Test
  void flightRecorderSeesWaitsCreationsAndLeaks(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("pool.jfr");
    try (Recording recording = new Recording()) {
      recording.enable("dev.cistern.Wait").withoutThreshold();
      recording.start();
      playEverything(openKeyed(Quota.upTo(1)).forKey("a"));
      eventually(() -> assertThat(log.warnings()).anyMatch(warning -> warning.contains("on loan")));
      recording.dump(file);
    }
    Map<String, List<RecordedEvent>> events =
        RecordingFile.readAllEvents(file).stream()
            .filter(
                event ->
                    event.hasField("pool")
                        && name.equals(event.getString("pool"))
                        && "a".equals(event.getString("key")))
            .collect(Collectors.groupingBy(event -> event.getEventType().getName()));
    assertThat(events.get("dev.cistern.Creation"))
        .extracting(event -> event.getBoolean("succeeded"))
        .containsExactlyInAnyOrder(false, true);
    assertThat(events.get("dev.cistern.Wait"))
        .extracting(event -> event.getBoolean("succeeded"))
        .contains(false, true);
    RecordedEvent leak = events.get("dev.cistern.Leak").get(0);
    assertThat(leak.getDuration("heldFor")).isEqualTo(ofSeconds(5));
    assertThat(leak.getString("borrowedAt")).contains("playEverything");
  }

  private record Login(String user, String password) {}

  @Test
  void keysThatMayHoldSecretsAreNotPrinted() {
    List<Object> keys =
        List.of(
            new Login("ann", "hunter2"),
            List.of("ann", "hunter2"),
            "jdbc:postgresql://db/shop?user=ann&password=hunter2&ssl=true",
            "jdbc:oracle:thin:ann/hunter2@db",
            URI.create("redis://ann:hunter2@db:6379"),
            "redis://ann:#hunter2@db",
            "ann:hunter2@tcp(db:3306)/shop",
            "host=db password = hunter2",
            "Server=db;pass={a;hunter2}");
    try (KeyedObjectPool<Object, Object> pool =
        Cistern.keyedPool(key -> () -> null, config.build(), Quota.upTo(1))) {
      for (Object key : keys) {
        assertThat(failureOf(pool.forKey(key).borrowAsync()))
            .hasMessageContaining(pool.nameOf(key))
            .hasMessageNotContaining("hunter2");
      }
      eventually(() -> assertThat(log.warnings()).isNotEmpty());
      assertThat(log.warnings()).noneMatch(warning -> warning.contains("hunter2"));
      assertThat(pool.nameOf(keys.get(0)))
          .matches("Login#\\p{XDigit}{8}")
          .isNotEqualTo(pool.nameOf(new Login("bob", "x")));
      assertThat(pool.nameOf(keys.get(4))).startsWith("redis://***@db:6379#");
      assertThat(pool.nameOf("ann@example.com")).isEqualTo("ann@example.com");
      assertThat(pool.nameOf("eu-1")).isEqualTo("eu-1");
    }
  }

  @Test
  void keyNamesChoosesHowAKeyIsWritten() {
    config.keyNames(key -> "<" + key + ">");
    Lender<Thing> lender = openKeyed(Quota.upTo(1)).forKey("a");
    take(lender);
    assertThat(start(lender, Style.ASYNC, Duration.ZERO).failure())
        .hasMessageContaining("key '<a>'");
  }

  @ParameterizedTest
  @EnumSource(names = {"PASSIVATE", "DESTROY"})
  void hookThatAlwaysThrowsIsLoggedAFewTimesWithACount(Hook hook) {
    ObjectPool<Thing> pool = openPool();
    factory.failAlways(hook, boom);
    for (int i = 0; i < 100; i++) {
      Lease<Thing> lease = take(pool);
      lease.get().broken = hook == Hook.DESTROY;
      lease.close();
    }
    eventually(
        () -> assertThat(log.warnings()).hasSize(5).last().asString().contains("100 like this"));
  }

  @Test
  void manyFailingKeysAreLoggedAFewTimes() {
    KeyedObjectPool<String, Thing> pool = openKeyed(Quota.upTo(1));
    factory.failAlways(Hook.MAKE, boom);
    for (int i = 0; i < 100; i++) {
      failureOf(pool.forKey("key" + i).borrowAsync());
    }
    eventually(
        () -> assertThat(log.warnings()).hasSize(5).last().asString().contains("100 like this"));
  }
}
