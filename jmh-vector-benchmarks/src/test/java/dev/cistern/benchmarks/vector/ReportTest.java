package dev.cistern.benchmarks.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportTest {
  @Test
  void ratiosAreToCisternAtTheSameDimension() {
    String table =
        Tables.comparison(
            List.of(
                figure("384", "cistern", 300, 10),
                figure("768", "cistern", 200, 20),
                figure("384", "rival", 100, 40),
                figure("768", "rival", 400, 10)));

    assertThat(table.replaceAll(" +", " ").lines())
        .containsSubsequence(
            "| 384 | rival | 100 +-5% | 40.0 | 3.00x | 0.25x |",
            "| 768 | rival | 400 +-5% | 10.0 | 0.50x | 2.00x |");
  }

  @Test
  void suitesFollowTheServer() {
    assertThat(Suite.choose("", ""))
        .contains(Suite.CONNECTIONS, Suite.MILLION)
        .doesNotContain(Suite.SEARCH);
    assertThat(Suite.choose("", "chroma+http://localhost:8000"))
        .containsExactly(Suite.STARTUP, Suite.SEARCH, Suite.LOAD, Suite.OPERATIONS);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Suite.choose("json, Load", ""))
        .withMessage("The suite load needs -Dbench.url=chroma|qdrant|weaviate+http://HOST:PORT");
  }

  private static Figure figure(String dimension, String client, double rate, double cpu) {
    return new Figure(Map.of("dimension", dimension, "client", client), rate, 0.05, cpu);
  }
}
