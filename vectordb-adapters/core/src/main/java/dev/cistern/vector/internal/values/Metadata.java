package dev.cistern.vector.internal.values;

import dev.cistern.vector.InvalidInputException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Brings the values that users give into the few types that metadata and filters hold. */
public final class Metadata {
  /** How deeply maps and lists may nest. It also ends a value that contains itself. */
  public static final int MAX_DEPTH = 32;

  private Metadata() {}

  /** Returns an immutable copy of valid metadata. */
  public static Map<String, Object> copy(
      @Nullable Map<String, ?> metadata, Supplier<String> owner) {
    return metadata == null || metadata.isEmpty() ? Map.of() : map(metadata, owner, "", 0);
  }

  /** Returns a filter's valid operand, with a whole number as a Long. */
  public static Object operand(String field, @Nullable Object value) {
    Supplier<String> where = field(field, "", () -> "The filter");
    Object scalar = scalar(value, where);
    if (scalar == null) {
      throw refusal(value, where, "a string, boolean, number or instant");
    }
    return scalar instanceof Double number
            && number == Math.rint(number)
            && Math.abs(number) < 0x1p63
        ? (Object) number.longValue()
        : scalar;
  }

  private static Map<String, Object> map(
      Map<?, ?> map, Supplier<String> owner, String prefix, int depth) {
    Map<String, Object> copy = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (!(entry.getKey() instanceof String name)) {
        throw Values.invalid(owner.get() + " has a field whose name is " + typeOf(entry.getKey()));
      }
      Supplier<String> field = field(name, prefix, owner);
      Object scalar = scalar(entry.getValue(), field);
      copy.put(
          name, scalar != null ? scalar : container(entry.getValue(), owner, prefix + name, depth));
    }
    return Collections.unmodifiableMap(copy);
  }

  private static Object container(
      @Nullable Object value, Supplier<String> owner, String path, int depth) {
    Supplier<String> field = field(path, "", owner);
    if (depth == MAX_DEPTH) {
      throw Values.invalid(field.get() + " nests more than " + MAX_DEPTH + " levels deep");
    }
    if (value instanceof Map<?, ?> map) {
      return map(map, owner, path + ".", depth + 1);
    }
    if (!(value instanceof Collection<?> elements)) {
      throw refusal(value, field, "a string, boolean, number, instant, list or map");
    }
    List<Object> list = new ArrayList<>(elements.size());
    for (Object element : elements) {
      if (element == null) {
        throw Values.invalid(field.get() + " is a list with a null element");
      }
      Object scalar = scalar(element, field);
      list.add(scalar != null ? scalar : container(element, owner, path, depth + 1));
    }
    return Collections.unmodifiableList(list);
  }

  /** Returns null for anything that is not a single value. */
  private static @Nullable Object scalar(@Nullable Object value, Supplier<String> field) {
    if (value instanceof String string) {
      return Values.text(string, field);
    }
    if (value instanceof Boolean || value instanceof Long || value instanceof Instant) {
      return value;
    }
    if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
      return ((Number) value).longValue();
    }
    if (value instanceof Double || value instanceof Float) {
      // Through its text, so that 1.1f means 1.1 and not 1.100000023841858.
      Double number = value instanceof Double exact ? exact : Double.valueOf(value.toString());
      if (!Double.isFinite(number)) {
        throw Values.invalid(field.get() + " is " + number);
      }
      return number;
    }
    return value == null ? null : spelling(value);
  }

  private static @Nullable Object spelling(Object value) {
    if (value instanceof Enum<?> constant) {
      return constant.name();
    }
    if (value instanceof OffsetDateTime || value instanceof ZonedDateTime) {
      return Instant.from((TemporalAccessor) value);
    }
    if (value.getClass() == Date.class) { // some of its subclasses are no points in time
      return ((Date) value).toInstant();
    }
    if (value instanceof LocalDateTime time) {
      return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time); // always with seconds
    }
    return value instanceof UUID || value instanceof LocalDate ? value.toString() : null;
  }

  private static Supplier<String> field(
      @Nullable String name, String prefix, Supplier<String> owner) {
    if (name == null) {
      throw Values.invalid(owner.get() + " has a field whose name is null");
    }
    Supplier<String> field = () -> owner.get() + ": field " + Values.quote(prefix + name);
    Values.text(name, field);
    return field;
  }

  private static InvalidInputException refusal(
      @Nullable Object value, Supplier<String> field, String expected) {
    return Values.invalid(field.get() + " is " + typeOf(value) + ", not " + expected);
  }

  private static String typeOf(@Nullable Object value) {
    return value == null ? "null" : "a " + value.getClass().getName();
  }
}
