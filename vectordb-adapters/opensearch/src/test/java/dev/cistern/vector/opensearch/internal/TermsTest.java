package dev.cistern.vector.opensearch.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class TermsTest {
  @Test
  void numbersSortByTheirExactValues() {
    List<Number> rising =
        List.of(
            -1e300,
            Long.MIN_VALUE,
            Long.MIN_VALUE + 1,
            -9007199254740993L,
            -1.5,
            -1L,
            0L,
            1e-300,
            1L,
            0x1p53,
            9007199254740993L,
            9007199254740994L,
            Long.MAX_VALUE - 1,
            Long.MAX_VALUE,
            0x1p63);

    assertThat(rising.stream().map(number -> Terms.of("x", number)).toList())
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(Terms.of("x", -0.0)).isEqualTo(Terms.of("x", 0L));
  }
}
