package dev.cistern.commonspool2;

import static dev.cistern.commonspool2.CommonsContract.FOREVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.cistern.pool.Fairness;
import dev.cistern.pool.PoolConfig;
import dev.cistern.pool.Quota;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.apache.commons.pool2.impl.DefaultEvictionPolicy;
import org.apache.commons.pool2.impl.GenericKeyedObjectPoolConfig;
import org.apache.commons.pool2.impl.GenericObjectPoolConfig;
import org.junit.jupiter.api.Test;

class ConvertedConfigTest {
  private final GenericObjectPoolConfig<String> plain = new GenericObjectPoolConfig<>();
  private final GenericKeyedObjectPoolConfig<String> keyed = new GenericKeyedObjectPoolConfig<>();

  @Test
  void defaultsKeepTheirMeaning() {
    PoolConfig config = ConvertedConfig.of(plain).config();

    assertThat(config.maxTotal()).isEqualTo(8);
    assertThat(config.maxIdle()).isEmpty();
    assertThat(List.of(config.maxWait(), config.idleTimeout(), config.validateAfterIdle()))
        .containsOnly(FOREVER);
    assertThat(config.validationTimeout()).isEqualTo(FOREVER);
    assertThat(config.jmx()).isTrue();
    assertThat(ConvertedConfig.of(plain).unmatched()).isEmpty();
    assertThat(ConvertedConfig.of(keyed).unmatched()).isEmpty();
    assertThat(ConvertedConfig.of(keyed).config().maxTotal()).isEqualTo(Integer.MAX_VALUE);
    assertThat(ConvertedConfig.of(keyed).quota()).isEqualTo(Quota.upTo(8));
  }

  @Test
  void convertsWhatHasAnEquivalent() {
    plain.setMaxTotal(20);
    plain.setMaxIdle(10);
    plain.setMinIdle(2);
    plain.setMaxWait(Duration.ofSeconds(3));
    plain.setFairness(true);
    plain.setTestOnCreate(true);
    plain.setTestWhileIdle(true);
    plain.setTimeBetweenEvictionRuns(Duration.ofSeconds(30));
    plain.setMinEvictableIdleDuration(Duration.ofMillis(-1));
    plain.setSoftMinEvictableIdleDuration(Duration.ofMinutes(2));
    PoolConfig config = ConvertedConfig.of(plain).config();

    assertThat(config.maxTotal()).isEqualTo(20);
    assertThat(config.maxIdle()).hasValue(10);
    assertThat(config.minIdle()).isEqualTo(2);
    assertThat(config.maxWait()).hasSeconds(3);
    assertThat(config.fairness()).isEqualTo(Fairness.FIFO);
    assertThat(config.testOnCreate()).isTrue();
    assertThat(config.keepAlive()).hasValue(Duration.ofSeconds(30));
    assertThat(config.idleTimeout()).hasMinutes(2);
    assertThat(ConvertedConfig.of(plain).unmatched()).isEmpty();
  }

  @Test
  void anEvictorThatTestsNoObjectsIsOff() {
    plain.setTimeBetweenEvictionRuns(Duration.ofSeconds(30));
    plain.setTestWhileIdle(true);
    plain.setNumTestsPerEvictionRun(0);
    PoolConfig config = ConvertedConfig.of(plain).config();

    assertThat(config.idleTimeout()).isEqualTo(FOREVER);
    assertThat(config.keepAlive()).isEmpty();
  }

  @Test
  void acceptsEveryMixOfCountsThatCommonsAccepts() {
    int[] counts = {-1, 0, 1, 5, 50};
    for (int max : new int[] {-1, 1, 5}) {
      for (int maxIdle : counts) {
        for (int minIdle : counts) {
          plain.setMaxTotal(max);
          plain.setMaxIdle(maxIdle);
          plain.setMinIdle(minIdle);
          keyed.setMaxTotal(max);
          keyed.setMaxIdlePerKey(maxIdle);
          keyed.setMinIdlePerKey(minIdle);
          assertThat(ConvertedConfig.of(plain).config().minIdle())
              .isBetween(0, Math.max(0, minIdle));
          assertThat(ConvertedConfig.of(keyed).quota().max()).isEqualTo(max < 0 ? 8 : max);
        }
      }
    }
    plain.setMaxTotal(0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ConvertedConfig.of(plain))
        .withMessageContaining("maxTotal");
  }

  @Test
  void namesWhatHasNone() {
    keyed.setLifo(false);
    keyed.setEvictionPolicy(new DefaultEvictionPolicy<>());
    keyed.setEvictionPolicyClassName("com.example.Policy");
    keyed.setNumTestsPerEvictionRun(-1);
    keyed.setEvictorShutdownTimeout(Duration.ofSeconds(1));
    keyed.setJmxNameBase("com.example:name=");
    keyed.setJmxNamePrefix("parsers");
    keyed.setCollectDetailedStatistics(false);
    keyed.setReuseCapacityOnReturn(false);
    keyed.setReuseCapacityOnMaintenance(true);
    keyed.setMinIdlePerKey(1);
    keyed.setTimeBetweenEvictionRuns(Duration.ofSeconds(1));

    assertThat(ConvertedConfig.of(keyed).unmatched())
        .containsOnlyKeys(
            "lifo",
            "evictionPolicy",
            "evictionPolicyClassName",
            "numTestsPerEvictionRun",
            "evictorShutdownTimeout",
            "jmxNameBase",
            "jmxNamePrefix",
            "collectDetailedStatistics",
            "reuseCapacityOnReturn",
            "reuseCapacityOnMaintenance",
            "minEvictableIdleDuration");
  }

  /** Fails when a newer commons-pool2 adds a setting, which then needs converting too. */
  @Test
  void theMigrationPageCoversEverySetting() throws IOException {
    String page = Files.readString(Path.of("../../docs/commons-pool2.md")).toLowerCase(Locale.ROOT);
    for (Class<?> type : List.of(plain.getClass(), keyed.getClass())) {
      for (Method method : type.getMethods()) {
        if (method.getName().startsWith("set") && !method.isAnnotationPresent(Deprecated.class)) {
          String setting = "`" + method.getName().substring(3).toLowerCase(Locale.ROOT) + "`";
          assertThat(page.contains(setting)).as(setting).isTrue();
        }
      }
    }
  }
}
