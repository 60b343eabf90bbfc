package dev.cistern.vector.internal.values;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonPrimitive;
import dev.cistern.vector.InvalidInputException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks and compares the values that users give. */
public final class Values {
  private static final int QUOTED_LENGTH = 100;

  private Values() {}

  /** Returns the failure for a value that is refused outside any call. */
  public static InvalidInputException invalid(String message) {
    return new InvalidInputException(message, null, null);
  }

  /** Returns a user's string as it should appear in a message: quoted, on one line and short. */
  public static String quote(String text) {
    boolean cut = text.length() > QUOTED_LENGTH;
    return new JsonPrimitive(cut ? text.substring(0, QUOTED_LENGTH) + "..." : text).toString();
  }

  /** Returns a valid id. */
  public static String id(@Nullable String id) {
    if (id == null || id.isEmpty()) {
      throw invalid("An id must not be " + (id == null ? "null" : "empty"));
    }
    return text(id, () -> "The id " + quote(id));
  }

  /**
   * Returns a string that UTF-8 can carry. Encoding would turn half a pair into a question mark.
   */
  public static String text(String text, Supplier<String> owner) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))) {
        if (Character.isBmpCodePoint(text.codePointAt(i))) {
          throw invalid(owner.get() + " has half of a surrogate pair at index " + i);
        }
        i++;
      }
    }
    return text;
  }

  /** Returns a copy of a valid vector. */
  public static float[] vector(float @Nullable [] vector, Supplier<String> owner) {
    if (vector == null) {
      throw invalid(owner.get() + " has a null vector");
    }
    float[] copy = vector.clone();
    for (int i = 0; i < copy.length; i++) {
      if (!Float.isFinite(copy[i])) {
        throw invalid(owner.get() + " has " + copy[i] + " at index " + i + " of its vector");
      }
    }
    return copy;
  }

  /** Returns an immutable copy of valid metadata, with numbers as longs and doubles. */
  public static Map<String, Object> metadata(
      @Nullable Map<String, ?> metadata, Supplier<String> owner) {
    if (metadata == null || metadata.isEmpty()) {
      return Map.of();
    }
    Map<String, Object> copy = new LinkedHashMap<>();
    metadata.forEach(
        (name, value) -> {
          Supplier<String> field = field(name, owner);
          copy.put(
              name,
              value instanceof Collection<?> list ? strings(list, field) : scalar(value, field));
        });
    return Collections.unmodifiableMap(copy);
  }

  /** Returns a filter's valid operand, with a whole number as a Long. */
  public static Object operand(String field, @Nullable Object value) {
    Object scalar = scalar(value, field(field, () -> "The filter"));
    if (scalar instanceof Double number
        && number == Math.rint(number)
        && Math.abs(number) < 0x1p63) {
      return number.longValue();
    }
    return scalar;
  }

  /** Orders a stored value against an operand. Empty if their types differ. */
  public static OptionalInt compare(@Nullable Object stored, Object operand) {
    if (stored instanceof Number a && operand instanceof Number b) {
      return OptionalInt.of(exact(a).compareTo(exact(b)));
    }
    if (stored instanceof String a && operand instanceof String b) {
      return OptionalInt.of(Arrays.compareUnsigned(a.getBytes(UTF_8), b.getBytes(UTF_8)));
    }
    if (stored instanceof Boolean a && operand instanceof Boolean b) {
      return OptionalInt.of(a.compareTo(b));
    }
    return OptionalInt.empty();
  }

  /** Returns whether this is a long that a double cannot be trusted to hold. */
  public static boolean isWideLong(Object value) {
    return value instanceof Long number && (number > 1L << 53 || number < -(1L << 53));
  }

  private static BigDecimal exact(Number number) {
    return scalar(number, () -> "A stored value") instanceof Double fraction
        ? new BigDecimal(fraction)
        : BigDecimal.valueOf(number.longValue());
  }

  private static Supplier<String> field(@Nullable String name, Supplier<String> owner) {
    if (name == null) {
      throw invalid(owner.get() + " has a field whose name is null");
    }
    Supplier<String> field = () -> owner.get() + ": field " + quote(name);
    text(name, field);
    return field;
  }

  private static Object scalar(@Nullable Object value, Supplier<String> field) {
    if (value instanceof String string) {
      return text(string, field);
    }
    if (value instanceof Boolean || value instanceof Long) {
      return value;
    }
    if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
      return ((Number) value).longValue();
    }
    if (value instanceof Double || value instanceof Float) {
      // Through its text, so that 1.1f means 1.1 and not 1.100000023841858.
      Double number = value instanceof Double exact ? exact : Double.valueOf(value.toString());
      if (!Double.isFinite(number)) {
        throw invalid(field.get() + " is " + number);
      }
      return number;
    }
    throw invalid(
        field.get()
            + (value == null ? " is null" : " is a " + value.getClass().getName())
            + ", not a string, boolean, long or double");
  }

  private static List<String> strings(Collection<?> list, Supplier<String> field) {
    List<String> strings = new ArrayList<>(list.size());
    for (Object element : list) {
      if (!(element instanceof String string)) {
        throw invalid(field.get() + " is a list with an element that is not a string");
      }
      strings.add(text(string, field));
    }
    return Collections.unmodifiableList(strings);
  }
}
