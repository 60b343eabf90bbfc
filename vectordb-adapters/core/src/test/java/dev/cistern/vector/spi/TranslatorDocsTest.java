package dev.cistern.vector.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.Filter;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The translator in docs/writing-an-adapter.md. */
class TranslatorDocsTest {
  private final ShelfFilters filters = new ShelfFilters();

  @Test
  void itIsExactForStringsAndLeavesTheRestToTheCore() {
    assertThat(filters.equality(Comparison.of("lang", Filter.Operator.EQ, "en", true)))
        .isEqualTo(Selection.exactly("not (\"lang\" in [\"en\"])"));
    assertThat(filters.equality(Comparison.of("year", Filter.Operator.EQ, 2020L, true)))
        .isEqualTo(new Selection<>("false", "true"));
  }

  private static final class ShelfFilters implements FilterTranslator<String> {
    @Override
    public Selection<String> equality(Comparison comparison) {
      if (!comparison.field().isFlat() || !(comparison.value() instanceof String)) {
        return unknown();
      }
      String clause = quote(comparison.field().name()) + " in " + quote(comparison.values());
      return negatedIf(comparison, Selection.exactly(clause));
    }

    @Override
    public Selection<String> range(Comparison comparison) {
      return unknown();
    }

    @Override
    public String everything() {
      return "true";
    }

    @Override
    public String nothing() {
      return "false";
    }

    @Override
    public String and(List<String> clauses) {
      return "(" + String.join(" and ", clauses) + ")";
    }

    @Override
    public String or(List<String> clauses) {
      return "(" + String.join(" or ", clauses) + ")";
    }

    @Override
    public String presence(Field field) {
      return everything();
    }

    @Override
    public Optional<String> complement(String clause) {
      return Optional.of("not (" + clause + ")");
    }

    private static String quote(Object value) {
      return JsonOut.toString(out -> out.value(value));
    }
  }
}
