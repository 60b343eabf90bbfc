package dev.cistern.vector.milvus.internal;

import static java.util.stream.Collectors.joining;

import dev.cistern.vector.Filter;
import dev.cistern.vector.spi.BackendException;
import dev.cistern.vector.spi.Comparison;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes filters in Milvus's expression language.
 *
 * <p>A comparison with a JSON key that is absent, or of another type, is false before Milvus 2.6.20
 * and "unknown" since, and {@code not} keeps it unknown. So a negation lists every way in which a
 * record can fail the comparison, each as a test that comes out true under both logics.
 *
 * <p>Values are literals, as templates pass numbers through doubles. Every operand is in
 * parentheses, as {@code not} binds tighter than a comparison and {@code exists} looser than all.
 */
record Expressions(Layout layout) {
  /** Stands for "every row". Milvus takes it as that, except in a delete. */
  static final String ALL = "";

  /** Stands for "no row". It is never sent. */
  static final String NONE = "false";

  // Milvus does not unescape keys, and compares them with the raw text of the stored JSON.
  private static final Pattern UNREACHABLE_KEY =
      Pattern.compile("[\"\\\\\\[\\]<>&\\p{Cntrl}\\u2028\\u2029\\x{10000}-\\x{10FFFF}]");

  String of(Filter filter) {
    if (filter instanceof Filter.And and) {
      return all(and.operands().stream().map(this::of));
    }
    if (filter instanceof Filter.Or or) {
      return any(or.operands().stream().map(this::of));
    }
    Comparison comparison = Comparison.of(filter);
    Column column = layout.columns().get(comparison.field());
    if (column != null) {
      return onColumn(column, comparison);
    }
    Stream<String> paths = layout.containers().stream().map(in -> path(in, comparison.field()));
    return comparison.negated()
        ? all(paths.map(path -> failsInJson(path, comparison)))
        : any(paths.map(path -> holdsInJson(path, comparison)));
  }

  String idIn(List<String> ids) {
    return layout.id().name() + " in " + list(ids.stream().map(this::idValue));
  }

  String idAfter(String id) {
    return layout.id().name() + " > " + literal(idValue(id));
  }

  /** Returns an expression that every row matches, for a delete. */
  String anyId() {
    return layout.id().name() + (layout.id().isInteger() ? " <= " + Long.MAX_VALUE : " >= \"\"");
  }

  static String all(Stream<String> parts) {
    return join(parts, "and", ALL, NONE);
  }

  static String any(Stream<String> parts) {
    return join(parts, "or", NONE, ALL);
  }

  private static String join(Stream<String> all, String operator, String neutral, String decisive) {
    List<String> parts = all.filter(part -> !part.equals(neutral)).toList();
    if (parts.contains(decisive)) {
      return decisive;
    }
    return switch (parts.size()) {
      case 0 -> neutral;
      case 1 -> parts.get(0);
      default -> parts.stream().collect(joining(") " + operator + " (", "(", ")"));
    };
  }

  private static String not(String expression) {
    return expression.equals(NONE) ? ALL : "not (" + expression + ")";
  }

  private static String onColumn(Column column, Comparison comparison) {
    String holds = holdsInColumn(column, comparison);
    if (!comparison.negated()) {
      return holds;
    }
    return any(Stream.of(column.nullable() ? column.name() + " is null" : NONE, not(holds)));
  }

  private static String holdsInColumn(Column column, Comparison comparison) {
    String name = column.name();
    Object value = comparison.value();
    if (column.isInteger()) {
      return comparison.onIntegers().map(whole -> compare(name, whole)).orElse(NONE);
    }
    if (column.isDecimal()) {
      return value instanceof Number ? Numbers.inDecimalColumn(column, comparison) : NONE;
    }
    return switch (column.type()) {
      case "Bool" -> value instanceof Boolean ? compare(name, comparison) : NONE;
      case Column.STRING -> value instanceof String ? compare(name, comparison) : NONE;
      case Column.STRINGS -> value instanceof String ? contains("array", name, comparison) : NONE;
      default ->
          throw BackendException.unsupported(
              "field \"" + name + "\" is declared as " + column.type() + ", and has no filters");
    };
  }

  private static String holdsInJson(String path, Comparison comparison) {
    String inList =
        comparison.value() instanceof String ? contains("json", path, comparison) : NONE;
    return any(Stream.of(compareInJson(path, comparison), inList));
  }

  private static String failsInJson(String path, Comparison comparison) {
    String absent = not("exists " + path);
    String isList = "exists " + path + "[0]";
    String isString = path + " >= \"\"";
    String isNumber = path + " >= " + -Double.MAX_VALUE;
    String isBoolean = any(Stream.of(path + " == true", path + " == false"));
    String differs = not(compareInJson(path, comparison));
    if (comparison.value() instanceof String) {
      return any(
          Stream.of(
              absent,
              isNumber,
              isBoolean,
              all(Stream.of(not(isList), differs)),
              all(Stream.of(isList, not(contains("json", path, comparison))))));
    }
    String otherType = comparison.value() instanceof Number ? isBoolean : isNumber;
    return any(Stream.of(absent, differs, isString, otherType, isList));
  }

  private static String compareInJson(String path, Comparison comparison) {
    return comparison.value() instanceof Number
        ? Numbers.inJson(path, comparison)
        : compare(path, comparison);
  }

  private static String compare(String operand, Comparison comparison) {
    return compare(operand, comparison.operator(), comparison.values());
  }

  static String compare(String operand, Filter.Operator operator, List<?> values) {
    if (values.size() > 1) {
      return operand + " in " + list(values.stream());
    }
    String symbol =
        switch (operator) {
          case EQ -> " == ";
          case GT -> " > ";
          case GTE -> " >= ";
          case LT -> " < ";
          case LTE -> " <= ";
        };
    return operand + symbol + literal(values.get(0));
  }

  private static String contains(String container, String operand, Comparison comparison) {
    return container + "_contains_any(" + operand + ", " + list(comparison.values().stream()) + ")";
  }

  private static String path(String container, String key) {
    if (UNREACHABLE_KEY.matcher(key).find()) {
      throw BackendException.unsupported(
          "a filter cannot name field "
              + literal(key)
              + ", as Milvus finds no key with a quote, a backslash, a square bracket, <, >, &,"
              + " a control character or a character above U+FFFF");
    }
    return container + "[\"" + key + "\"]";
  }

  private Object idValue(String id) {
    return layout.id().isInteger() ? Long.valueOf(id) : id;
  }

  private static String list(Stream<?> values) {
    return values.map(Expressions::literal).collect(joining(", ", "[", "]"));
  }

  private static String literal(Object value) {
    if (!(value instanceof String string)) {
      // The parser reads the digits before it applies the sign, and these would overflow.
      return value.equals(Long.MIN_VALUE) ? "(" + -Long.MAX_VALUE + " - 1)" : value.toString();
    }
    // Go's escapes. All but ASCII is escaped, as the parser corrupts some raw Han characters.
    StringBuilder text = new StringBuilder(string.length() + 2).append('"');
    for (int i = 0; i < string.length(); ) {
      int c = string.codePointAt(i);
      i += Character.charCount(c);
      if (c == '"' || c == '\\') {
        text.append('\\').append((char) c);
      } else if (c >= ' ' && c <= '~') {
        text.append((char) c);
      } else if (Character.isBmpCodePoint(c)) {
        text.append("\\u").append(HexFormat.of().toHexDigits((char) c));
      } else {
        text.append("\\U").append(HexFormat.of().toHexDigits(c));
      }
    }
    return text.append('"').toString();
  }
}
