package dev.cistern.vector.milvus.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonNull;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Evaluates expressions as Milvus's source reads. Truth is 0, 1 or 2 for false, unknown and true,
 * so that "and" is the minimum and "or" the maximum. A row maps each field's name to its value.
 */
public final class ExpressionModel {
  private static final Pattern TOKEN =
      Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|[=<>!]+|[-\\w.$]+|\\S");
  private static final Pattern ESCAPE = Pattern.compile("\\\\(?:u(.{4})|U(.{8})|(.))");
  private static final int TRUE = 2;

  private interface Truth extends ToIntFunction<Map<String, Object>> {}

  private interface Operand extends Function<Map<String, Object>, Object> {}

  private final Deque<String> tokens;
  private final boolean threeValued;

  private ExpressionModel(String expression, boolean threeValued) {
    this.tokens =
        new ArrayDeque<>(TOKEN.matcher(expression).results().map(MatchResult::group).toList());
    this.threeValued = threeValued;
  }

  /** With {@code threeValued}, as from 2.6.20, a missing key or another type gives "unknown". */
  public static Predicate<Map<String, Object>> parse(String expression, boolean threeValued) {
    if (expression.equals(Expressions.ALL) || expression.equals(Expressions.NONE)) {
      return row -> expression.equals(Expressions.ALL);
    }
    ExpressionModel model = new ExpressionModel(expression, threeValued);
    Truth truth = model.junction();
    assertThat(model.tokens).isEmpty();
    return row -> truth.applyAsInt(row) == TRUE;
  }

  private Truth junction() {
    List<Truth> terms = new ArrayList<>(List.of(term()));
    String operator = "and".equals(tokens.peek()) ? "and" : "or";
    while (take(operator)) {
      terms.add(term());
    }
    return row ->
        terms.stream()
            .map(term -> term.applyAsInt(row))
            .reduce(operator.equals("and") ? Math::min : Math::max)
            .orElseThrow();
  }

  private Truth term() {
    if (take("(")) {
      return before(")", junction());
    }
    if (take("not")) {
      Truth inner = term();
      return row -> TRUE - inner.applyAsInt(row);
    }
    if (take("exists")) {
      Operand key = operand();
      return row -> truth(threeValued ? !isEmpty(key.apply(row)) : key.apply(row) != null);
    }
    if (take("array_length")) {
      expect("(");
      Operand key = before(")", operand());
      expect("!=");
      expect("0");
      return row -> key.apply(row) instanceof List<?> list ? truth(!list.isEmpty()) : mismatch();
    }
    if (tokens.getFirst().matches("(json|array)_contains(_any)?")) {
      boolean several = tokens.pop().endsWith("_any");
      expect("(");
      Operand key = before(",", operand());
      List<Object> wanted = before(")", several ? list() : List.of(literal()));
      return row ->
          key.apply(row) instanceof List<?> list
              ? truth(list.stream().anyMatch(element -> isAmong(element, wanted)))
              : mismatch();
    }
    Operand key = operand();
    if (take("is")) {
      boolean negated = take("not");
      return before("null", row -> truth((key.apply(row) == null) != negated));
    }
    return comparison(key, tokens.pop());
  }

  private Truth comparison(Operand key, String operator) {
    List<Object> operands = operator.equals("in") ? list() : List.of(literal());
    IntPredicate holds =
        switch (operator) {
          case "==", "in" -> order -> order == 0;
          case ">" -> order -> order > 0;
          case ">=" -> order -> order >= 0;
          case "<" -> order -> order < 0;
          case "<=" -> order -> order <= 0;
          default -> throw new AssertionError(operator);
        };
    Class<?> type = operands.get(0) instanceof Number ? Number.class : operands.get(0).getClass();
    return row -> {
      Object stored = key.apply(row);
      return type.isInstance(stored)
          ? truth(operands.stream().mapToInt(it -> order(stored, it)).anyMatch(holds))
          : mismatch();
    };
  }

  /** A literal with a point finds any number, but one without finds only integers. */
  private static boolean isAmong(Object element, List<Object> wanted) {
    return wanted.contains(element)
        || (element instanceof Number number && wanted.contains(number.doubleValue()));
  }

  private static int order(Object a, Object b) {
    if (a instanceof Long x && b instanceof Long y) {
      return x.compareTo(y);
    }
    return a instanceof Number x && b instanceof Number y
        ? Double.compare(x.doubleValue() + 0.0, y.doubleValue() + 0.0)
        : Arrays.compareUnsigned(a.toString().getBytes(UTF_8), b.toString().getBytes(UTF_8));
  }

  private static boolean isEmpty(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.values().stream().allMatch(ExpressionModel::isEmpty);
    }
    return value instanceof List<?> list
        ? list.stream().allMatch(ExpressionModel::isEmpty)
        : value == null || value instanceof JsonNull;
  }

  private Operand operand() {
    List<String> keys = new ArrayList<>(List.of(tokens.pop()));
    while (take("[")) {
      keys.add((String) before("]", literal()));
    }
    return row -> {
      Object at = row;
      for (String key : keys) {
        if (at instanceof List<?> list && key.matches("\\d+")) {
          at = list.stream().skip(Long.parseLong(key)).findFirst().orElse(null);
        } else {
          at = at instanceof Map<?, ?> map ? map.get(key) : null;
        }
      }
      return at;
    };
  }

  private List<Object> list() {
    expect("[");
    List<Object> values = new ArrayList<>();
    do {
      values.add(literal());
    } while (take(","));
    return before("]", values);
  }

  private Object literal() {
    String token = tokens.pop();
    if (token.startsWith("\"")) {
      return ESCAPE.matcher(token.substring(1, token.length() - 1)).replaceAll(this::unescaped);
    }
    if (token.equals("true") || token.equals("false")) {
      return Boolean.valueOf(token);
    }
    return token.contains(".") ? (Object) Double.valueOf(token) : (Object) Long.valueOf(token);
  }

  private String unescaped(MatchResult escape) {
    String hex = escape.group(1) == null ? escape.group(2) : escape.group(1);
    return Matcher.quoteReplacement(
        hex == null ? escape.group(3) : Character.toString(Integer.parseInt(hex, 16)));
  }

  private int mismatch() {
    return threeValued ? 1 : 0;
  }

  private static int truth(boolean holds) {
    return holds ? TRUE : 0;
  }

  private boolean take(String token) {
    return token.equals(tokens.peek()) && !tokens.pop().isEmpty();
  }

  private void expect(String token) {
    if (!take(token)) {
      throw new AssertionError("Expected " + token + " before " + tokens);
    }
  }

  private <T> T before(String token, T parsed) {
    expect(token);
    return parsed;
  }
}
