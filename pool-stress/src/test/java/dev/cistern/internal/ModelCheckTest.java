package dev.cistern.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Model-checks the engine. By default it explores one race for each {@link Fault}; given {@code
 * -Dcistern.stress.interleavings}, it explores every {@link Race} that deeply, and plants each
 * fault.
 */
@Timeout(value = 1, unit = TimeUnit.DAYS) // Lincheck finds hangs itself.
class ModelCheckTest {
  private static final Integer DEEP = Integer.getInteger("cistern.stress.interleavings");
  private static final int INTERLEAVINGS = DEEP != null ? DEEP : 100;

  static Stream<Race> races() {
    return DEEP != null
        ? Arrays.stream(Race.values())
        : Arrays.stream(Fault.values()).map(fault -> fault.race);
  }

  @ParameterizedTest
  @MethodSource("races")
  void noInterleavingBreaksAGuarantee(Race race) {
    ModelChecker.check(race, true, INTERLEAVINGS);
    ModelChecker.check(race, false, INTERLEAVINGS);
  }

  @ParameterizedTest
  @EnumSource
  @EnabledIfSystemProperty(
      named = "cistern.stress.interleavings",
      matches = ".+",
      disabledReason = "Slow: .ci/steps/stress.sh runs it")
  @Timeout(value = 5, unit = TimeUnit.MINUTES)
  void theCheckFailsWhenTheEngineHas(Fault fault, @TempDir Path folder)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.add("-XX:TieredStopAtLevel=1"); // The run is too short for the other compiler to pay.
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), Fault.class.getName(), fault.name()));
    Path output = folder.resolve("output");
    Process check =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(check.waitFor()).as("the exit code").isNotZero();
    } finally {
      check.destroyForcibly();
    }
    assertThat(Files.readString(output)).contains(fault.symptom);
  }
}
