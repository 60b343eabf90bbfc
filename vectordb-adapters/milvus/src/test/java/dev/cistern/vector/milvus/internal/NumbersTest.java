package dev.cistern.vector.milvus.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonParser;
import com.google.gson.ToNumberPolicy;
import dev.cistern.vector.FieldNames;
import dev.cistern.vector.Filter;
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
 * false} is never sent, and stands for no rows.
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

  record Answer(
      String field,
      Filter.Operator operator,
      List<Object> values,
      String expression,
      List<Integer> rows) {
    Filter filter() {
      return values.size() == 1
          ? new Filter.Compare(field, operator, values.get(0))
          : Filter.in(field, values);
    }
  }

  @Test
  void milvusAnswersComparisonsThatItWouldRoundAsTheFilterDefines() throws IOException {
    Recording recording =
        new GsonBuilder()
            .setObjectToNumberStrategy(ToNumberPolicy.LONG_OR_DOUBLE)
            .create()
            .fromJson(Files.readString(RECORDING, UTF_8), Recording.class);
    Expressions expressions =
        new Expressions(
            Layout.of(JsonParser.parseString(DESCRIPTION).getAsJsonObject(), FieldNames.DEFAULT));

    assertThat(recording.answers())
        .isNotEmpty()
        .allSatisfy(
            answer -> {
              assertThat(expressions.of(answer.filter())).isEqualTo(answer.expression());
              assertThat(answer.rows())
                  .as(answer.expression())
                  .isEqualTo(matching(recording.rows(), answer.filter()));
            });
  }

  private static List<Integer> matching(List<Map<String, Object>> rows, Filter filter) {
    return IntStream.range(0, rows.size())
        .filter(i -> filter.matches(rows.get(i)))
        .boxed()
        .toList();
  }
}
