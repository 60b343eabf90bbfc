package dev.cistern.vector.weaviate.internal;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A property's value on the wire, where writes and reads use different messages. */
final class PropertyValues {
  // google.protobuf.Value, which is written
  private static final int NUMBER_OUT = 2;
  private static final int STRING_OUT = 3;
  private static final int BOOL_OUT = 4;
  private static final int LIST_OUT = 6;

  // Weaviate's Value, which is read
  private static final int NUMBER = 1;
  private static final int BOOL = 3;
  private static final int LIST = 5;
  private static final int DATE = 6;
  private static final int UUID = 7;
  private static final int INT = 8;
  private static final int TEXT = 13;

  // Weaviate's ListValue
  private static final int NUMBERS = 2;
  private static final int BOOLS = 3;
  private static final int DATES = 5;
  private static final int UUIDS = 6;
  private static final int INTS = 7;
  private static final int TEXTS = 8;

  // Of every list
  private static final int ELEMENTS = 1;

  private @Nullable Object value;

  private PropertyValues() {}

  static void write(Object value, ProtoOut out) {
    if (value instanceof String text) {
      out.string(STRING_OUT, text);
    } else if (value instanceof Number number) {
      out.real(NUMBER_OUT, number.doubleValue());
    } else if (value instanceof Boolean flag) {
      out.bool(BOOL_OUT, flag);
    } else {
      out.message(
          LIST_OUT,
          list ->
              list.each(
                  (List<?>) value,
                  (each, element) -> each.message(ELEMENTS, one -> write(element, one))));
    }
  }

  /** Returns null for no value, and for nested objects, places and phone numbers. */
  static @Nullable Object read(ProtoIn in) throws IOException {
    PropertyValues read = new PropertyValues();
    in.message(field -> read.readKind(in, field));
    return read.value;
  }

  private void readKind(ProtoIn in, int field) throws IOException {
    switch (field) {
      case TEXT, DATE, UUID -> value = in.string();
      case NUMBER -> value = in.real();
      case INT -> value = in.integer();
      case BOOL -> value = in.bool();
      case LIST -> in.message(kind -> readList(in, kind));
      default -> in.skip();
    }
  }

  /** Metadata has lists of strings only, so other elements become their text. */
  private void readList(ProtoIn in, int kind) throws IOException {
    switch (kind) {
      case TEXTS, DATES, UUIDS -> value = in.repeated(ELEMENTS, ProtoIn::string);
      case BOOLS -> value = in.repeated(ELEMENTS, element -> Boolean.toString(element.bool()));
      case NUMBERS, INTS -> {
        ByteBuffer bytes = in.single(ELEMENTS, ProtoIn::numbers, ByteBuffer.allocate(0));
        List<String> numbers = new ArrayList<>();
        while (bytes.hasRemaining()) {
          BigDecimal number =
              kind == INTS
                  ? BigDecimal.valueOf(bytes.getLong())
                  : BigDecimal.valueOf(bytes.getDouble());
          numbers.add(number.stripTrailingZeros().toPlainString());
        }
        value = numbers;
      }
      default -> in.skip();
    }
  }
}
