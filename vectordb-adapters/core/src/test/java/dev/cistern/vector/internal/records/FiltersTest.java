package dev.cistern.vector.internal.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.vector.Filter;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FiltersTest {
  private static final List<Object> VALUES = List.of(1L, 2L, 1.5, 2.5, "x", "y", true, false);

  private final Random random = new Random(1);

  @Test
  void normalisingKeepsTheMeaningAndGivesTheNormalForm() {
    for (int i = 0; i < 2000; i++) {
      Filter filter = filter(4);
      Filter normal = Filters.normalise(filter);
      if (!normal.equals(Filter.ALL) && !normal.equals(Filter.NONE)) {
        assertNormal(normal);
      }
      for (int j = 0; j < 10; j++) {
        Map<String, Object> metadata =
            j % 2 == 0 ? Map.of("a", value(), "b", value()) : Map.of("a", value());
        assertThat(normal.matches(metadata))
            .as("%s on %s", filter, metadata)
            .isEqualTo(filter.matches(metadata));
      }
    }
  }

  @Test
  void findsFiltersThatMatchEverything() {
    assertThat(Filters.normalise(Filter.or(Filter.eq("a", 1), Filter.ne("a", 1.0))))
        .isEqualTo(Filter.ALL);
    assertThat(Filters.normalise(Filter.or(Filter.eq("a", 1), Filter.notIn("b"))))
        .isEqualTo(Filter.ALL);
  }

  @Test
  void aChainOfAnyLengthBecomesOneList() {
    Filter chain = Filter.NONE;
    for (int i = 0; i < 100_000; i++) {
      chain = Filter.not(Filter.not(Filter.or(chain, Filter.eq("a", i))));
    }
    assertThat(((Filter.In) Filters.normalise(chain)).values()).hasSize(100_000);
  }

  @Test
  void aFilterPastALimitIsRefusedWithThatLimit() {
    Filter ladder = Filter.eq("a", 0);
    Filter doubling = Filter.gt("a", 0);
    for (int i = 0; i < 2000; i++) {
      ladder = Filter.and(Filter.or(ladder, Filter.gt("a", i)), Filter.gt("b", i));
      doubling = Filter.and(doubling, doubling);
    }
    Map.of("250 deep", ladder, "1000000 parts", doubling)
        .forEach(
            (limit, filter) ->
                assertThatThrownBy(() -> Filters.normalise(filter)).hasMessageContaining(limit));
  }

  private static void assertNormal(Filter filter) {
    if (filter instanceof Filter.Not not) {
      assertThat(not.operand()).isInstanceOfAny(Filter.Compare.class, Filter.In.class);
      assertNormal(not.operand());
    } else if (filter instanceof Filter.In in) {
      assertThat(in.values())
          .hasSizeGreaterThan(1)
          .hasOnlyElementsOfType(in.values().get(0).getClass());
      assertThat(in.values().get(0)).isNotInstanceOf(Boolean.class);
    } else if (filter instanceof Filter.And and) {
      assertThat(and.operands()).hasSizeGreaterThan(1).allSatisfy(FiltersTest::assertNormal);
    } else if (filter instanceof Filter.Or or) {
      assertThat(or.operands()).hasSizeGreaterThan(1).allSatisfy(FiltersTest::assertNormal);
    }
  }

  private Filter filter(int depth) {
    String field = random.nextBoolean() ? "a" : "b";
    return switch (random.nextInt(depth == 0 ? 3 : 8)) {
      case 0 -> Filter.eq(field, value());
      case 1 -> Filter.gt(field, random.nextInt(3));
      case 2 -> Filter.in(field, some(this::value));
      case 3, 4 -> Filter.and(some(() -> filter(depth - 1)));
      case 5, 6 -> Filter.or(some(() -> filter(depth - 1)));
      default -> Filter.not(filter(depth - 1));
    };
  }

  private <T> List<T> some(Supplier<T> source) {
    return Stream.generate(source).limit(random.nextInt(4)).toList();
  }

  private Object value() {
    return VALUES.get(random.nextInt(VALUES.size()));
  }
}
