package dev.cistern.vector.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.vector.Filter;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The translator in docs/writing-an-adapter.md. */
class TranslatorDocsTest {
  private final ShelfFilters filters = new ShelfFilters();

  @Test
  void itIsExactForStringsAndLeavesTheRestToTheCore() {
    Selection<String> strings =
        filters.equality(Comparison.of("lang", Filter.Operator.EQ, "en", true));

    assertThat(strings.isExact()).isTrue();
    assertThat(ShelfFilters.text(strings.sure())).isEqualTo("not (\"lang\" in [\"en\"])");
    assertThat(filters.equality(Comparison.of("year", Filter.Operator.EQ, 2020L, true)))
        .isEqualTo(filters.unknown());
  }

  private static final class ShelfFilters implements FilterTranslator<String> {
    @Override
    public Selection<String> equality(Comparison comparison) {
      if (!comparison.field().isFlat() || !(comparison.value() instanceof String)) {
        return unknown();
      }
      String condition = quote(comparison.field().name()) + " in " + quote(comparison.values());
      return negatedIf(comparison, Selection.exactly(Clause.of(condition)));
    }

    @Override
    public Selection<String> range(Comparison comparison) {
      return unknown();
    }

    @Override
    public Clause<String> presence(Field field) {
      return Clause.everything();
    }

    @Override
    public Optional<Clause<String>> complement(Clause<String> clause) {
      return Optional.of(clause.not());
    }

    static String text(Clause<String> where) {
      return where.fold(
          condition -> condition,
          (join, operands) ->
              switch (join) {
                case AND -> "(" + String.join(" and ", operands) + ")";
                case OR -> "(" + String.join(" or ", operands) + ")";
                case NOT -> "not (" + operands.get(0) + ")";
              });
    }

    private static String quote(Object value) {
      return JsonOut.toString(out -> out.value(value));
    }
  }
}
