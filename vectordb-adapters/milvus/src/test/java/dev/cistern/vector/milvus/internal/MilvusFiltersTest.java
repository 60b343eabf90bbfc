package dev.cistern.vector.milvus.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Filter.Operator;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.JsonIn;
import dev.cistern.vector.spi.Selection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every kind of comparison on every kind of value, under the logics before and since 2.6.20. */
class MilvusFiltersTest {
  private static final String VALUES =
      """
      ['', 'a', 'z', true, false, -3, 2, 2.0, 2.5, null, 9007199254740992, 9007199254740993,
       9007199254740992.0, [], [null], ['a'], ['y', 'z'], [2], [2.0, 'a'], [true], [-3, 2.5], [[2]],
       [null, 2], [[], 'a'], [9007199254740993], {}, {'b': 2}, {'b': 'a'}, {'b': [2]}, {'0': 2},
       {'b': {'c': 2}}, {'b.c': 2}, [{'b': 2}], [{}, {'b': 'a'}], {'b': [{'c': 2}]}]
      """;
  private static final List<Object> OPERANDS =
      List.of("a", "", 2L, -3L, 2.5, 9007199254740992L, 9007199254740993L);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void sureRowsMatchAndMatchingRowsArePossible(boolean threeValued) throws IOException {
    List<Map<String, Object>> shown = new ArrayList<>(List.of(Map.of(), Map.of("k.b", 2L)));
    for (Object value :
        JsonIn.of(JsonParser.parseString(VALUES).toString()).nextList(JsonIn::nextField)) {
      shown.add(Map.of("k", value));
    }
    // Without maps, complements can be had under either logic.
    for (List<Map<String, Object>> bags :
        List.of(shown, shown.stream().filter(it -> !(it.get("k") instanceof Map)).toList())) {
      Function<String, List<Map<String, Object>>> meeting =
          text -> {
            Predicate<Map<String, Object>> test = ExpressionModel.parse(text, threeValued);
            return bags.stream().filter(bag -> test.test(Map.of("metadata", bag))).toList();
          };
      MilvusFilters filters =
          new MilvusFilters(schema(), key -> meeting.apply(key.isDecided()).size() == bags.size());
      for (Comparison comparison : comparisons()) {
        Selection<Condition> selection = translate(filters, comparison);
        List<Map<String, Object>> matching =
            bags.stream().filter(filter(comparison)::matches).toList();
        List<Map<String, Object>> sure = meeting.apply(Condition.text(selection.sure()));

        assertThat(matching)
            .as("%s", comparison)
            .isSubsetOf(meeting.apply(Condition.text(selection.possible())))
            .containsAll(sure);
        filters
            .complement(selection.sure())
            .ifPresent(
                others ->
                    assertThat(meeting.apply(Condition.text(others)))
                        .as("the complement of %s", comparison)
                        .isEqualTo(bags.stream().filter(bag -> !sure.contains(bag)).toList()));
      }
    }
  }

  @Test
  void theModelShowsWhyAPlainNegationIsWrong() {
    String plain = "not (metadata[\"k\"] == \"a\")";

    assertThat(ExpressionModel.parse(plain, false)).accepts(Map.of());
    assertThat(ExpressionModel.parse(plain, true)).rejects(Map.of());
  }

  static Selection<Condition> translate(MilvusFilters filters, Comparison comparison) {
    return comparison.operator() == Operator.EQ
        ? filters.equality(comparison)
        : filters.range(comparison);
  }

  static Filter filter(Comparison comparison) {
    String name = comparison.field().name();
    Filter plain =
        comparison.operator() == Operator.EQ
            ? Filter.in(name, comparison.values())
            : new Filter.Compare(name, comparison.operator(), comparison.value());
    return comparison.negated() ? Filter.not(plain) : plain;
  }

  private static List<Comparison> comparisons() {
    List<Comparison> all = new ArrayList<>();
    for (String name : List.of("k", "k.b", "k.0", "k.b.c")) {
      for (boolean negated : List.of(false, true)) {
        for (Operator operator : Operator.values()) {
          OPERANDS.forEach(value -> all.add(Comparison.of(name, operator, value, negated)));
        }
        Comparison flag = Comparison.of(name, Operator.EQ, true, negated);
        all.addAll(List.of(flag, flag.with(List.of(false))));
        all.addAll(List.of(flag.with(List.of("a", "y")), flag.with(List.of(2L, -3L))));
      }
    }
    return all;
  }

  private static MilvusSchema schema() {
    String fields =
        """
        {'name':'vector','type':'FloatVector'},{'name':'text','type':'VarChar'},
        {'name':'metadata','type':'JSON'},
        {'name':'id','type':'VarChar','primaryKey':true,'params':[{'key':'max_length','value':512}]}
        """;
    return MilvusSchema.of(
        JsonParser.parseString("{'fields':[" + fields + "]}"), FieldNames.DEFAULT);
  }
}
