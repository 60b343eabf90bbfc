package dev.cistern.vector.qdrant.internal;

import dev.cistern.vector.spi.Field;
import dev.cistern.vector.spi.Reserved;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Spells the keys by which conditions and indexes name payload fields. A key is a path, in which
 * only quotes keep dots and brackets from being syntax.
 */
final class PayloadKeys {
  /** Each dot makes three times as many keys. */
  private static final int MOST_DOTS = 2;

  private static final Pattern SEGMENT = Pattern.compile("\"([^\"]*)\"|([^\".\\[\\]]+)");

  private PayloadKeys() {}

  /**
   * Returns every key under which a field's values can lie, or none if they are too many or cannot
   * be spelt. For {@code a.b} they are {@code "a.b"}, {@code a.b} and {@code a[].b}.
   */
  static List<String> of(Field field) {
    String path = field.path();
    if (path.contains("\"") || path.contains("\\")) { // which have no escape
      return List.of();
    }
    if (field.isFlat() || Reserved.isReserved(path)) {
      return List.of(segment(path));
    }
    if (field.name().chars().filter(c -> c == '.').count() > MOST_DOTS) {
      return List.of();
    }
    List<String> keys = new ArrayList<>();
    addWays(start(field), field.name(), keys);
    return keys;
  }

  /** Returns the keys with which those of a field can begin, or none if they cannot be spelt. */
  static List<String> outermost(Field field) {
    String name = field.name();
    return field.path().contains("\"") || field.path().contains("\\")
        ? List.of()
        : IntStream.rangeClosed(0, name.length())
            .filter(end -> end == name.length() || name.charAt(end) == '.')
            .mapToObj(end -> start(field) + segment(name.substring(0, end)))
            .toList();
  }

  /** Returns a key from the server with quotes just where this class would put them. */
  static String respelt(String key) {
    return SEGMENT
        .matcher(key)
        .replaceAll(
            part -> Matcher.quoteReplacement(segment(part.group(part.group(1) == null ? 2 : 1))));
  }

  private static String start(Field field) {
    return field.within() == null ? "" : segment(field.within()) + ".";
  }

  private static void addWays(String start, String name, List<String> keys) {
    for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
      String outer = start + segment(name.substring(0, dot));
      addWays(outer + ".", name.substring(dot + 1), keys);
      addWays(outer + "[].", name.substring(dot + 1), keys);
    }
    keys.add(start + segment(name));
  }

  private static String segment(String name) {
    boolean plain = !name.isEmpty();
    for (int i = 0; plain && i < name.length(); i++) {
      char c = name.charAt(i);
      plain = c <= 'z' && (Character.isLetterOrDigit(c) || c == '_' || c == '-');
    }
    return plain ? name : '"' + name + '"';
  }
}
