package dev.cistern.vector.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.Filter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  @Test
  void theFormForIntegersMatchesTheSameIntegers() {
    for (Filter.Operator operator : Filter.Operator.values()) {
      for (Object value : List.of(2.5, -2.5, 0.5, 2L, 1e30, -1e30, 0x1p63, -0x1p63, "2")) {
        Filter given = new Filter.Compare("n", operator, value);
        Filter whole =
            Comparison.of("n", operator, value, false)
                .onIntegers()
                .<Filter>map(form -> new Filter.Compare("n", form.operator(), (Long) form.value()))
                .orElse(Filter.NONE);
        for (long n : new long[] {Long.MIN_VALUE, -3, -2, 0, 1, 2, 3, Long.MAX_VALUE}) {
          assertThat(whole.matches(Map.of("n", n)))
              .as("%s on %s", given, n)
              .isEqualTo(given.matches(Map.of("n", n)));
        }
      }
    }
  }
}
