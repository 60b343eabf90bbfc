package dev.cistern.pool;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.lang.reflect.Method;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class PoolConfigTest {
  private static final Duration NEGATIVE = ofNanos(-1);

  @Test
  void hasSafeDefaults() {
    PoolConfig config = PoolConfig.builder().build();
    assertThat(config)
        .returns(8, PoolConfig::maxTotal)
        .returns(0, PoolConfig::initialSize)
        .returns(0, PoolConfig::minIdle)
        .returns(ofSeconds(30), PoolConfig::maxWait)
        .returns(Fairness.BOUNDED, PoolConfig::fairness)
        .returns(ofSeconds(1), PoolConfig::validateAfterIdle)
        .returns(ofMinutes(10), PoolConfig::idleTimeout)
        .returns(Outage.FAIL_IF_EMPTY, PoolConfig::outage)
        .returns(ofSeconds(30), PoolConfig::validationTimeout)
        .returns(4, PoolConfig::maxConcurrentCreations)
        .returns(ofSeconds(30), PoolConfig::shutdownGrace);
    assertThat(
            List.of(
                config.name(),
                config.keepAlive(),
                config.maxLifetime(),
                config.creationTimeout(),
                config.leakThreshold(),
                config.reclaimAfter(),
                config.hookExecutor(),
                config.callbackExecutor()))
        .allMatch(Optional::isEmpty);
    assertThat(config.maxIdle()).isEmpty();
    assertThat(config.maxWaiters()).isEmpty();
    assertThat(
            List.of(
                config.testOnCreate(),
                config.testOnBorrow(),
                config.testOnReturn(),
                config.adaptive(),
                config.destroyLentOnShutdown(),
                config.jmx()))
        .containsOnly(false);
    long start = System.nanoTime();
    assertThat(config.ticker().getAsLong() - start)
        .isBetween(0L, System.nanoTime() - start + ofMinutes(1).toNanos());
  }

  static Stream<Method> settings() {
    return Stream.of(PoolConfig.Builder.class.getMethods())
        .filter(method -> method.getReturnType() == PoolConfig.Builder.class);
  }

  @ParameterizedTest
  @MethodSource("settings")
  void eachSettingSurvivesToBuilderAndChangesNoOther(Method setter) throws Exception {
    Object value =
        Map.<Class<?>, Object>of(
                String.class,
                "orders",
                int.class,
                5,
                boolean.class,
                true,
                Duration.class,
                ofSeconds(7),
                Fairness.class,
                Fairness.FIFO,
                Outage.class,
                Outage.WAIT,
                Function.class,
                (Function<Object, String>) Object::toString,
                Executor.class,
                (Executor) Runnable::run,
                LongSupplier.class,
                (LongSupplier) () -> 0)
            .get(setter.getParameterTypes()[0]);
    PoolConfig.Builder builder = PoolConfig.builder();
    PoolConfig defaults = builder.build();
    setter.invoke(builder, value);
    PoolConfig copy = builder.build().toBuilder().build();

    assertThat(read(defaults, setter)).as("a config built earlier").isNotEqualTo(value);
    for (Method each : settings().toList()) {
      assertThat(read(copy, each))
          .as(each.getName())
          .isEqualTo(each.equals(setter) ? value : read(defaults, each));
    }
  }

  private static Object read(PoolConfig config, Method setter) throws ReflectiveOperationException {
    Object value = PoolConfig.class.getMethod(setter.getName()).invoke(config);
    if (value instanceof OptionalInt number && number.isPresent()) {
      return number.getAsInt();
    }
    return value instanceof Optional<?> optional ? optional.orElse(null) : value;
  }

  @Test
  void toBuilderLeavesTheOriginalAlone() {
    PoolConfig original = PoolConfig.builder().maxLifetime(ofMinutes(1)).build();
    assertThat(original.toBuilder().maxLifetime(null).build().maxLifetime()).isEmpty();
    assertThat(original.maxLifetime()).contains(ofMinutes(1));
  }

  static Stream<Arguments> badSettings() {
    return Stream.of(
        bad("name must not be blank", b -> b.name(" ")),
        bad("maxTotal must be at least 1, but is 0", b -> b.maxTotal(0)),
        bad("initialSize must be at least 0", b -> b.initialSize(-1)),
        bad("minIdle must be at least 0", b -> b.minIdle(-1)),
        bad("maxIdle must be at least 0", b -> b.maxIdle(-1)),
        bad("maxWaiters must be at least 0", b -> b.maxWaiters(-1)),
        bad("maxConcurrentCreations must be at least 1", b -> b.maxConcurrentCreations(0)),
        bad("initialSize (9) must not exceed maxTotal (8)", b -> b.initialSize(9)),
        bad("minIdle (9) must not exceed maxTotal (8)", b -> b.minIdle(9)),
        bad("maxIdle (9) must not exceed maxTotal (8)", b -> b.maxIdle(9)),
        bad("minIdle (3) must not exceed maxIdle (2)", b -> b.minIdle(3).maxIdle(2)),
        bad("initialSize (3) must not exceed maxIdle (2)", b -> b.initialSize(3).maxIdle(2)),
        bad("maxWait must not be negative", b -> b.maxWait(NEGATIVE)),
        bad("shutdownGrace must not be negative", b -> b.shutdownGrace(NEGATIVE)),
        bad("validateAfterIdle must be positive", b -> b.validateAfterIdle(Duration.ZERO)),
        bad("idleTimeout must be positive", b -> b.idleTimeout(NEGATIVE)),
        bad("keepAlive must be positive", b -> b.keepAlive(Duration.ZERO)),
        bad("maxLifetime must be positive", b -> b.maxLifetime(NEGATIVE)),
        bad("creationTimeout must be positive", b -> b.creationTimeout(Duration.ZERO)),
        bad("leakThreshold must be positive", b -> b.leakThreshold(Duration.ZERO)),
        bad("reclaimAfter must be positive", b -> b.reclaimAfter(NEGATIVE)),
        bad(
            "leakThreshold (PT2S) must not exceed reclaimAfter (PT1S)",
            b -> b.leakThreshold(ofSeconds(2)).reclaimAfter(ofSeconds(1))),
        bad(
            "keepAlive (PT2S) must not exceed maxLifetime (PT1S)",
            b -> b.keepAlive(ofSeconds(2)).maxLifetime(ofSeconds(1))));
  }

  private static Arguments bad(String message, UnaryOperator<PoolConfig.Builder> edit) {
    return arguments(message, edit.apply(PoolConfig.builder()));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("badSettings")
  void buildNamesTheBadSetting(String message, PoolConfig.Builder builder) {
    assertThatIllegalArgumentException()
        .isThrownBy(builder::build)
        .withMessageStartingWith(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name",
        "maxWait",
        "fairness",
        "validateAfterIdle",
        "idleTimeout",
        "shutdownGrace",
        "hookExecutor",
        "callbackExecutor",
        "ticker"
      })
  void nullIsRefusedByName(String setting) {
    Method setter =
        settings().filter(method -> method.getName().equals(setting)).findAny().orElseThrow();
    assertThatThrownBy(() -> setter.invoke(PoolConfig.builder(), new Object[] {null}))
        .cause()
        .isInstanceOf(NullPointerException.class)
        .hasMessage(setting);
  }

  @Test
  void acceptsValuesAtTheirLimitsInAnyOrder() {
    PoolConfig config =
        PoolConfig.builder()
            .minIdle(20)
            .initialSize(20)
            .maxIdle(20)
            .maxTotal(20)
            .maxWaiters(0)
            .maxWait(Duration.ZERO)
            .shutdownGrace(Duration.ZERO)
            .idleTimeout(ChronoUnit.FOREVER.getDuration())
            .build();
    assertThat(config.minIdle()).isEqualTo(config.maxTotal());
  }
}
