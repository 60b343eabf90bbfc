package dev.cistern.vector.milvus.internal;

import dev.cistern.vector.Filter.Operator;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/**
 * The syntax of Milvus's expression language. Values are literals, as templates pass numbers
 * through doubles. Every operand is in parentheses, as {@code not} binds tighter than a comparison
 * and {@code exists} looser than all.
 */
final class Expressions {
  /** Stands for "every row". Milvus takes it as that, except in a delete. */
  static final String ALL = "";

  /** Stands for "no row". It is never sent. */
  static final String NONE = "false";

  private Expressions() {}

  static String all(String... parts) {
    return join(parts, ") and (", ALL);
  }

  static String any(String... parts) {
    return join(parts, ") or (", NONE);
  }

  static String not(String expression) {
    return "not (" + expression + ")";
  }

  static String compare(String operand, Operator operator, List<?> values) {
    if (values.size() > 1) {
      return operand + " in " + list(values);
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

  /** Takes "json" or "array". Some parsers take no list of booleans, which come one at a time. */
  static String contains(String container, String operand, List<?> values) {
    return values.get(0) instanceof Boolean value
        ? container + "_contains(" + operand + ", " + value + ")"
        : container + "_contains_any(" + operand + ", " + list(values) + ")";
  }

  static String list(List<?> values) {
    StringBuilder text = new StringBuilder(8 * values.size()).append('[');
    for (Object value : values) {
      text.append(text.length() > 1 ? ", " : "");
      if (value instanceof Long whole && whole != Long.MIN_VALUE) {
        text.append((long) whole);
      } else {
        text.append(literal(value));
      }
    }
    return text.append(']').toString();
  }

  private static String join(String[] all, String operator, String neutral) {
    List<String> parts = Stream.of(all).filter(part -> !part.equals(neutral)).toList();
    return switch (parts.size()) {
      case 0 -> neutral;
      case 1 -> parts.get(0);
      default -> "(" + String.join(operator, parts) + ")";
    };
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
