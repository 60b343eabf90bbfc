package dev.cistern.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.cistern.pool.Fairness;
import dev.cistern.pool.PoolConfig;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

final class PropertiesTest {
  /** The pool's setters, except those that take code. A new one fails until it has a property. */
  static Stream<Method> poolSettings() {
    return Stream.of(PoolConfig.Builder.class.getDeclaredMethods())
        .filter(method -> Modifier.isPublic(method.getModifiers()))
        .filter(method -> method.getParameterCount() == 1)
        .filter(method -> !method.getParameterTypes()[0].isInterface())
        .filter(method -> !method.getName().equals("outage")); // A store always fails over.
  }

  @ParameterizedTest
  @MethodSource("poolSettings")
  void eachPoolSettingHasAPropertyThatSetsItAlone(Method setter) throws Exception {
    Map<Class<?>, Object> samples =
        Map.of(
            int.class,
            3,
            boolean.class,
            true,
            String.class,
            "docs",
            Duration.class,
            Duration.ofSeconds(7),
            Fairness.class,
            Fairness.FIFO);
    Object value = samples.get(setter.getParameterTypes()[0]);
    PoolConfig.Builder expected = PoolConfig.builder();
    setter.invoke(expected, value);
    String name = "pool." + DataObjectPropertyName.toDashedForm(setter.getName());
    Binder binder = new Binder(new MapConfigurationPropertySource(Map.of(name, value.toString())));

    PoolConfig.Builder bound = PoolConfig.builder();
    binder.bind("pool", PoolProperties.class).get().applyTo(bound);

    assertThat(bound).usingRecursiveComparison().isEqualTo(expected);
  }

  @Test
  void theIdeMetadataDescribesEveryProperty() throws IOException {
    // By path, since each of Spring Boot's jars has a resource of this name.
    Path file = Path.of("target/classes/META-INF/spring-configuration-metadata.json");
    JsonObject metadata = JsonParser.parseString(Files.readString(file, UTF_8)).getAsJsonObject();
    Map<String, JsonObject> properties = new HashMap<>();
    metadata
        .getAsJsonArray("properties")
        .forEach(
            each ->
                properties.put(
                    each.getAsJsonObject().get("name").getAsString(), each.getAsJsonObject()));
    List<String> expected = names("cistern.vector", VectorStoreProperties.class).toList();

    assertThat(properties.keySet())
        .containsAll(expected)
        .contains("management.health.cistern.enabled")
        .hasSize(expected.size() + 1);
    assertThat(properties.values()).allMatch(property -> property.has("description"));
  }

  private static Stream<String> names(String prefix, Class<?> type) {
    if (!type.isRecord()) {
      return Stream.of(prefix);
    }
    return Stream.of(type.getRecordComponents())
        .flatMap(part -> names(prefix + "." + dashed(part), part.getType()));
  }

  private static String dashed(RecordComponent part) {
    return DataObjectPropertyName.toDashedForm(part.getName());
  }
}
