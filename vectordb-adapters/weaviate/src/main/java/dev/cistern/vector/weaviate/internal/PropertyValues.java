package dev.cistern.vector.weaviate.internal;

import com.google.gson.JsonNull;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import okio.ByteString;

/** Stored values on the wire, where writes and reads use different messages. */
final class PropertyValues {
  // google.protobuf.Value, which is written
  private static final int NULL_OUT = 1;
  private static final int NUMBER_OUT = 2;
  private static final int STRING_OUT = 3;
  private static final int BOOL_OUT = 4;
  private static final int OBJECT_OUT = 5;
  private static final int LIST_OUT = 6;
  // Weaviate's Value, which is read
  private static final int NUMBER = 1;
  private static final int BOOL = 3;
  private static final int OBJECT = 4;
  private static final int LIST = 5;
  private static final int DATE = 6;
  private static final int UUID = 7;
  private static final int INT = 8;
  private static final int TEXT = 13;
  // Weaviate's ListValue
  private static final int NUMBERS = 2;
  private static final int BOOLS = 3;
  private static final int OBJECTS = 4;
  private static final int DATES = 5;
  private static final int UUIDS = 6;
  private static final int INTS = 7;
  private static final int TEXTS = 8;
  // Of every list and map, and of a map's entries
  private static final int ELEMENTS = 1;
  private static final int NAME = 1;
  private static final int VALUE = 2;

  private String name = "";
  private Object value = JsonNull.INSTANCE;

  private PropertyValues() {}

  static void writeAll(Map<?, ?> values, ProtoOut out) {
    values.forEach(
        (name, value) ->
            out.message(
                ELEMENTS,
                entry ->
                    entry.message(VALUE, one -> write(value, one)).string(NAME, (String) name)));
  }

  /** Reads a map's entries. A place or a phone number reads as a JSON null, like no value. */
  static void readAll(ProtoIn in, BiConsumer<String, Object> entries) throws IOException {
    in.message(
        element -> {
          PropertyValues entry = new PropertyValues();
          in.message(field -> entry.readEntry(in, field));
          entries.accept(entry.name, entry.value);
        });
  }

  private static void write(Object value, ProtoOut out) {
    if (value instanceof String text) {
      out.string(STRING_OUT, text);
    } else if (value instanceof Number number) {
      out.real(NUMBER_OUT, number.doubleValue());
    } else if (value instanceof Boolean flag) {
      out.bool(BOOL_OUT, flag);
    } else if (value instanceof Map<?, ?> map) {
      out.message(OBJECT_OUT, object -> writeAll(map, object));
    } else if (value instanceof List<?> elements) {
      out.message(
          LIST_OUT,
          list -> list.each(elements, (each, it) -> each.message(ELEMENTS, one -> write(it, one))));
    } else {
      out.integer(NULL_OUT, 0);
    }
  }

  private static Map<String, Object> readObject(ProtoIn in) throws IOException {
    Map<String, Object> object = new TreeMap<>();
    readAll(in, object::put);
    return object;
  }

  private void readEntry(ProtoIn in, int field) throws IOException {
    if (field == NAME) {
      name = in.string();
    } else {
      in.message(kind -> readValue(in, kind));
    }
  }

  private void readValue(ProtoIn in, int kind) throws IOException {
    switch (kind) {
      case TEXT, DATE, UUID -> value = in.string();
      case NUMBER -> value = in.real();
      case INT -> value = in.integer();
      case BOOL -> value = in.bool();
      case OBJECT -> value = readObject(in);
      case LIST -> in.message(elements -> readList(in, elements));
      default -> in.skip();
    }
  }

  private void readList(ProtoIn in, int kind) throws IOException {
    switch (kind) {
      case TEXTS, DATES, UUIDS -> value = in.repeated(ELEMENTS, ProtoIn::string);
      case BOOLS -> value = in.repeated(ELEMENTS, ProtoIn::bool);
      case OBJECTS -> value = in.repeated(ELEMENTS, PropertyValues::readObject);
      case NUMBERS, INTS -> {
        ByteBuffer bytes = ProtoIn.numbers(in.single(ELEMENTS, ProtoIn::bytes, ByteString.EMPTY));
        List<Object> numbers = new ArrayList<>();
        while (bytes.hasRemaining()) {
          numbers.add(kind == INTS ? (Object) bytes.getLong() : (Object) bytes.getDouble());
        }
        value = numbers;
      }
      default -> in.skip();
    }
  }
}
