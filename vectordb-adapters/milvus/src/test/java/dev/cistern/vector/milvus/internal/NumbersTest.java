package dev.cistern.vector.milvus.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonParser;
import com.google.gson.ToNumberPolicy;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Filter;
import dev.cistern.vector.Filter.Operator;
import dev.cistern.vector.spi.Comparison;
import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Holds expressions to the rows that milvus-lite 2.5.1, which embeds Milvus's own evaluator,
 * returned for them. An expression that changes has to be run there again. The expression {@code
 * false} is never sent, and stands for no rows. Its parser lacks {@code exists}, which was worked
 * out from the rows.
 */
class NumbersTest {
  private static final Path RECORDING = Path.of("src/test/resources/number-comparisons.json");
  private static final String DESCRIPTION =
      """
      {'fields':[{'name':'id','type':'Int64','primaryKey':true},
                 {'name':'vector','type':'FloatVector'},{'name':'metadata','type':'JSON'},
                 {'name':'f','type':'Float'},{'name':'d','type':'Double'}]}
      """;

  record Recording(List<Map<String, Object>> rows, List<Answer> answers) {}

  record Found(String expression, List<Integer> rows) {}

  record Answer(String field, Operator operator, List<Object> values, Found sure, Found possible) {}

  @Test
  void milvusAnswersComparisonsThatItWouldRoundAsTheFilterDefines() throws IOException {
    Recording recording =
        new GsonBuilder()
            .setObjectToNumberStrategy(ToNumberPolicy.LONG_OR_DOUBLE)
            .create()
            .fromJson(Files.readString(RECORDING, UTF_8), Recording.class);
    MilvusFilters filters =
        new MilvusFilters(
            MilvusSchema.of(JsonParser.parseString(DESCRIPTION), FieldNames.DEFAULT), key -> true);

    assertThat(recording.answers())
        .isNotEmpty()
        .allSatisfy(
            answer -> {
              Comparison comparison =
                  new Comparison(
                      Field.of(answer.field()), answer.operator(), answer.values(), false);
              Selection<Condition> selection = MilvusFiltersTest.translate(filters, comparison);
              assertThat(Condition.text(selection.sure())).isEqualTo(answer.sure().expression());
              assertThat(Condition.text(selection.possible()))
                  .isEqualTo(answer.possible().expression());
              assertThat(matching(recording.rows(), MilvusFiltersTest.filter(comparison)))
                  .as("%s", comparison)
                  .containsAll(answer.sure().rows())
                  .isSubsetOf(answer.possible().rows());
            });
  }

  private static List<Integer> matching(List<Map<String, Object>> rows, Filter filter) {
    return IntStream.range(0, rows.size())
        .filter(i -> filter.matches(rows.get(i)))
        .boxed()
        .toList();
  }
}
